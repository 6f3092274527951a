#include "physics/solver.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

/// Jolt's saved state means nothing to another version of it.
constexpr std::uint32_t saved_version = JPH_VERSION_MAJOR << 16 | JPH_VERSION_MINOR << 8 | JPH_VERSION_PATCH;

[[noreturn]] void refuse_saved_state() {
  throw Error{
      Code::bad_data,
      "The solver's saved state does not fit this world's bodies. Restore a light snapshot of the world"};
}

std::size_t count_additions(const Edits& edits) {
  return std::ranges::count_if(edits, [](const auto& entry) { return entry.second.adds_body(); });
}

Capacity with_room_for(Capacity capacity, std::size_t bodies) {
  if (bodies > Solver::max_bodies) {
    throw Error{Code::limit,
                std::format("A world holds at most {} bodies, and this one needs {}. Split it up",
                            Solver::max_bodies, bodies)};
  }
  capacity.bodies = std::max(capacity.bodies, std::bit_ceil(static_cast<std::uint32_t>(bodies)));
  capacity.contacts = std::clamp(4 * capacity.bodies, capacity.contacts, Solver::max_contacts);
  return capacity;
}

Capacity with_more_contacts(Capacity capacity) {
  if (capacity.contacts == Solver::max_contacts) {
    throw Error{Code::limit, std::format("This world's bodies touch in more than {} places. Spread them out",
                                         Solver::max_contacts)};
  }
  capacity.contacts = std::min(4 * capacity.contacts, Solver::max_contacts);
  return capacity;
}

template <class T>
T resource_or_default(const WorldView& world) {
  const T* value = world.try_resource<T>();
  return value ? *value : T{};
}

}  // namespace

Solver::Solver(const Turn& turn, const Bytes* saved) {
  ByteReader reader{saved ? ByteView{*saved} : ByteView{}};
  if (!saved || reader.fixed<std::uint32_t>() != saved_version) {
    rebuild(turn, Capacity{}, {});
    return;
  }
  const auto capacity = reader.fixed<Capacity>();
  if (capacity.bodies > max_bodies || capacity.contacts > max_contacts) refuse_saved_state();
  rebuild(turn, capacity, reader.raw(reader.remaining()));
}

Bytes Solver::save() const {
  Bytes bytes;
  ByteWriter writer{bytes};
  writer.fixed(saved_version);
  writer.fixed(simulation_->capacity());
  simulation_->save(bytes);
  return bytes;
}

void Solver::advance(const Turn& turn, float seconds) {
  const glm::vec3 gravity = resource_or_default<Gravity>(turn.world).acceleration;
  const bool gravity_changed = gravity != resource_or_default<AppliedGravity>(turn.world).acceleration;
  if (gravity_changed) check_gravity(gravity);

  if (simulation_->size() + count_additions(turn.edits) > simulation_->capacity().bodies) {
    Bytes state;
    simulation_->save(state);
    rebuild(turn, simulation_->capacity(), state);
  }
  for (;;) {
    const std::vector<Placed> placed = apply(turn);
    if (gravity_changed) simulation_->wake_all();
    if (simulation_->step(seconds, gravity)) {
      write_back(turn, placed);
      break;
    }
    // That step dropped contacts. The world is still as it was before it, so take it again with more room.
    rebuild(turn, with_more_contacts(simulation_->capacity()), {});
  }
  if (gravity_changed) turn.world.set_resource(AppliedGravity{gravity});
}

void Solver::rebuild(const Turn& turn, Capacity at_least, ByteView state) {
  const std::vector<LinkedBody> bodies = bodies_before(turn.world, turn.edits);
  const std::size_t ids = bodies.empty() ? 0 : std::size_t{bodies.back().parts.link->id} + 1;
  const std::size_t needed = std::max(ids, bodies.size() + count_additions(turn.edits));
  simulation_ = std::make_unique<Simulation>(with_room_for(at_least, needed));
  for (const auto& [entity, parts] : bodies) {
    if (!parts.solid()) refuse_saved_state();
    create(turn, entity, parts, *parts.link);
  }
  simulation_->insert_created();
  if (!state.empty() && !simulation_->restore(state)) refuse_saved_state();
}

void Solver::create(const Turn& turn, Entity entity, const BodyParts& parts, BodyLink link) {
  JPH::ShapeRefC shape;
  try {
    shape = turn.shapes.shape(turn.world, *parts.body, parts.transform->scale);
  } catch (const Error& error) {
    refuse_body(entity, error.what(), error.code());
  }
  simulation_->create(entity, parts, link, *shape);
}

std::vector<Solver::Placed> Solver::apply(const Turn& turn) {
  std::vector<Placed> placed;
  std::vector<std::uint32_t> removed;
  std::vector<std::uint32_t> disturbing;
  for (const auto& [entity, edit] : turn.edits) {
    const BodyParts& before = edit.before;
    const BodyParts& after = edit.after;
    if (edit.removes_body()) removed.push_back(before.link->id);
    if (edit.adds_body()) {
      const BodyLink link{simulation_->free_id(), after.body->motion != Motion::fixed};
      create(turn, entity, after, link);
      placed.push_back({entity, link});
      if (!link.awake) disturbing.push_back(link.id);  // One that is awake wakes what it touches by itself.
    } else if (edit.keeps_body()) {
      const BodyLink link = *before.link;
      if (before.transform->position != after.transform->position ||
          before.transform->rotation != after.transform->rotation) {
        simulation_->teleport(link.id, *after.transform);
      }
      if (edit.velocity_changed) simulation_->push(link.id, after.velocity.value_or(Velocity{}));
      placed.push_back({entity, link});
    }
  }
  simulation_->insert_created();
  for (const std::uint32_t id : disturbing) simulation_->wake_around(id);
  for (const std::uint32_t id : removed) simulation_->wake_around(id);
  // Last, so that no new body gets an id for which Jolt still remembers contacts.
  simulation_->destroy(removed);
  return placed;
}

void Solver::write_back(const Turn& turn, const std::vector<Placed>& placed) const {
  World& world = turn.world;
  for (const auto& [entity, edit] : turn.edits) {
    if (!edit.after.solid()) {
      if (edit.after.link) world.remove<BodyLink>(entity);
    } else if (edit.after.body->motion != Motion::fixed && !edit.after.velocity) {
      world.set(entity, Velocity{});
    }
  }
  for (const auto& [entity, link] : placed) world.set(entity, link);

  simulation_->each_moved([&](const MovedBody& moved) {
    if (!std::isfinite(glm::dot(moved.position, moved.position) + moved.rotation.w)) {
      refuse_body(moved.entity, "the solver lost its position. Use less extreme masses, sizes and speeds");
    }
    world.patch(moved.entity, [&](Transform& transform) {
      transform.position = moved.position;
      transform.rotation = moved.rotation;
    });
    world.set(moved.entity, moved.velocity);
    if (world.get<BodyLink>(moved.entity).awake != moved.awake) {
      world.patch(moved.entity, [&](BodyLink& link) { link.awake = moved.awake; });
    }
  });
}

}  // namespace orrery::physics
