/// Ray casts, shape casts and overlaps.

#include <orrery/physics/space.hpp>

#include "core/schema/binary.hpp"
#include "script/api/api.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t steps_a_search = 1000;

struct ProbeOptions {
  Collider collider = Collider::sphere;
  glm::vec3 position{0.0F};
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);
  glm::vec3 size{1.0F};
  AssetId model{};
};

Space space_of(Machine& machine) {
  const World& world = world_call(machine).live_world();
  if (!machine.program.catalog.has_physics())
    fail("a cast or an overlap needs physics; switch that on with `physics {}`");
  machine.charge(steps_a_search);
  return Space{world};
}

Search search_at(Machine& machine, int index) {
  static const Shape shape{type_of<Search>(), "the search", nullptr, nullptr};
  return make_value(machine, index, shape).as<Search>();
}

Probe probe_at(Machine& machine, int index) {
  static const Shape shape{type_of<ProbeOptions>(), "the probe", nullptr, nullptr};
  ProbeOptions given;
  read_value(machine, index, shape, &given);
  return {given.collider, {given.position, given.rotation, given.size}, given.model};
}

template <class Found>
int give(Machine& machine, const Found& found) {
  static const Shape shape{type_of<Found>(), "a hit", nullptr, nullptr};
  push_value(machine, shape, &found);
  return 1;
}

template <auto Cast>
int cast_ray(Machine& machine) {
  const Space space = space_of(machine);
  const glm::vec3 origin = require_vec3(machine, 2, "a ray's origin");
  const glm::vec3 direction = require_vec3(machine, 3, "a ray's direction");
  return give(machine, (space.*Cast)(origin, direction, search_at(machine, 4)));
}

template <auto Cast>
int cast_shape(Machine& machine) {
  const Space space = space_of(machine);
  const Probe probe = probe_at(machine, 2);
  const glm::vec3 direction = require_vec3(machine, 3, "a cast's direction");
  return give(machine, (space.*Cast)(probe, direction, search_at(machine, 4)));
}

int overlap(Machine& machine) {
  const Space space = space_of(machine);
  const Probe probe = probe_at(machine, 2);
  return give(machine, space.overlap(probe, search_at(machine, 3)));
}

}  // namespace

std::span<const Native> space_methods() {
  static constexpr Native methods[] = {{"cast_ray", native<cast_ray<&Space::cast_ray>>},
                                       {"cast_ray_all", native<cast_ray<&Space::cast_ray_all>>},
                                       {"cast_shape", native<cast_shape<&Space::cast_shape>>},
                                       {"cast_shape_all", native<cast_shape<&Space::cast_shape_all>>},
                                       {"overlap", native<overlap>}};
  return methods;
}

}  // namespace orrery::script
