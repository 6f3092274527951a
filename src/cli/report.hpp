#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/status.hpp>
#include <orrery/host/sweep.hpp>
#include <orrery/scene/inspect.hpp>
#include <orrery/script/script.hpp>

namespace orrery::cli {

/// People see this many, unless they ask for all.
constexpr std::size_t shown_worlds = 8;

struct WorldReport {
  std::string name;
  std::uint64_t tick = 0;
  std::size_t entities = 0;
  std::uint64_t hash = 0;
  std::optional<std::string> error;
  std::optional<WorldUsage> usage = {};
};

struct SweepReport {
  SweepOptions options;
  std::vector<Measure> measures;
  std::vector<Ending> endings;
  SweepResult result;
};

/// A mistake that is in no script has no file.
struct CheckReport {
  std::vector<Mistake> errors;
  std::vector<Mistake> warnings;
};

/// What a command has to say at its end, also when it ended with an error.
struct Report {
  bool lists_worlds = false;  ///< Even if there are none.
  std::vector<WorldReport> worlds;
  std::vector<WorldUsage::System> mean_systems;  ///< Over all worlds.
  bool shows_all_usage = false;
  std::optional<SweepReport> sweep;
  std::optional<Inspection> inspection;
  std::optional<CheckReport> check;
  std::string document;              ///< Is printed as it is.
  std::string json;                  ///< If it is set, it is all that `--json` prints.
  std::vector<std::string> summary;  ///< Lines for people.
  std::optional<std::string> error;  ///< A failure that is not one world's or run's.

  /// The errors of the worlds or runs that failed.
  std::vector<std::string> failures() const;
};

std::string text_of(const Report& report);
/// Each line starts with its file, for editors.
std::string text_of(const CheckReport& check);
/// One line.
std::string json_of(const Report& report);

/// Sixteen digits.
std::string hex(std::uint64_t value);
/// "1 world", "2 worlds".
std::string count_of(std::uint64_t count, const std::string& noun);

}  // namespace orrery::cli
