#include <orrery/agents/agents.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/views.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/scene/gpu_owned.hpp>

#include "script/values/catalog.hpp"

namespace orrery::script {
namespace {

using Part = EngineType::Part;

template <class... Types>
void add(std::vector<EngineType>& all, Part part, std::optional<Role> role) {
  (all.push_back({&type_of<Types>(), part, role}), ...);
}

}  // namespace

std::span<const EngineType> engine_types() {
  static const std::vector<EngineType> types = [] {
    std::vector<EngineType> all;
    add<Name, Transform, Velocity, Parent, Children, WorldTransform, Drawn, GpuOwned>(all, Part::scene,
                                                                                      Role::component);
    add<Camera, Light>(all, Part::scene, std::nullopt);
    add<Body, BodyPart, Force, Character, Footing, Touching, Joint>(all, Part::physics, Role::component);
    add<Gravity>(all, Part::physics, Role::resource);
    add<Impulse, ContactEvent, SensorEvent>(all, Part::physics, Role::event);
    add<AgentFailed>(all, Part::agents, Role::event);
    add<SignalBounced, RequestTimedOut, WorkFailed, AgentStopped, PlanEnded>(all, Part::agents, Role::signal);
    add<PlayerSeat, PlayerBadge, OwnedBy>(all, Part::host, Role::component);
    add<RoomState>(all, Part::host, Role::resource);
    add<InputRefused, Undelivered, WorldRequestDone>(all, Part::host, Role::event);
    return all;
  }();
  return types;
}

}  // namespace orrery::script
