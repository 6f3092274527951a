#pragma once

/// What the floating windows share.

#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <orrery/core/world_view.hpp>

#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// As `ImGui::Begin`, for a window that stays on the display. It starts with `size`, in ems, and `number`
/// steps away from the first of its kind.
bool begin_floating(const std::string& title, const std::string& id, bool& is_open, glm::vec2 size,
                    int number = 0, int imgui_flags = 0);
/// Makes the current window at least so many ems large.
void grow_window(glm::vec2 size);

/// The world's own. If it has none, one that shows all that it draws, which reads every vertex.
Camera camera_for(const WorldView& world);

/// Just after `Picture::show`: what a click that was no drag has hit.
std::optional<Entity> clicked_in(Picture& picture);

}  // namespace orrery::editor
