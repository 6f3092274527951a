#include <orrery/scene/gpu_owned.hpp>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery {
namespace {

Transform in_parent_space(const World& world, const GpuResult& result) {
  if (!parent_of(world, result.entity)) return result.transform;
  return to_transform(combine(invert(parent_matrix(world, result.entity)), to_matrix(result.transform)));
}

void accept(World& world, const GpuResult& result) {
  const Entity entity = result.entity;
  if (!world.has<GpuOwned>(entity)) return;
  const GpuOwned owned = world.get<GpuOwned>(entity);
  if (owned.transform) world.set(entity, in_parent_space(world, result));
  if (owned.velocity) world.set(entity, result.velocity);
  if (owned.tint && world.has<Drawn>(entity))
    world.patch(entity, [&](Drawn& drawn) { drawn.tint = result.tint; });
}

}  // namespace

void add_gpu_results(Game& game) {
  const auto system = [](World& world, Events<GpuResults> inputs) {
    for (const GpuResults& input : inputs) {
      for (const GpuResult& result : input.entities) accept(world, result);
    }
  };
  game.system("gpu results", system).in("inputs");
}

}  // namespace orrery
