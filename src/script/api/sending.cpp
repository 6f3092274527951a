/// Events, timers, signals, the bus, and requests to the host.

#include <orrery/agents/agents.hpp>
#include <orrery/core/emit.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/host/rooms.hpp>

#include "core/schema/binary.hpp"
#include "script/api/api.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

int emit_event(Machine& machine) {
  const Context& context = world_call(machine);
  const Value event = context.message_at(2, Role::event);
  context.self() ? context.agent().emit(event) : emit(context.world("emit an event"), event);
  return 0;
}

int tell_players(Machine& machine) {
  const Context& context = world_call(machine);
  const Value event = telling_at(machine);
  context.self() ? context.agent().emit(event) : emit(context.world("tell a player"), event);
  return 0;
}

/// One entity, or a list of them.
std::vector<Entity> entities_at(Machine& machine, int index, const Shape& list) {
  if (lua_islightuserdata(machine.lua, index)) return {entity_at(machine, index)};
  std::vector<Entity> entities;
  read_value(machine, index, list, &entities);
  return entities;
}

template <std::uint64_t (*Start)(World&, double, ValueView)>
int start_timer(Machine& machine) {
  const Context& context = world_call(machine);
  World& world = context.world("start the world's timers");
  const double seconds = machine.number(2, "a timer's seconds");
  machine.charge(1000);
  return give_number(machine, Start(world, seconds, context.message_at(3, Role::event)));
}

int cancel(Machine& machine) {
  cancel_timer(world_call(machine).world("cancel the world's timers"),
               machine.integer(2, "a timer's number"));
  return 0;
}

int send_signal(Machine& machine) {
  const Context& context = world_call(machine);
  const Recipient to = recipient_at(machine, 2);
  const Value signal = context.message_at(3, Role::signal);
  context.self() ? context.agent().send(to, signal) : send(context.world("send a signal"), to, signal);
  return 0;
}

int agent(Machine& machine) {
  push_entity(machine, system_agent_in(world_call(machine).view(), machine.text(2, "a system agent's name")));
  return 1;
}

/// What `inspect` gives.
struct Inspection {
  std::string behaviour;
  Entity parent;
  std::uint32_t restarts;
  std::uint32_t waiting;
  PlanView::Phase phase;
  std::optional<std::string> goal;
  std::optional<std::string> action;
  std::vector<std::string> plan;
  double cost;
};

int inspect(Machine& machine) {
  const auto view = inspect_agent(world_call(machine).view(), require_entity(machine, 2, "an agent"));
  if (!view) return 0;
  const PlanView& plan = view->plan;
  Inspection shown{view->behaviour,
                   view->parent,
                   view->restarts,
                   static_cast<std::uint32_t>(view->mailbox.size()),
                   plan.phase,
                   {},
                   {},
                   {},
                   plan.cost};
  machine.charge(500 + 100 * view->mailbox.size());
  if (!plan.goal.empty()) shown.goal = plan.goal;
  if (plan.step < plan.steps.size()) shown.action = plan.steps[plan.step].action;
  for (const PlanView::PlannedStep& step : plan.steps) shown.plan.push_back(step.action);
  static const Shape shape{type_of<Inspection>(), "an inspection", nullptr, nullptr};
  push_value(machine, shape, &shown);
  return 1;
}

template <class Use>
int with_outbox(Machine& machine, Use use) {
  World& world = world_call(machine).world("use the bus");
  std::uint64_t number = 0;
  machine.charge(200);
  world.patch_resource([&](Outbox& outbox) { number = use(outbox); });
  return give_number(machine, number);
}

std::string name_at(Machine& machine, int index, std::string_view what) {
  const std::string_view name = machine.text(index, what);
  machine.charge(name.size());
  return std::string{name};
}

Value payload_at(Machine& machine, int index) { return machine.context->message_at(index, Role::event); }

int send_to_world(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    std::string to = name_at(machine, 2, "a world's name");
    return outbox.send(std::move(to), payload_at(machine, 3));
  });
}

int publish(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    std::string topic = name_at(machine, 2, "a topic");
    return outbox.publish(std::move(topic), payload_at(machine, 3));
  });
}

int broadcast(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) { return outbox.broadcast(payload_at(machine, 2)); });
}

int reply(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    if (!lua_istable(machine.lua, 2)) machine.refuse(2, "what to reply to", "the envelope of on_message");
    const Value answer = payload_at(machine, 3);
    Message asked;
    machine.get_field(2, "from");
    asked.from = machine.text(-1, "the envelope's `from`");
    machine.get_field(2, "number");
    asked.number = machine.integer(-1, "the envelope's `number`");
    return outbox.reply(asked, answer);
  });
}

