#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <orrery/core/world_view.hpp>

namespace orrery::editor {

/// Something that a tick did, in words.
struct Notice {
  std::string text;
  bool is_trouble = false;
  std::uint64_t tick = 0;
};

/// These two are of the world's last tick.
std::vector<Notice> agent_failures_in(const WorldView& world);
/// The events that a server would send to this player, and why any of its inputs were refused. `earlier` is
/// the world a tick before.
std::vector<Notice> told_to(const WorldView& world, const WorldView& earlier, std::string_view player);

class NoticeLog {
 public:
  static constexpr std::size_t most = 50;

  /// The oldest first.
  const std::deque<Notice>& notices() const { return notices_; }
  /// The last `count` at most, of those from the few seconds that led to this world.
  std::vector<Notice> recent(const WorldView& world, std::size_t count) const;
  /// Forgets those from this tick on. One that repeats an earlier one takes its place.
  void record(std::uint64_t tick, std::vector<Notice> notices);

 private:
  std::deque<Notice> notices_;
};

}  // namespace orrery::editor
