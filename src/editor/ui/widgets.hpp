#pragma once

/// Small pieces that keep the panels alike. Text is shown as it is, never as a format.

#include <imgui.h>

#include <cmath>
#include <cstdint>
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
bool toggle_button(const char* label, bool on, std::string_view tip = {}, float width = 0);
/// Shows a dash where it is `mixed`.
bool checkbox(const char* label, bool& on, bool mixed);
/// A row that shows `words` even if they hold "##". Push an id first.
bool selectable(std::string_view words, bool selected = false, ImGuiSelectableFlags flags = 0);
/// The search box at the top of a popup, empty and focused when that opens. True once Enter is pressed in it.
bool search_box(std::string& search, const char* hint);
/// At the top of a panel.
void heading(std::string_view words);
/// Light words on a dark patch, to be read over a picture. It is no item.
void badge(glm::vec2 corner, const std::string& words);

/// A part of the main window, with a background and no scrolling. `end_panel` follows whatever it returns.
bool begin_panel(const char* id, ImVec2 size, ImGuiChildFlags flags = 0, ImU32 background = 0);
void end_panel();
enum class Splits : std::uint8_t { columns, rows };
/// The gap between two panels. A drag to the right or down changes `ems` by `sign`, up to `most_pixels`.
void splitter(const char* id, Splits splits, float& ems, float sign, float most_pixels);
inline float splitter_width() { return std::ceil(em(0.25F)); }

/// For a widget's label, in which ImGui would hide what follows "##".
std::string as_label(std::string words);
/// "1 entity", "12,000 entities"
std::string counted(std::size_t count, std::string_view one, std::string_view several);
/// For a search. It ignores the case of ASCII letters.
bool contains(std::string_view words, std::string_view part);

}  // namespace orrery::editor
