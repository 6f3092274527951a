#pragma once

#include <memory>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/scene/assets.hpp>

namespace orrery::test {

/// Jolt lets resting bodies overlap by 2 cm.
inline constexpr float slop = 0.025F;

inline Game physics_game(const PhysicsOptions& options = {}) {
  Game game;
  game.provide(std::make_shared<Assets>());
  add_physics(game, options);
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

inline Handle add_block(World& world, glm::vec3 position, glm::vec3 size) {
  return world.spawn(Body{.motion = Motion::fixed}, Transform{.position = position, .scale = size});
}

/// A model of these corners, three to a triangle.
inline AssetId add_model(const Game& game, const std::vector<glm::vec3>& corners) {
  Mesh mesh;
  for (const glm::vec3& corner : corners) {
    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back({.position = corner});
  }
  return game.service<Assets>()->add({{std::make_shared<Mesh>(mesh), std::make_shared<Material>()}});
}

/// A valley along z, 4 m wide and long. Its bottom is at y = 0, and its rims at y = 1.
inline AssetId add_valley(const Game& game) {
  const glm::vec3 near{0, 0, 2};
  const glm::vec3 far{0, 0, -2};
  const glm::vec3 left{-2, 1, 0};
  const glm::vec3 right{2, 1, 0};
  return add_model(game, {near, near + right, far + right, near, far + right, far,  //
                          near + left, near, far, near + left, far, far + left});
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
