#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <orrery/core/error.hpp>
#include <orrery/core/world.hpp>
#include <orrery/host/measures.hpp>
#include <orrery/physics/physics.hpp>

#include "cli/games.hpp"
#include "scene/framing.hpp"

namespace orrery::cli {
namespace {

/// What `--set` can change.
struct Heap {
  std::uint32_t count = 16;
  float friction = 0.9F;
  float bounce = 0.0F;
};

constexpr std::uint32_t max_count = 10'000;
/// Lengths are in metres, and a copy's longest side is one.
constexpr float least_thickness = 0.04F;
/// Copies that land faster than this scatter instead of piling up.
constexpr float fastest_fall = 5.0F;
/// From here a copy has landed and settled by tick 300.
constexpr float highest_start = 17.0F;

void check(const Heap& heap) {
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw Error{Code::invalid_argument, rule};
  };
  require(heap.count >= 1 && heap.count <= max_count, "count must be from 1 to " + std::to_string(max_count));
  require(heap.friction >= 0 && heap.friction <= 10, "friction must be from 0 to 10");
  require(heap.bounce >= 0 && heap.bounce <= 1, "bounce must be from 0 to 1");
}

/// Without trigonometry, whose last bits differ between C libraries.
template <class Vector>
Vector in_unit_ball(Random& random) {
  while (true) {
    Vector point;
    for (int axis = 0; axis < point.length(); ++axis) point[axis] = random.uniform(-1, 1);
    if (const float square = glm::dot(point, point); square <= 1 && square > 1e-4F) return point;
  }
}

/// Half the sides of the upright box around a turned one.
glm::vec3 reach_of(const glm::quat& rotation, glm::vec3 size) {
  const glm::mat3 axes = glm::mat3_cast(rotation);
  return (glm::abs(axes[0]) * size.x + glm::abs(axes[1]) * size.y + glm::abs(axes[2]) * size.z) / 2.0F;
}

/// Places boxes in the air over a disc, each as low as it goes at its spot without touching another.
class Column {
 public:
  explicit Column(float radius) : radius_(radius) {}

  glm::vec3 place(glm::vec3 reach, Random& random) {
    glm::vec3 centre = lowest_at(radius_ * in_unit_ball<glm::vec2>(random), reach);
    for (int tries = 0; tries < 8 && centre.y > highest_start; ++tries) {
      centre = lowest_at(radius_ * in_unit_ball<glm::vec2>(random), reach);
    }
    const Bounds box{centre - reach, centre + reach};
    const auto bottom = [](const Bounds& bounds) { return bounds.min.y; };
    placed_.insert(std::ranges::upper_bound(placed_, box.min.y, {}, bottom), box);
    return centre;
  }

 private:
  glm::vec3 lowest_at(glm::vec2 spot, glm::vec3 reach) const {
    glm::vec3 centre{spot.x, 0.3F + reach.y, spot.y};
    for (const Bounds& other : placed_) {
      if (glm::all(glm::lessThan(centre - reach, other.max) && glm::lessThan(other.min, centre + reach))) {
        centre.y = other.max.y + reach.y;
      }
    }
    return centre;
  }

  float radius_;
  std::vector<Bounds> placed_;  ///< From the lowest up.
};

void start_heap(World& world, const AssetId& model, glm::vec3 size) {
  const Heap heap = world.resource<Heap>();
  check(heap);
  world.spawn(Transform{.position = {0, -1, 0}, .scale = {400, 2, 400}},
              Drawn{.tint = {0.20F, 0.28F, 0.38F, 1}},
              Body{.motion = Motion::fixed, .friction = heap.friction, .restitution = heap.bounce});

  Body body{
      .collider = Collider::hull, .model = model, .friction = heap.friction, .restitution = heap.bounce};
  if (std::min({size.x, size.y, size.z}) < least_thickness) {
    body.collider = Collider::box;
    body.size = size = glm::max(size, least_thickness);
  }

  Random random = world.random("heap");
  // As wide as keeps its height about the same for any model and count.
  Column column{0.09F * (size.x + size.y + size.z) * std::sqrt(static_cast<float>(heap.count))};
  for (std::uint32_t i = 0; i < heap.count; ++i) {
    const glm::vec4 turn = glm::normalize(in_unit_ball<glm::vec4>(random));
    const glm::quat rotation = glm::quat::wxyz(turn.w, turn.x, turn.y, turn.z);
    const glm::vec3 position = column.place(reach_of(rotation, size), random);
    world.spawn(Transform{position, rotation}, Drawn{model}, body, Velocity{});
  }
}

/// Stands in for the air and for rolling friction. It leaves a resting body alone, so that it can sleep.
void drag(Velocity& velocity, const Transform& transform) {
  velocity.linear.y = std::max(velocity.linear.y, -fastest_fall);
  const bool on_the_floor = transform.position.y < 0.6F;
  if (on_the_floor && glm::length(velocity.angular) > 0.5F) velocity.angular *= 0.8F;
}

void frame_copies(World& world, float radius) {
  scene::Framing framing;
  world.each(
      [&](const Transform& transform, With<Velocity>) { framing.include(transform.position, radius); });
  world.set_resource(framing.camera());
}

/// The greatest `reach` of any copy's centre.
Measure farthest(std::string name, std::string description, float (*reach)(glm::vec3)) {
  const auto read = [reach](const WorldView& world) {
    float most = 0;
    world.each([&](const Transform& transform, With<Velocity>) {
      most = std::max(most, reach(transform.position));
    });
    return most;
  };
  return {std::move(name), read, std::move(description)};
}

}  // namespace

Game heap_game(const std::shared_ptr<Assets>& assets, const AssetId& model) {
  const AssetId unit = assets->unit_sized(model);
  const glm::vec3 size = assets->model(unit)->bounds.size();
  float radius = 0;
  for (const glm::vec3& position : assets->model(unit)->positions()) {
    radius = std::max(radius, glm::length(position));
  }

  Game game;
  game.provide(assets);
  game.parameters<Heap>();
  game.replicate<Transform>();
  game.replicate<Drawn>();
  game.on_start([=](World& world) {
    start_heap(world, unit, size);
    frame_copies(world, radius);
  });
  game.system("drag", [](Velocity& velocity, const Transform& transform) { drag(velocity, transform); });
  add_physics(game);
  game.stage_after("camera", "physics");
  game.system("frame", [radius](World& world) { frame_copies(world, radius); }).in("camera");
  add_measure(game, farthest("height", "The highest copy, in metres", [](glm::vec3 at) { return at.y; }));
  add_measure(game, farthest("radius", "The farthest copy from the middle, in metres",
                             [](glm::vec3 at) { return glm::length(glm::vec2{at.x, at.z}); }));
  return game;
}

}  // namespace orrery::cli
