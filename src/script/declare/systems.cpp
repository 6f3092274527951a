#include "core/world/internals.hpp"
#include "script/api/api.hpp"
#include "script/api/system.hpp"
#include "script/declare/builder.hpp"
#include "script/kernel/kernel.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

/// False if a component is unknown, which leaves the parameters of `each` without meaning.
bool read_terms(Builder& builder, const Options& options, ScriptSystem& system) {
  QueryTerms terms;
  std::set<std::string> seen;
  bool complete = true;
  const auto read = [&](std::string_view option, std::vector<std::string>& names, bool is_column) {
    for (const Datum* name : options.texts(option)) {
      const Named* named = builder.type(name->text, Role::component, name->spot);
      if (named && !seen.insert(name->text).second) {
        builder.loading.report(name->spot, options.owner() + " names " + name->text + " twice; name it once");
        named = nullptr;
      }
      if (named && option == "write") {
        builder.loading.attempt(
            name->spot, [&] { Claims{builder.game}.require_free(*named->own, "the " + options.owner()); });
      }
      complete &= named != nullptr;
      if (named) names.push_back(name->text);
      if (named && is_column) system.columns.push_back(named);
    }
  };
  read("write", terms.write, true);
  read("read", terms.read, true);
  read("optional", terms.optional, true);
  read("with", terms.with, false);
  read("without", terms.without, false);
  system.written = terms.write.size();
  system.required = system.written + terms.read.size();
  if (system.each && complete && system.required + terms.with.size() == 0)
    fail(options.owner() + " has `each`, so it needs components under `write`, `read` or `with`");
  if (!system.each && !seen.empty() && (system.run || !system.handlers.empty()))
    fail(options.owner() + " names components, which only `each` uses; in `run`, loop with world:each(…)");
  if (system.each) system.query = builder.game.query(terms);
  return complete;
}

void prepare_each(Builder& builder, const Declaration& declaration, ScriptSystem& system) {
  static const Shape tick{type_of<Tick>(), "a tick", nullptr, nullptr};
  for (std::size_t at = 0; at < system.columns.size(); ++at)
    builder.check_fields(system.each, at + 1, system.columns[at]->shape);
  builder.check_fields(system.each, system.columns.size() + 1, tick);
  const FunctionSyntax* written = builder.syntax_of(system.each);
  if (!written) return;
  if (written->parameters.size() > system.columns.size() + 3) {
    builder.loading.report(system.each.spot, "`each` of " + title(declaration) +
                                                 " has too many parameters; it gets the entity, " +
                                                 std::to_string(system.columns.size()) +
                                                 " components, the tick and the world");
  }
  system.kernel = compile_kernel(builder.loading.machine(), system, *written);
  if (system.kernel) builder.program->column_systems.push_back(declaration.name);
}

void add_handler(Builder& builder, ScriptSystem& system, const std::string& type, Callback function,
                 bool from_bus) {
  if (const Named* named = builder.type(type, Role::event, function.spot)) {
    builder.check_fields(function, 1, named->shape);
    system.handlers.push_back({named, function, from_bus});
  }
}

void describe_system(Builder& builder, const Declaration& declaration, const Options& options) {
  Article article{"system", declaration.name, options.text("doc")};
  for (const auto& [option, label] : {std::pair{"write", "Writes"},
                                      {"read", "Reads"},
                                      {"optional", "Reads if there"},
                                      {"with", "With"},
                                      {"without", "Without"},
                                      {"stage", "Stage"},
                                      {"before", "Before"},
                                      {"after", "After"}}) {
    if (const std::string names = joined(options.strings(option)); !names.empty())
      article.details.push_back({label, names});
  }
  std::vector<std::string> events;
  for (const Datum& handler : options.entries("on")) events.push_back(handler.key);
  if (!events.empty()) article.details.push_back({"Handles", joined(events)});
  if (const auto every = options.count("every", 1))
    article.details.push_back({"Every", std::to_string(*every) + " ticks"});
  add_article(builder.game, std::move(article));
}

/// False, once that is reported, if it is not among `known`.
bool require_name(Builder& builder, const Datum& name, const std::string& what,
                  const std::vector<std::string_view>& known) {
  if (std::ranges::count(known, name.text) > 0) return true;
  builder.loading.report(name.spot,
                         "there is no " + what + " " + quote(name.text) + "; " + suggest(name.text, known));
  return false;
}

