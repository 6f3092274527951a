#pragma once

#include <string>

#include "editor/panels/panels.hpp"

namespace orrery::editor {

class LocalPlayer;
class Simulation;

/// Gives the player of a tab the keys and the pointer, and shows what a client would over the viewport.
class GameControls {
 public:
  /// False while a text field, a menu or a dialog has the keys.
  static bool takes_keys(const LocalPlayer& player);
  static bool takes_mouse_button(const LocalPlayer& player, int imgui_button);

  void draw(Simulation& simulation, const PlayedViewport& viewport);

 private:
  void ask_for_text(LocalPlayer& player, const PlayedViewport& viewport);

  std::string typed_;
  bool is_asking_ = false;
};

}  // namespace orrery::editor
