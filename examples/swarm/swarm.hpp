#pragma once

#include <cmath>
#include <orrery/orrery.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/render/compute.hpp>
#include <orrery/scene/assets.hpp>

namespace swarm {

using namespace orrery;

/// `--set` fills this.
struct Settings {
  std::uint32_t sprites = 100'000;
  std::uint8_t balls = 9;
};

struct Ball {};

/// The shader's `parameters`. There each entity is its index in `instances`.
struct Obstacles {
  std::vector<Entity> balls;
};

/// A white star of four points.
inline Image star() {
  Image image{32, 32, {}};
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 32; ++x) {
      const glm::vec2 from_middle = glm::abs(glm::vec2{x, y} - 15.5F) / 16.0F;
      const bool is_inside = std::pow(from_middle.x, 0.7F) + std::pow(from_middle.y, 0.7F) < 1;
      image.rgba.insert(image.rgba.end(), {255, 255, 255, static_cast<std::uint8_t>(is_inside ? 255 : 0)});
    }
  }
  return image;
}

inline glm::vec3 on_circle(float angle, float radius, float height) {
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

inline void start(World& world, const AssetId& picture) {
  const Settings settings = world.resource<Settings>();
  world.set_resource(Camera{.eye = {0, 18, 19}, .target = {0, -0.5F, 0.6F}});
  world.spawn(Transform{.position = {0, -0.5F, 0}, .scale = {80, 1, 80}},
              Drawn{.tint = {0.015F, 0.02F, 0.045F, 1}}, Body{.motion = Motion::fixed});

  Random random = world.random("swarm");
  for (int i = 0; i < settings.balls; ++i) {
    const glm::vec3 position =
        on_circle(random.uniform(0, 6.28F), random.uniform(3, 8), 1 + static_cast<float>(i));
    world.spawn(Transform{.position = position, .scale = glm::vec3{random.uniform(1, 1.8F)}},
                Drawn{.model = shapes::sphere}, Body{.collider = Collider::sphere, .restitution = 0.5F},
                Velocity{}, Ball{});
  }
  for (std::uint32_t i = 0; i < settings.sprites; ++i) {
    const float out = std::sqrt(random.uniform(0, 1));
    const glm::vec4 tint = glm::mix(glm::vec4{1, 0.55F, 0.05F, 1}, glm::vec4{0.05F, 0.4F, 1, 1}, out * out);
    world.spawn(Transform{.position = on_circle(random.uniform(0, 6.28F), 1 + 8.5F * out, 0.5F),
                          .scale = glm::vec3{random.uniform(0.03F, 0.09F)}},
                sprite(picture, tint), GpuOwned{});
  }
}

inline Game make_game() {
  Game game;
  const auto assets = std::make_shared<Assets>();
  game.provide(assets);
  game.parameters<Settings>();
  game.on_start([picture = assets->add_texture(star())](World& world) { start(world, picture); });
  add_physics(game);

  // A ball that has all but stopped is thrown back across the middle.
  game.system("throw", [](Velocity& velocity, const Transform& transform, With<Ball>, Random& random) {
    if (glm::length(velocity.linear) > 1 && glm::length(transform.position) < 9) return;
    if (transform.position.y > 1) return;
    const glm::vec3 aim = on_circle(random.uniform(0, 6.28F), 5, 0);
    velocity.linear = 0.4F * (aim - transform.position) + glm::vec3{0, 3, 0};
  });

  add_pass(game, ComputePass::load(SWARM_SHADER).with([](const Snapshot& world) {
    Obstacles obstacles;
    world.each([&](Entity ball, With<Ball>) { obstacles.balls.push_back(ball); });
    return obstacles;
  }));
  return game;
}

}  // namespace swarm
