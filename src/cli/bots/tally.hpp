#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace orrery::cli {

/// Times to within 1%, in a fixed amount of memory. Any thread may add one.
class Latencies {
 public:
  void add(std::chrono::duration<double, std::micro> time) {
    const double bucket = std::ceil(std::log(std::max(time.count(), 1.0)) / std::log(growth));
    ++counts_[std::min(static_cast<std::size_t>(bucket), counts_.size() - 1)];
    ++total_;
  }

  std::uint64_t count() const { return total_; }

  /// The time that this share of all were within.
  double milliseconds_of(double share) const {
    const double wanted = std::ceil(share * static_cast<double>(total_));
    std::size_t bucket = 0;
    for (std::uint64_t seen = counts_[0]; static_cast<double>(seen) < wanted;) seen += counts_[++bucket];
    return std::round(std::pow(growth, bucket)) / 1000;
  }

 private:
  static constexpr double growth = 1.01;
  std::array<std::atomic<std::uint64_t>, 2300> counts_{};
  std::atomic<std::uint64_t> total_ = 0;
};

/// What the bots count together.
struct Tally {
  /// Counts a kind of trouble, and keeps the first message about it.
  void note(std::atomic<std::uint64_t>& counter, const std::string& kind, const std::string& message) {
    if (counter++ > 0) return;
    const std::scoped_lock lock{mutex};
    first_troubles.emplace(kind, message);
  }

  std::atomic<std::uint64_t> joined = 0;
  std::atomic<std::uint64_t> not_joined = 0;
  std::atomic<std::uint64_t> ended_early = 0;
  std::atomic<std::uint64_t> mismatches = 0;
  std::atomic<std::uint64_t> reconnections = 0;
  std::atomic<std::uint64_t> updates = 0;
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<std::uint64_t> sent = 0;
  std::atomic<std::uint64_t> refused = 0;
  std::atomic<double> seconds_in_rooms = 0;
  Latencies until_applied;
  Latencies until_durable;

  std::mutex mutex;
  std::map<std::string, std::string> first_troubles;
};

}  // namespace orrery::cli
