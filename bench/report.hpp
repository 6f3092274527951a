#pragma once

#include <optional>
#include <set>
#include <string>

#include "race.hpp"

namespace bench {

/// A bound on a ratio, or on a count of bytes.
struct Must {
  double limit;
  bool at_least = false;
};

/// Prints a Markdown table, a row at a time.
class Report {
 public:
  Report();

  /// Orrery's time over the peer's or, for a bound from below, the speed-up. A row with no Must only informs.
  void time(const std::string& work, const Figure& ours, const Figure& peer, std::optional<Must> must = {});
  void bytes(const std::string& work, double ours, const Figure& peer, Must must);
  /// As `time`, for large amounts of memory.
  void memory(const std::string& work, double ours, const Figure& peer, Must must);
  /// Said once, with the summary.
  void note(const std::string& text) { notes_.insert(text); }
  void summary() const;

 private:
  std::string verdict(double value, Must must, const char* unit);

  std::set<std::string> notes_;
  int musts_ = 0;
  int missed_ = 0;
};

/// "10,000"
std::string grouped(std::size_t number);

}  // namespace bench
