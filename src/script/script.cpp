#include <orrery/script/script.hpp>

#include <algorithm>

#include <orrery/host/fingerprint.hpp>

#include "core/schema/binary.hpp"
#include "core/world/internals.hpp"
#include "script/annotations.hpp"
#include "script/declare/builder.hpp"
#include "script/language_annotations.hpp"

namespace orrery {
namespace script {

/// A service of the game.
struct Scripts {
  std::vector<Script> scripts;
  std::vector<std::shared_ptr<const Program>> programs;
};

}  // namespace script

using namespace script;

namespace {

std::vector<Mistake>& in_order(std::vector<Mistake>& mistakes) {
  std::ranges::stable_sort(mistakes, {},
                           [](const Mistake& mistake) { return std::tie(mistake.file, mistake.line); });
  return mistakes;
}

std::string lines_of(const std::vector<Mistake>& mistakes) {
  std::string text;
  for (const Mistake& mistake : mistakes) text += (text.empty() ? "" : "\n") + to_string(mistake);
  return text;
}

Scripts scripts_in(const Game& game) {
  const auto scripts = game.service<Scripts>();
  return scripts ? *scripts : Scripts{};
}

void build(Game& game, const std::shared_ptr<Program>& program, Machine& machine, Script& script) {
  Loading loading{machine, &game};
  if (loading.run()) {
    Builder builder{game, program, loading, script};
    for (const auto add :
         {add_settings, add_types, add_prefab_declarations, add_behaviours, add_hooks, add_rooms, add_views,
          add_controls, add_systems, add_measures, add_migrations, check_calls}) {
      add(builder);
    }
  }
  if (!loading.mistakes().empty()) throw ScriptError{loading.mistakes()};
  script.files.insert(script.files.end(), loading.asset_files().begin(), loading.asset_files().end());
}

}  // namespace

std::string to_string(const Mistake& mistake) {
  return mistake.file + (mistake.line > 0 ? ":" + std::to_string(mistake.line) : "") + ": " + mistake.message;
}

ScriptError::ScriptError(std::vector<Mistake> mistakes)
    : Error(Code::invalid_argument, lines_of(in_order(mistakes))),
      mistakes_(std::make_shared<const std::vector<Mistake>>(std::move(mistakes))) {}

Script add_script(Game& game, const std::filesystem::path& path, const ScriptLimits& limits) {
  detail::Internals::rules(game)->require_open("add a script");
  if (limits.steps <= 0 || limits.steps > 1LL << 60 || limits.steps_per_entity < 0 ||
      limits.steps_per_entity > 1 << 30 || limits.bytes < 1U << 20U || limits.bytes > 1ULL << 60U) {
    throw Error{
        Code::invalid_argument,
        "a script's limits need from 1 to 2^60 steps, up to 2^30 more an entity, and 1 MiB to 2^60 bytes"};
  }
  const auto program = std::make_shared<Program>(path, limits);
  auto machine = std::make_unique<Machine>(*program);
  Script script;
  build(game, program, *machine, script);
  program->adopt(std::move(machine));

  std::vector<std::filesystem::path> files;
  for (const Source& source : program->folder.sources()) {
    files.emplace_back(program->folder.shown(source.name));
    script.fingerprint = hash_text(source.text, hash_text(source.name, script.fingerprint));
  }
  for (const std::filesystem::path& file : script.files) {
    if (std::ranges::count(files, file) == 0) files.push_back(file);
  }
  script.files = std::move(files);
  add_to_fingerprint(game, std::to_string(script.fingerprint));

  Scripts all = scripts_in(game);
  all.scripts.push_back(script);
  all.programs.push_back(program);
  game.provide(std::make_shared<Scripts>(std::move(all)));
  return script;
}

std::vector<Script> scripts_of(const Game& game) { return scripts_in(game).scripts; }

ScriptUsage script_usage(const Game& game) {
  ScriptUsage use;
  for (const auto& program : scripts_in(game).programs) {
    use.lua_states += program->machines();
    use.column_systems.insert(use.column_systems.end(), program->column_systems.begin(),
                              program->column_systems.end());
  }
  return use;
}

std::string language_annotations(const Game& game) {
  std::string text{language_words};
  for (const auto& program : scripts_in(game).programs) {
    for (const KindSummary& kind : program->kinds) text += annotations_of(kind);
  }
  return text;
}

}  // namespace orrery
