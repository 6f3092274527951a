#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <orrery/host/measures.hpp>

#include "editor/play/timeline.hpp"

namespace orrery::editor {

/// A game's measures on each side of a simulation, over the ticks. When it is full it drops every other
/// sample.
class MeasureLog {
 public:
  static constexpr std::size_t most_samples = 1024;

  struct Sample {
    std::uint64_t tick = 0;
    /// By measure, and then by side. One that could not be read is not a number.
    std::vector<std::vector<double>> values;
  };

  const std::vector<Measure>& measures() const { return measures_; }
  /// The last is always of the last moment that was recorded.
  std::span<const Sample> samples() const { return samples_; }

  /// Forgets the samples from this moment's tick on, and all of them if its game has other measures.
  void record(const Moment& moment);

 private:
  void adopt(const Game& game);

  std::optional<Game> game_;
  std::vector<Measure> measures_;
  std::vector<Sample> samples_;
  std::uint64_t stride_ = 1;
};

}  // namespace orrery::editor
