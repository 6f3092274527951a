#pragma once

#include <cstdint>

#include <orrery/core/function_ref.hpp>
#include <orrery/core/reflect.hpp>

namespace orrery {

/// Neighbouring rows of one component that differ between two states. `before` and `after` are arrays of
/// `size` values; `before` is null where the component was added, and `after` where it was removed.
struct ChangedRows {
  const Entity* entities;
  const void* before;
  const void* after;
  std::uint32_t size;
};

namespace detail {

class Rules;
struct State;

enum ChangeKinds : std::uint8_t { removals = 1, additions = 2, edits = 4, all_changes = 7 };

/// Two states of one game.
struct Comparison {
  Rules* rules;
  const State* before;
  const State* after;
  ChangeKinds reported = all_changes;

  void visit(const Type& type, ChangeKinds kinds, FunctionRef<void(const ChangedRows&)> visitor) const;
};

}  // namespace detail

/// What happened to one component between two states. As a system's parameter: since that system last ran in
/// this world, and at its first run everything is new. A system is told of what its commands did, but not of
/// its own writes, nor of edits to an unsaved component.
///
/// Spawning counts as adding, and despawning as removing. A row that only moved is no change, nor is a value
/// written back unchanged; a component removed and added again in between is at most an edit.
template <class T>
class Changes {
 public:
  explicit Changes(const detail::Comparison& states) : states_(states) {}

  /// `visit(Entity, const T& value)`
  template <class F>
  void added(F&& visit) const {
    rows(detail::additions, [&](Entity entity, const T*, const T* after) { visit(entity, *after); });
  }
  /// `visit(Entity, const T& last_value)`
  template <class F>
  void removed(F&& visit) const {
    rows(detail::removals, [&](Entity entity, const T* before, const T*) { visit(entity, *before); });
  }
  /// `visit(Entity, const T& before, const T& after)`
  template <class F>
  void changed(F&& visit) const {
    rows(detail::edits,
         [&](Entity entity, const T* before, const T* after) { visit(entity, *before, *after); });
  }
  /// All three in one pass, removals first: `visit(Entity, const T* before, const T* after)`.
  template <class F>
  void each(F&& visit) const {
    rows(detail::all_changes, visit);
  }

 private:
  template <class F>
  void rows(detail::ChangeKinds kinds, F&& visit) const {
    states_.visit(detail::component_type<T>(), kinds, [&](const ChangedRows& run) {
      const T* before = static_cast<const T*>(run.before);
      const T* after = static_cast<const T*>(run.after);
      for (std::size_t row = 0; row < run.size; ++row) {
        visit(run.entities[row], before ? before + row : nullptr, after ? after + row : nullptr);
      }
    });
  }

  detail::Comparison states_;
};

}  // namespace orrery
