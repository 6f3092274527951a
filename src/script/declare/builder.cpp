#include "script/declare/builder.hpp"

#include <algorithm>

#include <orrery/scene/prefabs.hpp>

#include "agents/cast.hpp"
#include "scene/contents.hpp"
#include "script/api/api.hpp"

namespace orrery::script {

void Builder::each(std::initializer_list<std::string_view> words,
                   FunctionRef<void(const Declaration&)> add) const {
  for (const Declaration* declaration : loading.declarations()) {
    if (std::ranges::count(words, declaration->word) == 0 || repeats.contains(declaration)) continue;
    loading.blame(declaration);
    loading.attempt(declaration->spot, [&] { add(*declaration); });
  }
  loading.blame(nullptr);
}

bool Builder::declares(std::string_view word) const {
  return std::ranges::count(loading.declarations(), word, &Declaration::word) > 0;
}

bool Builder::declares(std::string_view word, std::string_view name) const {
  return std::ranges::any_of(loading.declarations(),
                             [&](const Declaration* one) { return one->word == word && one->name == name; });
}

bool Builder::calls(std::initializer_list<std::string_view> methods) const {
  for (const Source& source : program->folder.sources()) {
    for (const MethodCall& call : source.syntax.method_calls) {
      if (call.receiver != "self" && std::ranges::count(methods, call.name) > 0) return true;
    }
  }
  return false;
}

const Named* Builder::type(const std::string& name, Role role, Spot spot) const {
  const Named* named = program->catalog.find(name, &game);
  if (!named && loading.is_excused(name)) return nullptr;
  if (!named && role == Role::component && declares("prefab", name)) {
    loading.report(spot, quote(name) +
                             " is a prefab, not a component; declare a tag of that name, and give " +
                             "it to the prefab");
    return nullptr;
  }
  return loading.attempt(spot, [&] { program->catalog.require(name, role, named); }) ? named : nullptr;
}

std::pair<const Named*, std::string> Builder::component_field(const std::string& path, Spot spot) const {
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos) {
    loading.report(spot, quote(path) + R"( must name a component and its field, as in "Health.hp")");
    return {};
  }
  const Named* named = type(path.substr(0, dot), Role::component, spot);
  std::string field = path.substr(dot + 1);
  if (!named || loading.is_excused(path) || !loading.attempt(spot, [&] { named->shape.member(field); }))
    return {};
  return {named, std::move(field)};
}

const FunctionSyntax* Builder::syntax_of(const Callback& function, const Source** source) const {
  if (!function) return nullptr;
  lua_Debug about;
  loading.machine().push_kept(function.slot);
  lua_getinfo(loading.machine().lua, ">S", &about);
  const Source* file = program->folder.find(about.source + 1);
  if (!file) return nullptr;
  const auto fits = [&](const FunctionSyntax& written) {
    return written.last_line == about.lastlinedefined && written.first_line <= about.linedefined &&
           about.linedefined <= written.parameters_line;
  };
  const std::deque<FunctionSyntax>& all = file->syntax.functions;
  if (source) *source = file;
  return std::ranges::count_if(all, fits) == 1 ? &*std::ranges::find_if(all, fits) : nullptr;
}

void Builder::check_fields(const Callback& function, std::size_t parameter, const Shape& shape) const {
  const Source* source = nullptr;
  const FunctionSyntax* written = syntax_of(function, &source);
  if (!written || parameter >= written->parameters.size() || written->parameters[parameter]->reassigned)
    return;
  for (const Mention& field : written->parameters[parameter]->members)
    loading.attempt({source, field.line}, [&] { shape.member(field.name); });
}

const std::string& name_of(const Declaration& declaration) {
  if (declaration.name.empty())
    fail(declaration.word + " needs a name, as in " + declaration.word + " \"Name\" { … }");
  if (declaration.name.starts_with("orrery."))
    fail(title(declaration) +
         " has a name that starts with 'orrery.', which the engine keeps for itself; rename it");
  return declaration.name;
}

Callback body_function(const Declaration& declaration) {
  if (!declaration.body.is(Datum::Form::function))
    fail(title(declaration) + " needs a function, and cannot take " + shown(declaration.body));
  return {declaration.body.slot, declaration.spot};
}

namespace {

void check_call(Builder& builder, const MethodCall& call, Spot spot) {
  const bool on_world = call.receiver == "world";
  const auto is = [&](std::initializer_list<std::string_view> methods) {
    return std::ranges::count(methods, call.name) > 0;
  };
  const auto text = [&](std::size_t at) { return std::string{at < call.texts.size() ? call.texts[at] : ""}; };
  const auto check_type = [&](const std::string& name, Role role) {
    if (!name.empty()) builder.type(name, role, spot);
  };
  if (is({"emit", "broadcast"})) check_type(text(0), Role::event);
  if (is({"tell"}) && !text(1).empty()) {
    if (const Named* event = builder.type(text(1), Role::event, spot))
      builder.loading.attempt(spot, [&] { require_seen_by_players(builder.game, *event->own); });
  }
  if (is({"send", "request"})) check_type(text(1), Role::signal);
  if (is({"after", "every", "emit_after", "emit_every", "publish"}))
    check_type(text(1), on_world ? Role::event : Role::signal);
  if (on_world && is({"send_to_world", "reply", "set_alarm"})) check_type(text(1), Role::event);
  if (!on_world && is({"reply", "start_work"})) check_type(text(0), Role::signal);
  if (on_world && is({"each", "all", "first", "count", "nearest"})) {
    for (const std::string_view term : call.texts)
      check_type(std::string{term.substr(term.starts_with(negation) ? negation.size() : 0)}, Role::component);
  }
  const std::string first = text(0);
  if (first.empty() || builder.loading.is_excused(first)) return;
  if (is({"spawn", "start_child"}) && !scene::prefabs_of(builder.game).contains(first))
    builder.loading.report(spot, no_prefab(builder.program->catalog, first, prefab_names_of(builder.game)));
  if (const auto cast = builder.game.service<agents::Cast>(); cast && is({"send", "request", "agent"}))
    builder.loading.attempt(spot, [&] { cast->system_agent_named(first); });
}

}  // namespace

/// Only where the receiver is called `world` or `self`, and is unlikely to be one of the script's own
/// objects.
void check_calls(Builder& builder) {
  const Folder& folder = builder.program->folder;
  std::set<std::string_view> own_methods;
  for (const Source& source : folder.sources())
    own_methods.insert(source.syntax.methods_defined.begin(), source.syntax.methods_defined.end());
  const bool has_classes = folder.mentions("setmetatable");
  for (const Source& source : folder.sources()) {
    for (const MethodCall& call : source.syntax.method_calls) {
      if (call.receiver == "world" ||
          (call.receiver == "self" && !has_classes && !own_methods.contains(call.name)))
        check_call(builder, call, {&source, call.line});
    }
  }
}

}  // namespace orrery::script
