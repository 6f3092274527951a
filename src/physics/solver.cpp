#include "physics/solver.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

#include "physics/checks.hpp"
#include "physics/placement.hpp"

namespace orrery::physics {
namespace {

/// Jolt's saved state means nothing to another version of it.
constexpr std::uint32_t saved_version = JPH_VERSION_MAJOR << 16 | JPH_VERSION_MINOR << 8 | JPH_VERSION_PATCH;

[[noreturn]] void refuse_saved_state() {
  throw Error{
      Code::bad_data,
      "the solver's saved state does not fit this world's bodies. Restore a light snapshot of the world"};
}

std::size_t count_additions(const Edits& edits) {
  return std::ranges::count_if(edits, [](const auto& entry) { return entry.second.adds_body(); });
}

Capacity with_room_for(Capacity capacity, std::size_t bodies) {
  if (bodies > Solver::max_bodies) {
    throw Error{Code::limit,
                std::format("a world holds at most {} bodies, and this one needs {}. Split it up",
                            Solver::max_bodies, bodies)};
  }
  capacity.bodies = std::max(capacity.bodies, std::bit_ceil(static_cast<std::uint32_t>(bodies)));
  capacity.contacts = std::clamp(4 * capacity.bodies, capacity.contacts, Solver::max_contacts);
  return capacity;
}

Capacity with_contacts(Capacity capacity, std::size_t contacts) {
  if (contacts > Solver::max_contacts) {
    throw Error{Code::limit,
                std::format("more than {} pairs of this world's bodies touch or overlap. Spread them out",
                            Solver::max_contacts)};
  }
  capacity.contacts = std::min(2 * std::bit_ceil(static_cast<std::uint32_t>(contacts)), Solver::max_contacts);
  return capacity;
}

template <class T>
T resource_or_default(const WorldView& world) {
  const T* value = world.try_resource<T>();
  return value ? *value : T{};
}

void copy_motion(const JPH::Body& body, Transform& transform, Velocity& velocity) {
  const JPH::Vec3 position = body.GetPosition();
  if (!std::isfinite(position.LengthSq())) [[unlikely]] {
    refuse_body(entity_of(body), "the solver lost its position. Use less extreme masses, sizes and speeds");
  }
  transform.position = to_glm(position);
  transform.rotation = to_glm(body.GetRotation());
  velocity = {to_glm(body.GetLinearVelocity()), to_glm(body.GetAngularVelocity())};
}

void copy_motion(const JPH::Body& body, World& world) {
  Velocity velocity;
  edit_pose(world, entity_of(body), [&](Transform& pose) { copy_motion(body, pose, velocity); });
  world.set(entity_of(body), velocity);
}

}  // namespace

void Turn::check() const {
  check_gravity(resource_or_default<Gravity>(world).acceleration);
  for (const auto& [entity, edit] : edits) {
    if (edit.after.solid()) check_motion(entity, edit.after);
    if (edit.adds_body()) {
      check_properties(entity, edit.after);
      shape_of(entity, edit.after);
    }
  }
}

JPH::ShapeRefC Turn::shape_of(Entity entity, const BodyParts& parts) const {
  try {
    return shapes.shape(world, *parts.body, parts.transform->scale);
  } catch (const Error& error) {
    refuse_body(entity, error.what(), error.code());
  }
}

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

  const std::size_t additions = count_additions(turn.edits);
  if (simulation_->size() + additions > simulation_->capacity().bodies) {
    Bytes state;
    simulation_->save(state);
    rebuild(turn, simulation_->capacity(), state);
  }
  // Bodies spawned in one place make a step very slow, so where there could be too many, count them first.
  for (bool crowded = additions * additions / 2 > max_contacts;; crowded = true) {
    const std::vector<Placed> placed = apply(turn);
    if (gravity_changed) simulation_->wake_all();
    const Capacity capacity = simulation_->capacity();
    const std::size_t pairs = crowded ? simulation_->count_near_pairs(max_contacts) : 0;
    if (pairs <= capacity.contacts && simulation_->step(seconds, gravity)) {
      write_links(turn, placed);
      write_motion(turn.world);
      break;
    }
    // The contacts do not fit. The world is still as it was, so start again from it with more room.
    rebuild(turn, with_contacts(capacity, std::max(pairs, std::size_t{capacity.contacts} + 1)), {});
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
    simulation_->create(entity, parts, *parts.link, *turn.shape_of(entity, parts));
  }
  simulation_->insert_created();
  if (!state.empty() && !simulation_->restore(state)) refuse_saved_state();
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
      simulation_->create(entity, after, link, *turn.shape_of(entity, after));
      placed.push_back({entity, link});
      if (!link.awake) disturbing.push_back(link.id);  // One that is awake wakes what it touches by itself.
    } else if (edit.keeps_body()) {
      const BodyLink link = *before.link;
      if (before.transform->position != after.transform->position ||
          before.transform->rotation != after.transform->rotation) {
        simulation_->teleport(link.id, *after.transform);
      }
      if (edit.velocity_changed) simulation_->push(link.id, after.velocity.value_or(Velocity{}));
      if (after.link != link) placed.push_back({entity, link});
    }
  }
  simulation_->insert_created();
  for (const std::uint32_t id : disturbing) simulation_->wake_around(id);
  for (const std::uint32_t id : removed) simulation_->wake_around(id);
  // Last, so that no new body gets an id for which Jolt still remembers contacts.
  simulation_->destroy(removed);
  return placed;
}

void Solver::write_links(const Turn& turn, const std::vector<Placed>& placed) {
  World& world = turn.world;
  for (const auto& [entity, edit] : turn.edits) {
    if (!edit.after.solid()) {
      if (edit.after.link) world.remove<BodyLink>(entity);
    } else if (edit.after.body->motion != Motion::fixed && !edit.after.velocity) {
      world.set(entity, Velocity{});
    }
  }
  for (const auto& [entity, link] : placed) world.set(entity, link);
}

void Solver::write_motion(World& world) {
  for (const JPH::BodyID id : simulation_->take_toggled()) {
    const JPH::Body* body = simulation_->body(id);
    if (!body) continue;
    world.set(entity_of(*body), BodyLink{id.GetIndex(), body->IsActive()});
    if (!body->IsActive()) copy_motion(*body, world);
  }
  // A loop costs a fraction as much a body, but visits and copies the sleeping ones too.
  if (4 * simulation_->awake().size() > simulation_->size()) {
    world.each([&](const BodyLink& link, Transform& transform, Velocity& velocity, Without<Placement>) {
      if (link.awake) copy_motion(*simulation_->body(JPH::BodyID{link.id}), transform, velocity);
    });
    world.each([&](const BodyLink& link, With<Placement>) {
      if (link.awake) copy_motion(*simulation_->body(JPH::BodyID{link.id}), world);
    });
  } else {
    for (const JPH::BodyID id : simulation_->awake()) copy_motion(*simulation_->body(id), world);
  }
}

}  // namespace orrery::physics
