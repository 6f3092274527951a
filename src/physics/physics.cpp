#include <orrery/physics/physics.hpp>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/scene.hpp>

#include "physics/assembly.hpp"
#include "physics/checks.hpp"
#include "physics/placement.hpp"
#include "physics/results.hpp"
#include "physics/solver.hpp"

namespace orrery {
namespace {

using namespace physics;

/// While this is false the system does not run, and so keeps no baseline of the world's transforms.
bool has_bodies(const World& world) {
  return any_has<Body>(world) || any_has<Character>(world) || world.try_resource<SolverSummary>();
}

TouchEvents simulate(World& world, const Edits& edits, Orders orders) {
  auto& solver = static_cast<Solver&>(world.side_state("physics", [&](const Bytes* saved) {
    return std::make_unique<Solver>(make_setup(world, edits), saved);
  }));
  Outcome outcome = solver.advance(std::move(orders));
  write_results(world, edits, solver.simulation(), outcome);
  world.settle();
  return std::move(outcome.events);
}

}  // namespace

void add_physics(Game& game, const PhysicsOptions& options) {
  check_number("PhysicsOptions.step_rate", options.step_rate, 1, 10'000);
  if (game.service<ShapeCache>())
    refuse("this game has physics already. Call add_physics once", Code::misuse);
  start_jolt();
  game.declare<Gravity>();
  for (const Type* derived : {&type_of<BodyLink>(), &type_of<BodyPlacement>(), &type_of<BodyAssembly>(),
                              &type_of<SolverSummary>(), &type_of<Touching>(), &type_of<Footing>()})
    leave_out_of_scenes(game, *derived);

  add_hierarchy(game);
  add_hierarchy_update(game, "physics hierarchy").in("physics").when([](const World& world) {
    return has_child_bodies(world) || has_parts(world);
  });
  game.system("physics placement", &place_children).in("physics").when(has_child_bodies);
  game.system("physics parts", &assemble).in("physics").when(has_parts);

  const auto system =
      [options](World& world, const Tick& tick, Changes<Body> bodies, Changes<Character> characters,
                Changes<Transform> transforms, Changes<BodyPlacement> placements,
                Changes<BodyAssembly> assemblies, Changes<Velocity> velocities, Changes<Force> forces,
                Changes<Touching> touches, Changes<BodyLink> links, Changes<Joint> joints,
                Events<Impulse> impulses, Emit<ContactEvent> emit_contact, Emit<SensorEvent> emit_sensor) {
        const Edits edits = gather_edits(world, {bodies, characters, transforms, placements, assemblies,
                                                 velocities, forces, touches, links, joints});
        const TouchEvents events =
            simulate(world, edits, make_orders(world, edits, impulses, tick.dt, options.step_rate));
        for (const ContactEvent& event : events.contacts) emit_contact(event);
        for (const SensorEvent& event : events.sensors) emit_sensor(event);
      };
  game.system("physics", system).in("physics").when(has_bodies);
  game.provide(std::make_shared<ShapeCache>());
}

bool is_awake(const WorldView& world, Handle entity) {
  const BodyLink* link = world.try_get<BodyLink>(entity);
  return link && link->awake;
}

PhysicsUsage physics_usage(const WorldView& world) {
  const auto* summary = world.try_resource<SolverSummary>();
  const auto shapes = world.game().service<ShapeCache>();
  return {summary ? summary->bodies : 0, summary ? summary->joints : 0, shapes ? shapes->size() : 0};
}

}  // namespace orrery
