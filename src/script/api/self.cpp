/// The methods of an agent.

#include <orrery/agents/self.hpp>

#include "script/api/api.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

constexpr double default_timeout_seconds = 5;
constexpr double default_work_timeout_seconds = 60;

Self& self_call(Machine& machine) {
  if (machine.tag_at(1) != Tag::self) fail("call an agent's methods with a colon, as in self:send(…)");
  machine.charge(100);
  return machine.context->agent();
}

Value signal_at(Machine& machine, int index) { return machine.context->message_at(index, Role::signal); }

std::string topic_at(Machine& machine) {
  const std::string_view topic = machine.text(2, "a topic");
  machine.charge(topic.size());
  return std::string{topic};
}

double timeout_at(Machine& machine, int index, double otherwise) {
  return machine.absent(index) ? otherwise : machine.number(index, "a timeout");
}

int send_signal(Machine& machine) {
  Self& self = self_call(machine);
  const Recipient to = recipient_at(machine, 2);
  self.send(to, signal_at(machine, 3));
  return 0;
}

int request(Machine& machine) {
  Self& self = self_call(machine);
  const Recipient to = recipient_at(machine, 2);
  const Value signal = signal_at(machine, 3);
  return give_number(machine, self.request(to, signal, timeout_at(machine, 5, default_timeout_seconds)));
}

int reply(Machine& machine) {
  self_call(machine).reply(signal_at(machine, 2));
  return 0;
}

int sender(Machine& machine) {
  static const Shape shape{type_of<Recipient>(), "the sender", nullptr, nullptr};
  const Recipient from = self_call(machine).sender();
  push_value(machine, shape, &from);
  return 1;
}

int answers(Machine& machine) {
  const std::uint64_t number = self_call(machine).answers();
  return number == 0 ? 0 : give_number(machine, number);
}

int publish(Machine& machine) {
  Self& self = self_call(machine);
  std::string topic = topic_at(machine);
  self.publish(std::move(topic), signal_at(machine, 3));
  return 0;
}

int subscribe(Machine& machine) {
  self_call(machine).subscribe(topic_at(machine));
  return 0;
}

int unsubscribe(Machine& machine) {
  self_call(machine).unsubscribe(topic_at(machine));
  return 0;
}

int tell_players(Machine& machine) {
  Self& self = self_call(machine);
  self.emit(telling_at(machine));
  return 0;
}

int emit_event(Machine& machine) {
  self_call(machine).emit(machine.context->message_at(2, Role::event));
  return 0;
}

template <std::uint64_t (Self::*Start)(double, ValueView)>
int start_timer(Machine& machine) {
  Self& self = self_call(machine);
  const double seconds = machine.number(2, "a timer's seconds");
  machine.charge(1000);
  return give_number(machine, (self.*Start)(seconds, signal_at(machine, 3)));
}

int cancel(Machine& machine) {
  self_call(machine).cancel(machine.integer(2, "the number to cancel"));
  return 0;
}

int start_work(Machine& machine) {
  Self& self = self_call(machine);
  const Value work = signal_at(machine, 2);
  machine.charge(10'000);
  return give_number(machine, self.start_work(work, timeout_at(machine, 4, default_work_timeout_seconds)));
}

template <bool AsChild>
int spawn(Machine& machine) {
  Self& self = self_call(machine);
  push_entity(machine, spawn_later(self, order_at(machine, 2), AsChild));
  return 1;
}

int watch(Machine& machine) {
  self_call(machine).watch(require_entity(machine, 2, "the agent to watch"));
  return 0;
}

int unwatch(Machine& machine) {
  self_call(machine).unwatch(require_entity(machine, 2, "the agent that is watched"));
  return 0;
}

int stop(Machine& machine) {
  self_call(machine).stop(require_entity(machine, machine.absent(2) ? 1 : 2, "the agent to stop"));
  return 0;
}

/// "Eat", or { "Eat", food = apple }.
Step step_on_top(Machine& machine) {
  lua_State* lua = machine.lua;
  if (!lua_istable(lua, -1)) return {std::string{machine.text(-1, "a step")}};
  push_copy(machine, -1);
  lua_rawgeti(lua, -1, 1);
  Step step{std::string{machine.text(-1, "the first item of a step")}};
  lua_pushnil(lua);
  lua_rawseti(lua, -3, 1);
  lua_pushnil(lua);
  if (lua_next(lua, -3) != 0)
    step.parameters =
        make_value(machine, -4, machine.context->type(parameters_type_name(step.action), Role::action).shape);
  return step;
}

int perform(Machine& machine) {
  Self& self = self_call(machine);
  const std::string_view name = machine.text(2, "a workflow's name");
  if (machine.absent(3)) {
    self.perform(name);
    return 0;
  }
  if (!lua_istable(machine.lua, 3)) machine.refuse(3, "a workflow's steps", "a list");
  const int contents = push_contents(machine, 3);
  std::vector<Step> steps;
  for (lua_Integer at = 1; lua_rawgeti(machine.lua, contents, at) != LUA_TNIL; ++at) {
    machine.charge(100);
    steps.push_back(step_on_top(machine));
    lua_settop(machine.lua, contents);
  }
  self.perform(std::string{name}, steps);
  return 0;
}

int finish_step(Machine& machine) {
  Self& self = self_call(machine);
  self.finish_step(lua_isnone(machine.lua, 2) || lua_toboolean(machine.lua, 2));
  return 0;
}

}  // namespace

std::span<const Native> self_methods() {
  static constexpr Native methods[] = {{"send", native<send_signal>},
                                       {"request", native<request>},
                                       {"reply", native<reply>},
                                       {"sender", native<sender>},
                                       {"answers", native<answers>},
                                       {"publish", native<publish>},
                                       {"subscribe", native<subscribe>},
                                       {"unsubscribe", native<unsubscribe>},
                                       {"emit", native<emit_event>},
                                       {"tell", native<tell_players>},
                                       {"after", native<start_timer<&Self::after>>},
                                       {"every", native<start_timer<&Self::every>>},
                                       {"cancel", native<cancel>},
                                       {"start_work", native<start_work>},
                                       {"spawn", native<spawn<false>>},
                                       {"start_child", native<spawn<true>>},
                                       {"watch", native<watch>},
                                       {"unwatch", native<unwatch>},
                                       {"stop", native<stop>},
                                       {"perform", native<perform>},
                                       {"finish_step", native<finish_step>}};
  return methods;
}

}  // namespace orrery::script
