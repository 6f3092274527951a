#include "editor/play/measure_log.hpp"

#include <algorithm>
#include <limits>

namespace orrery::editor {
namespace {

double read(const Measure& measure, const WorldView& world) try {
  return measure.read(world);
} catch (const std::exception&) {
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

void MeasureLog::adopt(const Game& game) {
  std::vector<Measure> measures = measures_of(game);
  if (!std::ranges::equal(measures, measures_, {}, &Measure::name, &Measure::name)) samples_.clear();
  measures_ = std::move(measures);
  game_ = game;
}

void MeasureLog::record(const Moment& moment) {
  if (const Game game = moment.sides.front().world.game(); game != game_) adopt(game);
  while (!samples_.empty() && samples_.back().tick >= moment.tick()) samples_.pop_back();
  if (samples_.size() < 2) stride_ = 1;
  const auto is_between_strides = [&](const Sample& sample) { return sample.tick % stride_ != 0; };
  if (samples_.size() > 1 && is_between_strides(samples_.back())) samples_.pop_back();
  if (samples_.size() == most_samples) {
    stride_ *= 2;
    samples_.erase(std::remove_if(samples_.begin() + 1, samples_.end(), is_between_strides), samples_.end());
  }

  Sample& sample = samples_.emplace_back(Sample{moment.tick(), {}});
  for (const Measure& measure : measures_) {
    std::vector<double>& values = sample.values.emplace_back();
    for (const Moment::Side& side : moment.sides) values.push_back(read(measure, side.world));
  }
}

}  // namespace orrery::editor