int alarm(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    const Seconds delay{machine.number(2, "an alarm's seconds")};
    return set_alarm(outbox, delay, payload_at(machine, 3));
  });
}

template <bool Joins>
int subscribe(Machine& machine) {
  with_outbox(machine, [&](Outbox& outbox) {
    machine.charge(outbox.topics.size());
    Joins ? outbox.subscribe(name_at(machine, 2, "a topic")) : outbox.unsubscribe(machine.text(2, "a topic"));
    return 0;
  });
  return 0;
}

std::vector<Parameter> parameters_at(Machine& machine, int index) {
  if (!lua_istable(machine.lua, index)) machine.refuse(index, "parameters", "a table");
  const Context& context = *machine.context;
  const Named* named = machine.program.catalog.parameters;
  if (!named) fail("the game has no parameters");
  const int contents = push_contents(machine, index);
  Value values{*named->own, context.resource(*named)};
  read_value(machine, contents, named->shape, values.data());
  std::vector<Parameter> given;
  for (const Shape& field : named->shape.members) {
    if (machine.get_field(contents, field.name) != LUA_TNIL)
      given.push_back(
          {field.name, to_json(*field.type, static_cast<const std::byte*>(values.data()) + field.offset)});
    lua_pop(machine.lua, 1);
  }
  return given;
}

int create(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    NewWorld wanted{name_at(machine, 2, "a world's name")};
    const int options =
        push_options(machine, 3, "create_world", {"seed", "parameters", "kind", "is_private"});
    if (machine.get_field(options, "seed") != LUA_TNIL) wanted.seed = machine.integer(-1, "a seed");
    if (machine.get_field(options, "parameters") != LUA_TNIL) wanted.parameters = parameters_at(machine, -1);
    if (machine.get_field(options, "kind") != LUA_TNIL)
      wanted.kind = room_kind_of(machine.context->view().game(), machine.text(-1, "a kind of room")).name;
    if (machine.get_field(options, "is_private") != LUA_TNIL && !lua_isboolean(machine.lua, -1))
      machine.refuse(-1, "`is_private`", "true or false");
    wanted.is_private = lua_toboolean(machine.lua, -1) != 0;
    return create_world(outbox, std::move(wanted));
  });
}

int move(Machine& machine) {
  return with_outbox(machine, [&](Outbox& outbox) {
    static const Shape list{type_of<std::vector<Entity>>(), "what to move", nullptr, nullptr};
    std::vector<Entity> roots = entities_at(machine, 2, list);
    return move_to_world(outbox, std::move(roots), name_at(machine, 3, "a world's name"));
  });
}

}  // namespace

void require_seen_by_players(const Game& game, const Type& event) {
  if (const TypeNotes* notes = notes_of(game, event); notes && notes->seen_by != SeenBy::server) return;
  fail("only the server sees " + event.name +
       R"(, so no player can be told it; tell an event that has seen_by = "owner" or "all")");
}

Value telling_at(Machine& machine) {
  static const Shape list{type_of<std::vector<Entity>>(), "whom to tell", nullptr, nullptr};
  const Context& context = *machine.context;
  std::vector<Entity> players = entities_at(machine, 2, list);
  const Value event = context.message_at(3, Role::event);
  require_seen_by_players(context.view().game(), event.type());
  return Value::of(tell(std::move(players), event));
}

Recipient recipient_at(Machine& machine, int index) {
  static const Shape shape{type_of<Recipient>(), "a recipient", nullptr, nullptr};
  Recipient to;
  if (lua_type(machine.lua, index) == LUA_TSTRING) {
    to.agent = name_at(machine, index, "");
  } else if (lua_istable(machine.lua, index) || machine.tag_at(index) == Tag::reference) {
    read_value(machine, index, shape, &to);
  } else {
    to.entity = require_entity(machine, index, "a recipient, if not a system agent's name or a table,");
  }
  return to;
}

std::span<const Native> message_methods() {
  static constexpr Native methods[] = {{"emit", native<emit_event>},
                                       {"tell", native<tell_players>},
                                       {"emit_after", native<start_timer<emit_after>>},
                                       {"emit_every", native<start_timer<emit_every>>},
                                       {"cancel_timer", native<cancel>},
                                       {"send", native<send_signal>},
                                       {"agent", native<agent>},
                                       {"inspect", native<inspect>},
                                       {"send_to_world", native<send_to_world>},
                                       {"publish", native<publish>},
                                       {"broadcast", native<broadcast>},
                                       {"reply", native<reply>},
                                       {"set_alarm", native<alarm>},
                                       {"subscribe", native<subscribe<true>>},
                                       {"unsubscribe", native<subscribe<false>>},
                                       {"create_world", native<create>},
                                       {"move_to_world", native<move>}};
  return methods;
}

}  // namespace orrery::script
