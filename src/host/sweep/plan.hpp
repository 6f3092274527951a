#pragma once

#include <optional>
#include <string>
#include <vector>

#include <orrery/host/sweep.hpp>

namespace orrery::sweeps {

/// One value of an axis, the same however it was typed.
struct Level {
  std::string json;
  std::string text;  ///< For people.
  std::optional<double> number;
  bool is_text = false;
};

struct Dimension {
  std::string name;
  std::vector<Level> levels;
  std::size_t stride = 1;  ///< How far apart the variants of neighbouring levels are.

  std::size_t place_of(std::size_t variant) const { return variant / stride % levels.size(); }
  const Level& level_of(std::size_t variant) const { return levels[place_of(variant)]; }
};

/// Something that decides a sweep's results, so that tables which differ in it do not mix.
struct Trait {
  std::string difference;  ///< "another grid"
  std::string value;
};

/// Checked options. Runs are numbered a seed at a time, so that a stopped sweep covers its grid evenly and a
/// finished one can take more seeds.
struct Plan {
  /// Refers to both. Throws for wrong options.
  Plan(const Game& swept, const SweepOptions& chosen);

  std::uint64_t runs() const { return variants * options.seeds; }
  bool in_shard(std::uint64_t number) const;
  /// A run with no results yet.
  SweepRun blank_run(std::uint64_t number) const;
  std::vector<Trait> traits() const;

  const Game& game;
  const SweepOptions& options;
  std::vector<Measure> measures;
  std::vector<Ending> endings;
  std::vector<Dimension> dimensions;
  std::size_t variants = 1;
};

}  // namespace orrery::sweeps
