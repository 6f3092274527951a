#include "script/declare/builder.hpp"

#include <algorithm>

#include <orrery/scene/prefabs.hpp>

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
  return loading.attempt(spot, [&] { program->catalog.require(name, role, named); }) ? named : nullptr;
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
  return declaration.name;
}

Callback body_function(const Declaration& declaration) {
  if (!declaration.body.is(Datum::Form::function))
    fail(title(declaration) + " needs a function, and cannot take " + shown(declaration.body));
  return {declaration.body.slot, declaration.spot};
}

/// Only where the receiver is called `world` or `self`, since a script's own objects may have such methods
/// too.
void check_calls(Builder& builder) {
  const std::vector<std::string> prefabs = prefab_names(builder.game);
  for (const Source& source : builder.program->folder.sources()) {
    for (const MethodCall& call : source.syntax.method_calls) {
      const std::string name{call.first};
      const Spot spot{&source, call.line};
      const auto is = [&](std::initializer_list<std::string_view> methods) {
        return std::ranges::count(methods, call.name) > 0;
      };
      const bool on_world = call.receiver == "world";
      const bool on_agent = call.receiver == "self" && !builder.program->folder.mentions("setmetatable");
      if (name.empty() || name.starts_with("not ") || (!on_world && !on_agent) ||
          builder.loading.is_excused(name))
        continue;
      if (is({"spawn", "start_child"}) && std::ranges::count(prefabs, name) == 0)
        builder.loading.report(spot, "there is no prefab " + quote(name) + "; " +
                                         suggest(name, {prefabs.begin(), prefabs.end()}));
      if (on_world && is({"each", "all", "first", "count"})) builder.type(name, Role::component, spot);
      if (is({"emit", "broadcast"})) builder.type(name, Role::event, spot);
      if (on_agent && is({"reply", "start_work"})) builder.type(name, Role::signal, spot);
    }
  }
}

}  // namespace orrery::script
