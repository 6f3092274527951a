#include <orrery/physics/physics.hpp>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/scene.hpp>

#include "physics/placement.hpp"
#include "physics/solver.hpp"

namespace orrery {
namespace {

using physics::BodyLink;

/// While this is false the system does not run, and so keeps no baseline of the world's transforms.
bool has_bodies(const World& world) {
  bool found = false;
  world.each([&](const Body&) { found = true; });
  if (!found) world.each([&](const BodyLink&) { found = true; });
  return found;
}

void simulate(const physics::Turn& turn, float seconds) {
  turn.check();
  SideState& solver = turn.world.side_state("physics", [&](const Bytes* saved) -> std::unique_ptr<SideState> {
    return std::make_unique<physics::Solver>(turn, saved);
  });
  static_cast<physics::Solver&>(solver).advance(turn, seconds);
}

}  // namespace

void add_physics(Game& game) {
  physics::start_jolt();
  game.declare<Gravity>();
  for (const Type* own :
       {&type_of<BodyLink>(), &type_of<physics::Placement>(), &type_of<physics::AppliedGravity>()})
    leave_out_of_scenes(game, *own);
  add_hierarchy(game);
  add_hierarchy_update(game, "physics hierarchy").in("physics").when(physics::has_child_bodies);
  game.system("physics placement", [](World& world) { physics::place_children(world); })
      .in("physics")
      .when(physics::has_child_bodies);
  const auto system = [shapes = std::make_shared<physics::ShapeCache>()](
                          World& world, const Tick& tick, Changes<Body> bodies, Changes<BodyLink> links,
                          Changes<Transform> transforms, Changes<physics::Placement> placements,
                          Changes<Velocity> velocities) {
    const physics::Edits edits =
        physics::gather_edits(world, bodies, links, transforms, placements, velocities);
    simulate({world, edits, *shapes}, tick.dt);
  };
  game.system("physics", system).in("physics").when(has_bodies);
}

bool is_awake(const WorldView& world, Handle entity) {
  const BodyLink* link = world.try_get<BodyLink>(entity);
  return link && link->awake;
}

}  // namespace orrery
