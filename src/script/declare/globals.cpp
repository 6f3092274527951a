/// Finds names that mean nothing, without running the code that has them.

#include <algorithm>

#include "script/declare/loading.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

/// The locals of a file, which are likelier to be meant than a global that is as near.
std::vector<std::string_view> candidates(const Source& source, const std::set<std::string>& globals) {
  std::vector<std::string_view> names = detail::names_of(source.syntax.variables);
  names.insert(names.end(), globals.begin(), globals.end());
  return names;
}

std::string unknown_name(const Source& source, const GlobalUse& use, const std::set<std::string>& globals) {
  const std::vector<std::string_view> names = candidates(source, globals);
  if (std::ranges::count(names, use.name) == 0)
    return "the name " + quote(use.name) + " is unknown; " + suggest(use.name, names);
  return "the name " + quote(use.name) +
         " is unknown here; take it as a parameter, or declare it above this line";
}

}  // namespace

std::set<std::string> take_names(Machine& machine) {
  std::set<std::string> names;
  for (lua_pushnil(machine.lua); lua_next(machine.lua, -2) != 0; lua_pop(machine.lua, 1)) {
    if (lua_type(machine.lua, -2) == LUA_TSTRING) names.emplace(machine.view(-2));
  }
  lua_pop(machine.lua, 1);
  return names;
}

void Loading::check_globals(const Spot* spot) {
  const std::deque<Source>& sources = machine_.program.folder.sources();
  machine_.push(Held::globals);
  std::map<std::string_view, std::set<std::string>> libraries;
  for (const char* name : {"math", "string", "table", "utf8"}) {
    machine_.get_field(-1, name) == LUA_TTABLE ? void(libraries[name] = take_names(machine_))
                                               : lua_pop(machine_.lua, 1);
  }
  const std::set<std::string> with_values = take_names(machine_);
  std::set<std::string> known = with_values;
  for (const Source& source : sources) {
    for (const std::string_view name : source.syntax.globals_set) known.emplace(name);
  }
  for (const auto& [name, kind] : kinds_) known.insert(name);

  for (const Source& source : sources) {
    const auto wanted = [&](int line) {
      return mistakes_.size() < 200 && (!spot || (spot->source == &source && spot->line == line));
    };
    for (const GlobalUse& use : source.syntax.globals_read) {
      if (!wanted(use.line)) continue;
      const std::string name{use.name};
      if (spot && use.called && words_given_up_.contains(name) && !with_values.contains(name) &&
          !kinds_.contains(name)) {
        report(*spot, quote(name) +
                          " is not the language's word here, since the game assigns to a global of " +
                          "that name; make that local, or rename it");
      }
      if (known.contains(name) || name == "_ENV") continue;
      const std::string remedy{remedy_for_absent(use.name)};
      if (remedy.empty()) {
        report({&source, use.line}, unknown_name(source, use, known));
      } else if (use.called || use.indexed) {
        report({&source, use.line}, "scripts have no " + quote(use.name) + "; " + remedy);
      }
    }
    for (const Node& node : source.syntax.nodes) {
      if (node.form != Node::Form::member || node.parts[0]->form != Node::Form::global || !wanted(node.line))
        continue;
      const auto library = libraries.find(node.parts[0]->text);
      if (library == libraries.end() || library->second.contains(std::string{node.text})) continue;
      report({&source, node.line}, std::string{library->first} + " has no " + quote(node.text) + "; " +
                                       suggest(node.text, {library->second.begin(), library->second.end()}));
    }
  }
}

}  // namespace orrery::script
