// Drops boxes and balls on a table. Whatever rolls off is dropped again.
//
//     tumble run --worlds 16 --set count=100 --picture tumble.png
//     tumble serve

#include <orrery/main.hpp>
#include <orrery/orrery.hpp>
#include <orrery/physics/physics.hpp>

using namespace orrery;

/// `--set` fills this.
struct Settings {
  std::uint16_t count = 60;
};

glm::vec3 somewhere_above(float height, Random& random) {
  return {random.uniform(-1.5F, 1.5F), height, random.uniform(-1.5F, 1.5F)};
}

void start(World& world) {
  world.set_resource(Camera{.eye = {8.5F, 7.5F, 11}, .target = {0, 0.3F, 0}});
  world.spawn(Transform{.position = {0, -0.25F, 0}, .scale = {8, 0.5F, 8}},
              Drawn{.tint = {0.3F, 0.33F, 0.38F, 1}}, Body{.motion = Motion::fixed, .friction = 1});

  Random random = world.random("drop");
  for (int i = 0; i < world.resource<Settings>().count; ++i) {
    const bool ball = random.chance(0.2F);
    const glm::vec3 angles{random.uniform(0, 6), random.uniform(0, 6), random.uniform(0, 6)};
    const glm::vec4 tint{random.uniform(0.1F, 1), random.uniform(0.1F, 0.6F), random.uniform(0, 0.5F), 1};
    world.spawn(Transform{.position = somewhere_above(1 + 0.15F * static_cast<float>(i), random),
                          .rotation = glm::quat{angles},
                          .scale = glm::vec3{random.uniform(0.5F, 0.9F)}},
                Drawn{.model = ball ? shapes::sphere : shapes::box, .tint = tint},
                Body{.collider = ball ? Collider::sphere : Collider::box, .friction = 0.9F});
  }
}

int main(int argc, char** argv) {
  Game game;
  game.parameters<Settings>();
  game.replicate<Transform>();
  game.replicate<Drawn>();
  game.on_start(start);
  add_physics(game);

  game.system("drop again", [](Transform& transform, Velocity& velocity, Random& random) {
    if (transform.position.y > -5) return;
    transform.position = somewhere_above(7, random);
    velocity = {};
  });

  return orrery::main(game, argc, argv);
}
