#pragma once

#include <memory>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/scene/assets.hpp>

namespace orrery::test {

inline Game physics_game() {
  Game game;
  game.provide(std::make_shared<Assets>());
  add_physics(game);
  return game;
}

/// Its top is at y = 0.
inline Handle add_floor(World& world) {
  return world.spawn(Body{.motion = Motion::fixed},
                     Transform{.position = {0, -1, 0}, .scale = {200, 2, 200}});
}

inline Handle add_body(World& world, glm::vec3 position, const Body& body = {}) {
  return world.spawn(body, Transform{.position = position});
}

inline void run(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
}

inline int count_awake(const World& world) {
  int awake = 0;
  world.each([&](Entity entity, const Body&) { awake += is_awake(world, entity); });
  return awake;
}

/// A floor, and a leaning column of bodies that falls into a heap.
inline std::vector<Entity> add_heap(World& world, int count, const Body& body) {
  add_floor(world);
  Random random = world.random("heap");
  const auto spread = [&] { return random.uniform(-0.5F, 0.5F); };
  std::vector<Entity> bodies;
  for (int i = 0; i < count; ++i) {
    const Transform pose{{spread(), 1 + 0.6F * static_cast<float>(i), spread()},
                         glm::normalize(glm::quat{spread(), spread(), spread(), spread()})};
    bodies.push_back(world.spawn(body, pose));
  }
  return bodies;
}

}  // namespace orrery::test
