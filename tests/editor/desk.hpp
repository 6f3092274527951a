#pragma once

#include <gtest/gtest.h>

#include <optional>

#include <orrery/scene/hierarchy.hpp>

#include "editor/ui/context.hpp"
#include "editor/ui/layout.hpp"
#include "editor/user.hpp"
#include "support/files.hpp"

namespace orrery::editor {

/// An editor with no window, in a folder that starts with the scene yard.json.
class Desk : public testing::Test {
 protected:
  static constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
  static constexpr ImGuiKeyChord shift = ImGuiMod_Shift;
  static constexpr const char* yard = R"({"entities": [
    {"id": "crate", "name": "Crate", "components": {"Transform": {}, "Drawn": {}}},
    {"id": "ball", "name": "Ball", "components": {"Transform": {"position": [-3, 0, 1]}, "Drawn": {"model": "sphere"}}},
    {"id": "lamp", "name": "Lamp", "components": {"Transform": {"position": [0, 0, -4]}, "Glow": {"watts": 60}},
     "children": [{"id": "bulb", "name": "Bulb", "components": {"Transform": {}, "Drawn": {}}}]}]})";

  Desk() { test::write_file(folder / "yard.json", yard); }

  void start(WorkspaceOptions options, glm::uvec2 size = {1100, 720}) {
    options.folder = folder.path();
    options.state_folder = folder / ".state";
    user.reset();
    editor.emplace(std::move(options), size);
    user.emplace(*editor);
  }
  void start(const std::string& game = "yard.json") { start(WorkspaceOptions::of(folder / game)); }

  Workspace& workspace() { return editor->workspace(); }
  Document& tab() { return *workspace().active(); }
  Entity named(const std::string& name) { return find_named(tab().world(), name); }
  template <class T = Transform>
  T get(const std::string& name) {
    return tab().world().get<T>(named(name));
  }
  std::vector<std::string> selected() {
    std::vector<std::string> names;
    for (const Entity entity : tab().selection()) names.push_back(label_of(tab().world(), entity));
    return names;
  }
  /// In the hierarchy, which is drawn before the inspector.
  glm::vec2 row(const std::string& name) { return user->find(name, 0); }

  test::TempDir folder;
  std::optional<Editor> editor;
  std::optional<User> user;
};

}  // namespace orrery::editor
