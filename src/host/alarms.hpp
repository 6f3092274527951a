#pragma once

#include <map>

#include "host/roster.hpp"

namespace orrery::detail {

/// Gives worlds their alarms as inputs, when the wall clock says so.
class Alarms {
 public:
  Alarms(Roster& roster, std::function<WallTime()> clock) : roster_(roster), clock_(std::move(clock)) {}

  WallTime now() const { return clock_(); }
  static bool has_room(const Hosted& hosted) { return hosted.alarms.size() < hosted.settings.max_waiting; }
  void add(Hosted& hosted, Alarm alarm);
  /// Returns them.
  std::vector<Alarm> clear(Hosted& hosted);

  void ring();
  std::optional<WallTime> next() const;

 private:
  using Key = std::pair<WallTime, std::uint64_t>;
  static Key key_of(const Hosted& hosted) { return {hosted.alarms.front().time, hosted.serial}; }

  Roster& roster_;
  std::function<WallTime()> clock_;
  std::map<Key, Hosted*> firsts_;
};

}  // namespace orrery::detail
