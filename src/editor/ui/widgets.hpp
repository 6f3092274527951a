#pragma once

/// Small pieces that keep the panels alike. Text is shown as it is, never as a format.

#include <imgui.h>

#include <glm/vec2.hpp>
#include <string>
#include <string_view>

namespace orrery::editor {

inline glm::vec2 to_glm(ImVec2 point) { return {point.x, point.y}; }
inline ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

/// In pixels, at the display's scale. Give every size in these.
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }

namespace colours {
inline constexpr ImU32 accent = IM_COL32(86, 156, 245, 255);
inline constexpr ImU32 dim = IM_COL32(146, 153, 166, 255);
inline constexpr ImU32 good = IM_COL32(120, 205, 130, 255);
inline constexpr ImU32 warning = IM_COL32(255, 184, 66, 255);
inline constexpr ImU32 error = IM_COL32(255, 118, 112, 255);
}  // namespace colours

void text(std::string_view words);
void text(std::string_view words, ImU32 colour);
/// Wrapped at the panel's edge.
void paragraph(std::string_view words, ImU32 colour = colours::dim);
/// For the last item, once the pointer has rested on it.
void tooltip(std::string_view words);
/// With the accent colour while it is `on`. True when clicked.
bool toggle_button(const char* label, bool on, std::string_view tip = {});
/// A row that shows `words` even if they hold "##". Push an id first.
bool selectable(std::string_view words, bool selected = false, ImGuiSelectableFlags flags = 0);

}  // namespace orrery::editor
