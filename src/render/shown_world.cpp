#include "shown_world.hpp"

#include <orrery/scene/transforms.hpp>

namespace orrery::render {

void ShownWorld::update(Snapshot world, float blend) {
  waiting_ = std::move(world);
  waiting_blend_ = blend;
  blends_ = blends_ || blend < 1;
}

bool ShownWorld::follow(std::uint32_t stamp, Faults& faults) {
  if (!waiting_) return false;
  const Snapshot now = *std::exchange(waiting_, std::nullopt);
  if (game_ != now.game()) {
    game_ = now.game();
    passes.adopt(*game_, name_, faults);
  }
  const Blending before = blending();
  tick_blend_ = waiting_blend_;
  if (!faults.attempt(name_, [&] { take(now, stamp, faults); }) || blending() != before) ++version_;
  return true;
}

void ShownWorld::take(const Snapshot& now, std::uint32_t stamp, Faults& faults) {
  const Camera camera = active_camera(now);
  const Light light = active_light(now);
  const Snapshot& seen = follower_.seen();
  const bool starts_over = follower_.starts_over(now);
  if (starts_over) passes.restart_clock();
  const bool goes_on = blends_ && !starts_over && now.tick() > seen.tick();
  const bool is_same_tick = !starts_over && now.tick() == seen.tick();
  const std::uint64_t ticks = now.tick() - seen.tick();
  const std::size_t values = uploader_.size();
  const std::size_t poses = uploader_.poses.size();
  const std::size_t instances = follower_.rows().taken();
  if (const std::optional<Error> refusal = follower_.follow(now, goes_on)) faults.add(name_, *refusal);

  const bool moved = uploader_.poses.size() != poses;
  if (goes_on) {
    ticks_apart_ = ticks;
    stamp_ = moved ? stamp : 0;
    earlier_camera_ = camera_;
  } else if (!is_same_tick || moved) {
    ticks_apart_ = stamp_ = 0;
  }
  if (uploader_.size() != values || follower_.rows().taken() != instances) {
    ++changes_;
    ++version_;
  }
  if (!equal_values(type_of<Light>(), &light, &light_)) ++version_;
  camera_ = camera;
  light_ = light;
}

float ShownWorld::blend() const {
  return ticks_apart_ == 0 ? 1 : 1 - (1 - tick_blend_) / static_cast<float>(ticks_apart_);
}

ShownWorld::Blending ShownWorld::blending() const {
  return stamp_ != 0 && blend() < 1 ? Blending{stamp_, blend()} : Blending{};
}

std::size_t ShownWorld::run_passes(FunctionRef<WGPUCommandEncoder()> encoder, Faults& faults) {
  if (passes.empty()) return 0;
  const double ticks = std::max(static_cast<double>(follower_.seen().tick()) - 1 + tick_blend_, 0.0);
  const std::size_t ran = passes.run(encoder, follower_, {ticks, changes_}, name_, faults);
  if (ran > 0) touch();
  return ran;
}

}  // namespace orrery::render
