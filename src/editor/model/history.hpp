#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <orrery/scene/scene.hpp>

namespace orrery::editor {

/// All that undo brings back.
struct State {
  Snapshot world;
  Scene prefabs;  ///< Has no entities: only the prefabs that the document defines or takes from files.
  std::vector<Entity> selection = {};
  std::uint64_t serial = 0;  ///< Equal for states of a document that hold the same, whatever is selected.
};

/// The oldest steps go when either is passed. The newest always stays.
struct HistoryLimits {
  std::size_t steps = 1000;
  std::size_t bytes = std::size_t{256} << 20U;
};

/// The steps that can be undone and redone. Each is of the game as it was then.
class History {
 public:
  struct Step {
    std::string label;
    State before;
    State after;
    std::size_t bytes = 0;  ///< An estimate of what the two worlds do not share.
  };

  explicit History(HistoryLimits limits = {}) : limits_(limits) {}

  /// Drops the steps that were undone.
  void record(std::string label, State before, State after);
  /// The step that the next undo or redo would take, or null.
  const Step* last_done() const { return done_ > 0 ? &steps_[done_ - 1] : nullptr; }
  const Step* last_undone() const { return done_ < steps_.size() ? &steps_[done_] : nullptr; }
  /// These need such a step.
  void undo() { --done_; }
  void redo() { ++done_; }

  void clear() { *this = History{limits_}; }

  /// Done and undone.
  std::size_t size() const { return steps_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  HistoryLimits limits_;
  std::deque<Step> steps_;
  std::size_t done_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace orrery::editor
