#pragma once

/// What the floating windows share.

#include <imgui.h>

#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <orrery/core/world_view.hpp>

#include "editor/ui/picture.hpp"

namespace orrery::editor {

struct FloatingOptions {
  glm::vec2 size;         ///< At first, in ems. It is more on a large display.
  glm::vec2 place{0.5F};  ///< At first, from 0 to 1 across the display.
  int number = 1;         ///< Later ones of a kind start a step away.
  bool has_menus = false;
};

/// As `ImGui::Begin`, for a window that stays on the display.
bool begin_floating(const std::string& title, const std::string& id, bool& is_open,
                    const FloatingOptions& options);
/// Makes the current window at least so large, as for `FloatingOptions::size`.
void grow_window(glm::vec2 size);

/// In the colour of the inspector's. True if it is open.
bool section(const std::string& label, ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_DefaultOpen);

/// The world's own. If it has none, one that shows all that it draws, which reads every vertex.
Camera camera_for(const WorldView& world);

/// Just after `Picture::show`: what a click that was no drag has hit.
std::optional<Entity> clicked_in(Picture& picture);

}  // namespace orrery::editor
