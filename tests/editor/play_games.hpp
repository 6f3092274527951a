#pragma once

/// Games for the tests of play.

#include <atomic>
#include <memory>

#include <orrery/core/notes.hpp>
#include <orrery/host/measures.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "editor/model/workspace.hpp"
#include "support/files.hpp"

namespace orrery::test {

struct Runner {
  float speed = 1;  ///< Metres a tick.
  float way = 0;
};

struct Wind {
  float push = 0;
};

/// Each tick, runners go on by their speed and the wind. `ticks` counts those of all its worlds.
inline Game running_game(
    const std::shared_ptr<std::atomic<int>>& ticks = std::make_shared<std::atomic<int>>()) {
  Game game;
  game.provide(std::make_shared<Assets>());
  add_hierarchy(game);
  game.parameters<Wind>();
  annotate<Wind>(game, {.role = Role::parameters, .fields = {{.name = "push", .min = -100, .max = 100}}});
  game.system("run", [](Runner& runner, Transform& transform, Resource<const Wind> wind) {
    if (runner.speed < 0) throw Error{Code::invalid_argument, "it runs backwards"};
    runner.way += runner.speed + wind->push;
    transform.position.y = runner.way / 1000;
  });
  game.system("count", [ticks](const Tick&) { ++*ticks; });
  add_measure(game, {"way", [](const WorldView& world) {
                       double sum = 0;
                       world.each([&](const Runner& runner) { sum += runner.way; });
                       return sum;
                     }});
  return game;
}

inline editor::WorkspaceOptions in_folder(const TempDir& folder, const Game& game) {
  return {.game = game, .folder = folder.path(), .state_folder = folder / "state"};
}

inline editor::WorkspaceOptions lua_game(const TempDir& folder, const std::string& source) {
  write_file(folder / "game/game.lua", source);
  editor::WorkspaceOptions options = editor::WorkspaceOptions::of(folder / "game");
  options.state_folder = folder / "state";
  return options;
}

inline Entity add_runner(editor::Document& document, float speed = 1) {
  Entity runner;
  document.edit(
      "Add", [&](editor::Draft& draft) { runner = draft.world.spawn(Runner{speed}, Transform{}, Drawn{}); });
  return runner;
}

inline void set_speed(editor::Document& document, Entity runner, float speed) {
  document.edit("Speed", [&](editor::Draft& draft) { draft.world.set(runner, Runner{speed}); });
}

/// A component as JSON, of the first entity that has one.
inline std::string first(const WorldView& world, const std::string& component) {
  const Game game = world.game();
  const Type& type = game.type(component);
  const Entity entity = world.entities(game.query(QueryTerms{.with = {component}})).at(0);
  return to_json(type, world.get(entity, type));
}

}  // namespace orrery::test
