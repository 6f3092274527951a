/// Agents, their actions, and slow work.

#include <algorithm>

#include <orrery/agents/agents.hpp>

#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

/// A function of an agent. It gets `self`, and then the signal or the action's parameters.
struct Handler {
  template <class Read>
  auto call(Self& self, const void* given, int results, Read read) const {
    Context context{*program, self, *state};
    context.run(function, results, [&] {
      context.machine().push(Held::self);
      if (given) push_given(context.machine(), *given_type, given);
    });
    if (results > 0) context.read_results(function, [&] { read(context.machine()); });
  }
  void operator()(Self& self, const void* signal = nullptr) const {
    call(self, signal, 0, [](Machine& /*machine*/) {});
  }

  /// The parameters are a copy, since the handler may end the step.
  template <class Read>
  void act(Self& self, int results, Read read) const {
    const std::optional<Value> parameters = given_type ? std::optional{self.parameters()} : std::nullopt;
    call(self, parameters ? parameters->data() : nullptr, results, read);
  }

  std::shared_ptr<Program> program;
  const Named* state;
  Callback function;
  const Named* given_type = nullptr;
};

Progress progress_on_stack(Machine& machine) {
  if (machine.absent(1)) return Progress::done;
  if (lua_isboolean(machine.lua, 1)) return lua_toboolean(machine.lua, 1) ? Progress::done : Progress::failed;
  const std::vector<std::string_view> names{"done", "failed", "running", "waiting"};
  const std::string_view name = machine.text(1, "what `run` returns, if not nil, true or false,");
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("`run` cannot return " + machine.shown(1) + "; " + suggest(name, names));
  return static_cast<Progress>(found - names.begin());
}

/// True, a cost, the parameters, or the parameters and a cost.
std::optional<Choice> choice_on_stack(Machine& machine, const Named* parameters) {
  if (!lua_toboolean(machine.lua, 1)) return std::nullopt;
  Choice choice;
  const int cost = lua_type(machine.lua, 1) == LUA_TNUMBER ? 1 : 2;
  if (!machine.absent(cost)) choice.cost = machine.number(cost, "an action's cost");
  if (parameters && cost == 2 && !lua_isboolean(machine.lua, 1))
    choice.parameters = make_value(machine, 1, parameters->shape);
  return choice;
}

Options action_options(Builder& builder, const Declaration& action) {
  return {builder.loading,
          action.body,
          title(action),
          {"doc", "parameters", "needs", "effects", "cost", "seconds", "retries", "retry_seconds", "consider",
           "start", "run", "undo"}};
}

bool is_given_to_an_agent(const Builder& builder, const std::string& action) {
  return std::ranges::any_of(builder.loading.declarations(), [&](const Declaration* declared) {
    const Datum* names = declared->body.find("actions");
    return names && (names->text == action || std::ranges::count(names->items, action, &Datum::text) > 0);
  });
}

const Named* parameters_of(Builder& builder, const std::string& action) {
  const Named* named = builder.program->catalog.find(parameters_type_name(action));
  return named && named->role == Role::action ? named : nullptr;
}

class BehaviourAdder {
 public:
  BehaviourAdder(Builder& builder, const Declaration& declaration, const Options& options, const Named& state)
      : builder_(builder),
        loading_(builder.loading),
        options_(options),
        state_(state),
        agent_(declaration.word == "system_agent" || declaration.body.find("claims")
                   ? system_agent(builder.game, *state.own)
                   : entity_agent(builder.game, *state.own)) {}

