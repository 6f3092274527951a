#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "host/hosted.hpp"

namespace orrery::detail {

/// Says which running worlds tick next in real time.
class Timetable {
 public:
  using Time = Pacer::Clock::time_point;

  /// Worlds of one rate tick together, on a grid that starts at `epoch`.
  explicit Timetable(Time epoch) : epoch_(epoch) {}

  /// A world's priority and `real_time` may change only while it is out.
  void enter(Hosted& hosted, Time now);
  void leave(Hosted& hosted);

  /// Appends the most urgent of the worlds that are due, as many as keep `threads` busy for a short while.
  void choose(Time now, unsigned threads, std::vector<Hosted*>& batch) const;
  void ticked(std::span<Hosted* const> batch, Time now);

  Time next_due() const;
  Seconds lag(Time now) const;
  static Seconds lag(const Hosted& hosted, Time now);
  std::uint64_t skipped_ticks() const { return skipped_ticks_; }

 private:
  using Rank = std::pair<bool, int>;
  struct Entry {
    Time due;
    std::uint64_t serial;
    Hosted* hosted;

    bool operator<(const Entry& other) const {
      return std::tie(due, serial) < std::tie(other.due, other.serial);
    }
  };

  static Rank rank_of(const Hosted& hosted) { return {hosted.settings.real_time, hosted.settings.priority}; }
  static Entry entry_of(Hosted& hosted) { return {hosted.due, hosted.serial, &hosted}; }
  void start_pacing(Hosted& hosted, Time now) const;
  void reschedule(Hosted& hosted, Time now);

  Time epoch_;
  std::map<Rank, std::set<Entry>, std::greater<>> ranks_;  ///< None is empty.
  std::uint64_t skipped_ticks_ = 0;
};

}  // namespace orrery::detail
