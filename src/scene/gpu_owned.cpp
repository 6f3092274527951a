#include <orrery/scene/gpu_owned.hpp>

#include <map>

#include <orrery/scene/transforms.hpp>

#include "scene/ancestors.hpp"
#include "scene/pass_device.hpp"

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
  // A game may have a type of its own by that name.
  if (owned.velocity && world.game().knows(type_of<Velocity>()) && world.has<Velocity>(entity))
    world.set(entity, result.velocity);
  if (owned.tint && world.has<Drawn>(entity))
    world.patch(entity, [&](Drawn& drawn) { drawn.tint = result.tint; });
}

}  // namespace

void detail::write_gpu_results(World& world, const GpuResults& results) {
  // Parents first, since a child's `Transform` is worked out from theirs.
  std::multimap<std::size_t, const GpuResult*> by_depth;
  for (const GpuResult& result : results.entities) {
    std::size_t depth = 0;
    if (world.alive(result.entity))
      scene::each_ancestor(world, result.entity, [&](Entity) { return ++depth > 0; });
    if (depth == 0) {
      accept(world, result);
    } else {
      by_depth.emplace(depth, &result);
    }
  }
  for (const auto& [depth, result] : by_depth) accept(world, *result);
}

void add_gpu_results(Game& game) {
  const auto system = [](World& world, Events<GpuResults> inputs) {
    for (const GpuResults& input : inputs) detail::write_gpu_results(world, input);
  };
  game.system("gpu results", system).in("inputs");
}

}  // namespace orrery
