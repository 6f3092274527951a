#pragma once

/// A game, a folder and a workspace for the tests of the model.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/notes.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/scene/transforms.hpp>

#include "editor/model/clipboard.hpp"
#include "editor/model/comparison.hpp"
#include "editor/model/workspace.hpp"
#include "support/files.hpp"

namespace orrery::editor::studio {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Health {
  std::int32_t points = 10;
  float armour = 0;
};
struct Follows {
  Entity target;
};
struct Pack {
  std::vector<Health> pets;
  std::optional<std::string> motto;
};
struct Weather {
  float rain = 0;
};

inline Game make_game() {
  Game game;
  add_hierarchy(game);
  annotate<Health>(game,
                   {.fields = {{.name = "points", .min = 0, .max = 100}, {.name = "armour", .min = 0}}});
  annotate<Weather>(game, {.role = Role::resource});
  game.declare<Follows>();
  game.declare<Pack>();
  add_prefab(game, "Goblin", Scene::parse(game, R"({"entities": [
    {"components": {"Health": {"points": 30}, "Transform": {}},
     "children": [{"name": "Shield", "components": {"Transform": {"position": [1, 0, 0]}}}]}]})"));
  return game;
}

inline const std::string camp = R"({
  "resources": {"Weather": {"rain": 0.5}, "Tide": {"height": 2}},
  "prefabs": {
    "Pole": {"components": {"Transform": {}}, "children": [{"name": "Flag", "components": {"Drawn": {}}}]},
    "Tent": {"components": {"Transform": {}}, "children": [{"name": "Mast", "prefab": "Pole"}]}
  },
  "entities": [
    {"name": "Cart", "components": {"Transform": {"position": [10, 0, 0], "scale": [2, 2, 2]}, "Health": {}},
     "children": [{"name": "Wheel", "components": {"Transform": {"position": [1, 0, 0]}, "Squeak": {"pitch": [1, 2]}}},
                  {"name": "Horse", "components": {"Transform": {}, "Follows": {"target": "Wheel"}}}]},
    {"name": "Dog", "components": {"Transform": {"position": [0, 0, 4]}, "Follows": {"target": "Cart"},
                                   "Health": {"points": 5}, "Pack": {"pets": [{}, {"points": 3}]}}},
    {"name": "Chief", "prefab": "Goblin", "components": {"Health": {"points": 99}}},
    {"name": "Home", "prefab": "Tent"}
  ]})";

inline fs::path rocket() { return fs::path{ORRERY_SOURCE_DIR} / "examples/models/rocket.glb"; }

inline Entity named(const Document& document, std::string_view path) {
  return find_named(document.world(), path);
}

template <class... Paths>
std::vector<Entity> all_named(const Document& document, Paths... paths) {
  return {named(document, paths)...};
}

inline glm::vec3 position_of(const Document& document, Entity entity) {
  return world_matrix(document.world(), entity)[3];
}

/// Empty if they are the same.
inline std::string differences(const Scene& left, const Scene& right) {
  return to_text(compare(left, right));
}

/// The message of what it throws.
inline std::string refusal(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline testing::Matcher<glm::vec3> near(float x, float y, float z) {
  return testing::ResultOf([=](glm::vec3 found) { return glm::distance(found, glm::vec3{x, y, z}); },
                           testing::Lt(1e-4F));
}

class Studio : public testing::Test {
 protected:
  /// Of `make_game`.
  WorkspaceOptions options_for(const fs::path& file) const {
    return {.game = make_game(), .folder = dir.path(), .first = {file}, .state_folder = state.path()};
  }

  Document& start(WorkspaceOptions options) {
    options.state_folder = state.path();
    workspace.reset();
    workspace = std::make_unique<Workspace>(std::move(options));
    workspace->finish_loading();
    return *workspace->active();
  }

  /// Writes a scene file, and waits for its tab.
  Document& open(const fs::path& name, const std::string& json = camp) {
    test::write_file(dir / name, json);
    if (!workspace) return start(options_for(dir / name));
    Document& document = workspace->open(dir / name);
    workspace->finish_loading();
    return document;
  }

  /// What saving and loading would lose.
  std::string lost_in_a_file(const Document& document) const {
    const Scene scene = document.scene();
    return differences(scene, Scene::parse(workspace->game(), scene.to_json(dir.path()), dir.path()));
  }

  test::TempDir dir;
  test::TempDir state;
  std::unique_ptr<Workspace> workspace;
};

}  // namespace orrery::editor::studio