void schedule(Builder& builder, const Options& options, SystemOptions added) {
  const detail::Rules& rules = *detail::Internals::rules(builder.game);
  std::vector<std::string_view> systems = detail::names_of(rules.systems);
  for (const Declaration* other : builder.loading.declarations()) {
    if (other->word == "system") systems.push_back(other->name);
  }
  const Datum* stage = options.get("stage", Form::text);
  if (stage && require_name(builder, *stage, "stage", {rules.stages.begin(), rules.stages.end()}))
    added.in(stage->text);
  for (const Datum* other : options.texts("before")) {
    if (require_name(builder, *other, "system", systems)) added.before(other->text);
  }
  for (const Datum* other : options.texts("after")) {
    if (require_name(builder, *other, "system", systems)) added.after(other->text);
  }
  if (const auto every = options.count("every", 1)) added.every(*every);
  if (const Callback condition = options.function("when")) {
    added.when([program = builder.program, condition](const World& world) {
      Context context{*program, world, &world};
      context.run(condition, 1, [&] { context.machine().push(Held::world); });
      return lua_toboolean(context.machine().lua, 1) != 0;
    });
  }
}

void add_system(Builder& builder, const Declaration& declaration) {
  const Datum& body = declaration.body;
  const Options options{builder.loading,
                        body,
                        title(declaration),
                        {"each", "run", "on", "write", "read", "optional", "with", "without", "stage",
                         "before", "after", "every", "when", "doc"}};
  const auto system = std::make_shared<ScriptSystem>(
      ScriptSystem{builder.program, {}, options.function("run"), options.function("each")});
  for (const Datum& handler : options.entries("on")) {
    if (options.expect(handler, Form::function, "the handler of " + handler.key))
      add_handler(builder, *system, handler.key, {handler.slot, handler.spot}, false);
  }
  const bool has_function =
      std::ranges::count(body.entries, Form::function, &Datum::form) > (body.find("when") ? 1 : 0);
  if (!has_function && !body.find("each") && !body.find("run") && !body.find("on"))
    builder.loading.report(declaration.spot,
                           title(declaration) + " does nothing; give it `each`, `run` or `on`");
  builder.loading.attempt(declaration.spot, [&] {
    if (read_terms(builder, options, *system) && system->each) prepare_each(builder, declaration, *system);
  });
  schedule(builder, options, ScriptSystem::add(builder.game, name_of(declaration), system));
  describe_system(builder, declaration, options);
}

void add_listener(Builder& builder, const Declaration& hook, std::map<std::string, int>& counts) {
  const bool from_bus = hook.word == "on_message";
  const auto system = std::make_shared<ScriptSystem>(ScriptSystem{builder.program});
  if (hook.name.empty()) fail(hook.word + " needs a type's name and then a function");
  add_handler(builder, *system, hook.name, body_function(hook), from_bus);
  std::string name = hook.word + " " + hook.name;
  if (const int count = ++counts[name]; count > 1) name += " " + std::to_string(count);
  ScriptSystem::add(builder.game, name, system).in(from_bus ? "inputs" : "systems");
  add_article(builder.game,
              {"system", name, "", {{from_bus ? "Handles from the bus" : "Handles", hook.name}}});
}

/// An order that cannot be kept is blamed on the first of the script's systems that the complaint names.
void check_order(Builder& builder) {
  const detail::Rules& rules = *detail::Internals::rules(builder.game);
  try {
    const detail::Schedule trial{rules.systems, rules.stages};
  } catch (const Error& error) {
    if (error.code() == Code::not_found) return;  // C++ may yet add what one of its own systems names.
    for (const Declaration* declaration : builder.loading.declarations()) {
      if (declaration->word == "system" &&
          std::string_view{error.what()}.find(quote(declaration->name)) != std::string_view::npos)
        return builder.loading.report(declaration->spot, error.what());
    }
  }
}

}  // namespace

void add_systems(Builder& builder) {
  std::map<std::string, int> counts;
  builder.each({"system", "on_event", "on_message"}, [&](const Declaration& declaration) {
    declaration.word == "system" ? add_system(builder, declaration)
                                 : add_listener(builder, declaration, counts);
  });
  check_order(builder);
}

}  // namespace orrery::script
