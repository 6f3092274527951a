#include "agents/cast.hpp"

#include <format>

#include "agents/index.hpp"
#include "agents/outside.hpp"
#include "agents/turn.hpp"
#include "core/schema/names.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace agents;
using namespace detail;

namespace agents {
namespace {

template <class T>
const Type* declare(Game& game, Role role = Role::internal, std::string doc = {}) {
  annotate<T>(game, {role, std::move(doc)});
  return &game.declare<T>();
}

}  // namespace

Cast::Cast(Game& game)
    : types{declare<AgentRecord>(game), declare<AgentFaults>(game), declare<AgentTimers>(game),
            declare<AgentAgenda>(game), declare<AgentPlan>(game)},
      serial(unique_number()) {
  declare<AgentMail>(game);
  declare<AgentDirectory>(game);
  declare<AgentRevision>(game);
  declare<AgentIndex>(game);
  declare<Signal>(game);
  declare<OutgoingSignal>(game);
  declare<WorkOrder>(game);
  declare<AgentFailed>(game, Role::event, "An agent's handler has failed.");
  for (const Type* type :
       {declare<Packed>(game), declare<SignalBounced>(game, Role::signal, "No handler finished a signal."),
        declare<RequestTimedOut>(game, Role::signal, "A request got no answer in time."),
        declare<WorkFailed>(game, Role::signal, "Slow work ended with an error."),
        declare<AgentStopped>(game, Role::signal, "A child, or an agent that is watched, has stopped."),
        declare<PlanEnded>(game, Role::signal, "The agent's plan or workflow is over.")}) {
    signals[type->name] = type;
  }
}

void Cast::require_sole_writers(const Game& game) const {
  for (const System& system : Internals::rules(game)->systems) {
    for (const Term& term : system.terms) {
      const bool writes =
          term.use == Use::write || term.use == Use::write_optional || term.use == Use::write_resource;
      const Behaviour* owner = writes ? claimant_of(term.type) : nullptr;
      if (!owner) continue;
      throw Error{
          Code::misuse,
          std::format("{} belongs to the system agent {}, so the system {} cannot write it; read it, and "
                      "send the agent a signal",
                      term.type->name, quote(owner->name()), quote(system.name))};
    }
  }
}

void Cast::seal_now(const Game& game) {
  const std::scoped_lock lock{sealing_};
  if (sealed_) return;
  require_sole_writers(game);
  std::vector<std::string> states;
  for (Behaviour& behaviour : behaviours) {
    if (const TypeNotes* notes = notes_of(game, *behaviour.state)) behaviour.facts.limit(*notes);
    newcomers.push_back(game.query({.with = {behaviour.name()}, .without = {behaviour.marker->name}}));
    leavers.push_back(game.query({.with = {behaviour.marker->name}, .without = {behaviour.name()}}));
    states.push_back(behaviour.name());
    system_agents += behaviour.is_system;
  }
  records = game.query<With<AgentRecord>>();
  orphans = game.query({.with = {types.record->name}, .without = states});
  sealed_.store(true, std::memory_order_release);
}

const Behaviour* Cast::with_state(const Type* state) const {
  const auto found = std::ranges::find(behaviours, state, &Behaviour::state);
  return found == behaviours.end() ? nullptr : &*found;
}

const Behaviour* Cast::claimant_of(const Type* type) const {
  for (const Behaviour& behaviour : behaviours) {
    if (std::ranges::count(behaviour.claims, type) > 0) return &behaviour;
  }
  return nullptr;
}

const Behaviour* Cast::in_table(const Table& table) const {
  const Behaviour* found = nullptr;
  for (const Behaviour& behaviour : behaviours) {
    if (table.column(behaviour.state->id) == no_column) continue;
    if (found) {
      throw Error{Code::misuse, std::format("entity {} is both the agent {} and {}; give it one of the two",
                                            to_string(*table.at<Entity>(0, 0)), quote(found->name()),
                                            quote(behaviour.name()))};
    }
    found = &behaviour;
  }
  return found;
}

const Behaviour* Cast::of_entity(const WorldView& world, Entity entity) const {
  const State& state = Internals::state(world);
  const Location* location = state.locate(entity);
  return location ? in_table(*state.table(location->archetype)) : nullptr;
}

const Type* Cast::signal_named(std::string_view name) const {
  const auto found = signals.find(name);
  return found == signals.end() ? nullptr : found->second;
}

const Behaviour& Cast::system_agent_named(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Behaviour& behaviour : behaviours) {
    if (!behaviour.is_system) continue;
    if (behaviour.name() == name) return behaviour;
    names.push_back(behaviour.name());
  }
  throw Error{Code::not_found, "the game has no system agent " + quote(name) + "; " + suggest(name, names)};
}

void Cast::require_no_usurper(const Type& state) const {
  const Behaviour* behaviour = with_state(&state);
  if (!behaviour || !behaviour->is_system) return;
  throw Error{Code::misuse, state.name + " belongs to the system agent " + quote(state.name) +
                                ", and an agent cannot make another; send that a signal"};
}

void Cast::require_outgoing(const Recipient& to) const {
  if (has_outgoing) return;
  throw Error{Code::misuse, "nothing carries signals to the world " + quote(to.world) +
                                "; call link_agents when you set the game up"};
}

Cast& open_cast(Game& game) {
  Internals::rules(game)->require_open("declare agents");
  if (const auto known = game.service<Cast>()) return *known;
  const auto cast = std::make_shared<Cast>(game);
  game.system(system_name,
              [cast](World& world, Tick tick, Events<Signal> signals, Changes<AgentRecord> records) {
                cast->seal(world);
                run_turn(world, *cast, tick, signals, records);
              })
      .in(system_name);
  game.on_start([cast](World& world) {
    cast->seal(world);
    furnish(world, *cast);
  });
  game.provide(cast);
  return *cast;
}

void furnish(World& world, const Cast& cast) {
  const auto* known = world.try_resource<AgentDirectory>();
  const auto is_listed = [&](const Behaviour& behaviour) {
    return !behaviour.is_system ||
           std::ranges::count(known->system_agents, behaviour.name(), &AgentDirectory::SystemAgent::name) > 0;
  };
  if (known && (cast.system_agents == 0 || std::ranges::all_of(cast.behaviours, is_listed))) return;

  AgentDirectory directory = known ? *known : AgentDirectory{};
  known = &directory;
  for (const Behaviour& behaviour : cast.behaviours) {
    if (is_listed(behaviour)) continue;
    const Value state{*behaviour.state};
    directory.system_agents.push_back({behaviour.name(), world.spawn_values({&state, 1})});
  }
  world.set_resource(directory);
}

Entity find_system_agent(const WorldView& world, const Cast& cast, std::string_view name) {
  const auto* directory = world.try_resource<AgentDirectory>();
  if (!directory) return {};
  const auto found = std::ranges::find(directory->system_agents, name, &AgentDirectory::SystemAgent::name);
  if (found == directory->system_agents.end()) return {};
  const Behaviour* behaviour = cast.of_entity(world, found->entity);
  return behaviour && behaviour->name() == name ? found->entity : Entity{};
}

}  // namespace agents

void add_agents(Game& game, std::optional<std::uint32_t> rounds) {
  if (rounds == 0U) throw Error{Code::invalid_argument, "agents need at least one round a tick"};
  Cast& cast = open_cast(game);
  cast.rounds = rounds.value_or(cast.rounds);
}

}  // namespace orrery
