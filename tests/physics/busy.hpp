#pragma once

/// Worlds that use every feature of physics, and are edited at random.

#include <cmath>

#include <orrery/scene/hierarchy.hpp>

#include "physics/scenes.hpp"

namespace orrery::test {

/// As an input, fails the tick after physics has run.
struct Sabotage {};

/// Asks about the world from a system, and keeps the answers in the hash.
struct Radar {
  float angle = 0;
  float distances = 0;
  Entity seen{};
};

/// Keeps the valley's model in memory.
struct Valley {
  AssetId model;
};

inline Game busy_game() {
  Game game = physics_game();
  game.provide(std::make_shared<Valley>(add_valley(game)));
  game.system("scan", [](Radar& radar, const World& world) {
    radar.angle += 0.1F;
    const auto hit = Space{world}.cast_ray({0, 4, 0}, {std::cos(radar.angle), -1, std::sin(radar.angle)});
    radar.distances += hit ? hit->distance : 0;
    radar.seen = hit ? hit->part : Entity{};
  });
  // This one writes nothing, so threads share it.
  game.system("sweep", [](Entity entity, const Radar& radar, const World& world, Commands& commands) {
    const Probe probe{.pose = {{3 * std::cos(radar.angle), 1, 3 * std::sin(radar.angle)}}};
    const std::vector<Entity> found = Space{world}.overlap(probe);
    if (!found.empty()) commands.set(entity, Radar{radar.angle, radar.distances + 1, found[0]});
  });
  game.system("kick",
              [](Entity entity, const Velocity&, const Tick& tick, Random& random, Emit<Impulse> emit) {
                if (tick.number / 100 % 2 == 0 && random.chance(0.002F))
                  emit({.body = entity, .linear = {300, 1500, 0}, .point = glm::vec3{0, 1, 0}});
              });
  game.stage_after("late", "physics");
  game.system("fail",
              [](Events<Sabotage> events) {
                if (!events.empty()) throw std::runtime_error{"sabotage"};
              })
      .in("late");
  return game;
}

/// Its floor has tiles that meet and overlap, so that casts find several things equally far.
inline World busy_world(const Game& game, std::uint64_t seed) {
  World world{game, {.seed = seed, .tick_rate = seed % 3 == 0 ? 30 : 60}};
  add_heap(world, 6, {.reports_contacts = true});
  for (int i = 0; i < 9; ++i) add_block(world, {4 * (i % 3 - 1), 0, 3 * (i / 3 % 3 - 1)}, {4, 0.25F, 4});
  world.spawn(
      Body{.motion = Motion::fixed, .collider = Collider::mesh, .model = game.service<Valley>()->model},
      Transform{{4, 0.2F, 4}});
  world.spawn(Body{.motion = Motion::fixed, .sensor = true}, Transform{.scale = {5, 3, 5}});
  world.spawn(Character{.walk = {1, 0, 0}}, Transform{{-3, 1.5F, -3}});
  world.spawn(Radar{});
  return world;
}

class Meddler {
 public:
  explicit Meddler(World& world) : world_(world), random_(world.random("meddle")) {}

  void meddle() { random_.chance(0.45F) ? add() : edit(); }

 private:
  /// Null if there is none.
  template <class... Terms>
  Entity any() {
    const std::vector<Entity> all = world_.entities(world_.game().query<Terms...>());
    return all.empty() ? Entity{} : all[random_.below(all.size())];
  }
  Entity mover() { return any<With<Body, Velocity>, Without<Parent>>(); }
  glm::vec3 somewhere() { return {random_.uniform(-5, 5), random_.uniform(0.7F, 2), random_.uniform(-5, 5)}; }

  void add() {
    const glm::vec3 place = somewhere();
    switch (random_.below(8)) {
      case 0:
        add_body(world_, place, {.collider = Collider::hull, .model = shapes::cylinder, .layers = 2});
        break;
      case 1:
        add_body(world_, place, {.collider = Collider::capsule, .size = {0.5F, 1, 0.5F}, .collides_with = 1});
        break;
      case 2:  // Onto a seam between tiles.
        world_.spawn(Body{.size = glm::vec3{0.25F}, .continuous = true, .reports_contacts = true},
                     Transform{{2, 4, place.z}}, Velocity{{0, -300, 0}});
        break;
      case 3:
        world_.spawn(BodyPart{.relative_density = 2}, Transform{place / 6.0F}, Parent{mover()});
        break;
      case 4:
        if (random_.chance(0.3F)) world_.spawn(Character{}, Transform{place + glm::vec3{0, 1, 0}});
        world_.spawn(Body{.motion = Motion::fixed, .sensor = true}, Transform{}, Parent{mover()});
        break;
      case 5:
        copy_trees(std::array{mover()}, world_, world_);
        break;
      default:
        const Joint joint{.kind = static_cast<JointKind>(random_.below(3)),
                          .body = add_body(world_, place),
                          .other = any<With<Body>>(),
                          .collide = random_.chance(0.5F)};
        if (joint.body != joint.other) world_.spawn(joint);
    }
  }

  void edit() {
    const Entity some = mover();
    const glm::vec3 place = somewhere();
    switch (random_.below(12)) {
      case 0:
        random_.chance(0.5F) ? world_.despawn(some) : world_.remove<Body>(some);
        add_body(world_, place);
        break;
      case 1:
        world_.patch(some, [&](Transform& transform) { transform.position = place; });
        break;
      case 2:
        world_.patch(some, [](Transform& transform) { transform.scale *= 0.9F; });
        break;
      case 3:
        world_.set(some, Velocity{place});
        break;
      case 4:
        world_.patch(some, [&](Body& body) { body.motion = static_cast<Motion>(random_.below(3)); });
        world_.set(some, Velocity{});
        break;
      case 5:
        world_.patch(some, [](Body& body) { body.reports_contacts = !body.reports_contacts; });
        break;
      case 6:
        world_.set_resource(Gravity{{0, -9 - place.y, 0}});
        break;
      case 7:
        world_.has<Force>(some) ? world_.remove<Force>(some) : world_.set(some, Force{place * 300.0F, place});
        break;
      case 8:
        if (const Entity joint = any<With<Joint>>()) world_.despawn(joint);
        break;
      case 9:
        if (const Entity part = any<With<BodyPart>>()) world_.set(part, Transform{place / 8.0F});
        break;
      default:
        const Entity character = any<With<Character>>();
        world_.set(character, Character{.walk = random_.chance(0.3F) ? glm::vec3{0} : place});
        if (random_.chance(0.2F)) world_.set(character, Velocity{{0, 4, 0}});
    }
  }

  World& world_;
  Random random_;
};

/// Edits after each tick, by the world's seed and tick, with quiet spells in which bodies fall asleep.
inline void run_busy(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    if (world.tick() / 100 % 2 == 0) Meddler{world}.meddle();
  }
}

}  // namespace orrery::test