  void add() {
    agent_.doc(options_.text("doc"));
    if (const Callback start = options_.function("on_start")) agent_.on_start(handler(start));
    if (const Callback sense = options_.function("sense")) agent_.sense(handler(sense));
    for (const Datum& entry : options_.entries("on"))
      loading_.attempt(entry.spot, [&] { add_handler(entry); });
    for (const Datum* name : options_.texts("claims"))
      loading_.attempt(name->spot, [&] { add_claim(*name); });
    for (const Datum* name : options_.texts("actions")) add_action(*name);
    for (const Datum& entry : options_.entries("workflows"))
      loading_.attempt(entry.spot, [&] { add_workflow(entry); });
    if (const Datum* goals = options_.get("goals", Form::table)) {
      if (!goals->entries.empty())
        loading_.report(goals->spot, R"(give goals as a list, as in { { "fed", wants = "not hungry" } })");
      for (const Datum& goal : goals->items) loading_.attempt(goal.spot, [&] { add_goal(goal); });
    }
    if (const Datum* policy = options_.get("supervise", Form::table))
      loading_.attempt(policy->spot, [&] { supervise(*policy); });
    if (const Datum* budget = options_.get("plan_budget", Form::table)) {
      const Options given{loading_, *budget, "the plan_budget", {"per_tick", "total"}};
      agent_.plan_budget(given.count("per_tick", 1).value_or(200), given.count("total", 1).value_or(20'000));
    }
    if (const auto capacity = options_.count("mailbox", 1)) agent_.mailbox(*capacity);
    if (const auto seconds = options_.number("think_every"))
      loading_.attempt(options_.spot("think_every"), [&] { agent_.think_every(*seconds); });
  }

 private:
  Handler handler(const Callback& function, const Named* given = nullptr) const {
    if (given) builder_.check_fields(function, 1, given->shape);
    return {builder_.program, &state_, function, given};
  }

  void add_handler(const Datum& entry) {
    const Named* signal = builder_.type(entry.key, Role::signal, entry.spot);
    if (options_.expect(entry, Form::function, "the handler of " + entry.key) && signal)
      agent_.on(*signal->own, handler({entry.slot, entry.spot}, signal));
  }

  void add_claim(const Datum& name) {
    const Named* known = builder_.program->catalog.find(name.text);
    const Role role = known && known->role == Role::resource ? Role::resource : Role::component;
    if (const Named* claimed = builder_.type(name.text, role, name.spot)) agent_.claims(*claimed->own);
  }

  void add_action(const Datum& name) {
    std::vector<std::string_view> names;
    for (const Declaration* declared : loading_.declarations()) {
      if (declared->word != "action") continue;
      if (declared->name == name.text) {
        if (!loading_.attempt(declared->spot, [&] { agent_.action(make_action(*declared)); })) flawed_ = true;
        return;
      }
      names.push_back(declared->name);
    }
    flawed_ = true;
    if (!loading_.is_excused(name.text))
      loading_.report(name.spot, "there is no action " + quote(name.text) + "; " + suggest(name.text, names));
  }

  Action make_action(const Declaration& declared) const {
    const Options given = action_options(builder_, declared);
    const Named* parameters = parameters_of(builder_, declared.name);
    Action action{declared.name,
                  given.text("doc"),
                  parameters ? parameters->shape.type : nullptr,
                  given.strings("needs"),
                  given.strings("effects"),
                  given.number("cost").value_or(1),
                  given.number("seconds").value_or(0),
                  given.count("retries", 0).value_or(0),
                  given.number("retry_seconds").value_or(0)};
    const auto plain = [&](const Callback& function) {
      return [call = handler(function, parameters)](Self& self) {
        call.act(self, 0, [](Machine& /*machine*/) {});
      };
    };
    if (const Callback start = given.function("start")) action.start = plain(start);
    if (const Callback undo = given.function("undo")) action.undo = plain(undo);
    if (const Callback run = given.function("run")) {
      action.run = [call = handler(run, parameters)](Self& self) {
        Progress progress = Progress::done;
        call.act(self, 1, [&](Machine& machine) { progress = progress_on_stack(machine); });
        return progress;
      };
    }
    if (const Callback consider = given.function("consider")) {
      action.consider = [call = handler(consider), parameters](Self& self) {
        std::optional<Choice> choice;
        call.call(self, nullptr, 2, [&](Machine& machine) { choice = choice_on_stack(machine, parameters); });
        return choice;
      };
    }
    return action;
  }

  /// "Eat", or { "Eat", bites = 2 }.
  Step read_step(const Datum& step) const {
    const Datum& name = step.items.empty() ? step : step.items[0];
    if (!name.is(Form::text)) fail(R"(a step is an action's name, or a table such as { "Eat", bites = 2 })");
    if (step.entries.empty()) return {name.text};
    const Named* parameters = parameters_of(builder_, name.text);
    if (!parameters) fail("there is no action " + quote(name.text) + " with parameters");
    Value value{*parameters->shape.type};
    for (const Datum& field : step.entries) {
      const Shape& member = parameters->shape.member(field.key);
      read_into(loading_, field, member, static_cast<std::byte*>(value.data()) + member.offset);
    }
    return {name.text, std::move(value)};
  }

  void add_workflow(const Datum& entry) {
    if (!options_.expect(entry, Form::table, "the workflow " + quote(entry.key))) return;
    std::vector<Step> steps;
    steps.reserve(entry.items.size());
    for (const Datum& step : entry.items) steps.push_back(read_step(step));
    if (!flawed_) agent_.workflow(entry.key, std::move(steps));
  }

  void add_goal(const Datum& goal) {
    if (goal.items.empty() || !goal.items[0].is(Form::text))
      fail(R"(a goal starts with its name, as in { "fed", wants = "not hungry" })");
    const Options given{
        loading_, goal, "the goal " + quote(goal.items[0].text), {"wants", "when", "priority"}, 1};
    agent_.goal({goal.items[0].text, given.strings("wants"), given.strings("when"),
                 given.number("priority").value_or(0)});
  }

  void supervise(const Datum& table) {
    const Options given{
        loading_, table, "supervise", {"policy", "max_restarts", "calm_seconds", "back_off_seconds"}};
    Supervision wanted;
    if (const auto policy = given.choice("policy", {"resume", "restart", "stop", "escalate"}))
      wanted.policy = static_cast<Policy>(*policy);
    wanted.max_restarts = given.count("max_restarts", 0).value_or(wanted.max_restarts);
    wanted.calm_seconds = given.number("calm_seconds").value_or(wanted.calm_seconds);
    wanted.back_off_seconds = given.number("back_off_seconds").value_or(wanted.back_off_seconds);
    agent_.supervise(wanted);
  }

  Builder& builder_;
  Loading& loading_;
  const Options& options_;
  const Named& state_;
  AgentOptions agent_;
  bool flawed_ = false;  ///< An action is missing, which has been reported.
};

void add_slow_work(Builder& builder, const Declaration& declaration) {
  const Options options{builder.loading, declaration.body, title(declaration), {"doc", "request", "run"}};
  if (!declaration.body.find("run")) fail(title(declaration) + " needs `run = function(request, key) … end`");
  const Callback function = options.function("run");
  const Named* request = builder.type(declaration.name, Role::signal, declaration.spot);
  if (!request || !function) return;
  builder.check_fields(function, 0, request->shape);
  add_work(builder.game, *request->own,
           [program = builder.program, function, request](const void* given, const WorkContext& work) {
             Context context{*program, Random{work.key}};
             context.run(function, 2, [&] {
               push_given(context.machine(), *request, given);
               give_number(context.machine(), work.key);
             });
             std::optional<Value> answer;
             context.read_results(function, [&] { answer = context.message_at(1, Role::signal); });
             return *std::move(answer);
           });
  add_article(builder.game, {"work", declaration.name, options.text("doc")});
}

}  // namespace

void add_behaviours(Builder& builder) {
  builder.each({"action"}, [&](const Declaration& declaration) {
    name_of(declaration);
    action_options(builder, declaration);
    if (is_given_to_an_agent(builder, declaration.name)) return;
    builder.script.warnings.push_back(
        {builder.program->folder.shown(declaration.spot.source->name), declaration.spot.line,
         "no agent has the " + title(declaration) + "; list it under an agent's `actions`"});
  });
  builder.each({"agent", "system_agent"}, [&](const Declaration& declaration) {
    const Options options{builder.loading,
                          declaration.body,
                          title(declaration),
                          {"doc", "state", "seen_by", "was", "on_start", "on", "claims", "sense", "actions",
                           "goals", "workflows", "supervise", "mailbox", "think_every", "plan_budget"}};
    if (const Named* state = builder.type(name_of(declaration), Role::component, declaration.spot))
      BehaviourAdder{builder, declaration, options, *state}.add();
  });
  builder.each({"work"}, [&](const Declaration& declaration) { add_slow_work(builder, declaration); });
}

}  // namespace orrery::script
