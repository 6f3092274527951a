#include "editor/ui/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>

namespace orrery::editor {

void text(std::string_view words) { ImGui::TextUnformatted(words.data(), words.data() + words.size()); }

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  text(words);
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos();
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(28));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool toggle_button(const char* label, bool on, std::string_view tip, float width) {
  const ImVec4 lit = ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive);
  if (on) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit);
  }
  const bool clicked = ImGui::Button(label, {width, 0});
  if (on) ImGui::PopStyleColor(2);
  tooltip(tip);
  return clicked;
}

bool checkbox(const char* label, bool& on, bool mixed) {
  ImGui::PushItemFlag(ImGuiItemFlags_MixedValue, mixed);
  const bool clicked = ImGui::Checkbox(label, &on);
  ImGui::PopItemFlag();
  return clicked;
}

bool contains(std::string_view words, std::string_view part) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return part.empty() || !std::ranges::search(words, part, {}, lower, lower).empty();
}

bool selectable(std::string_view words, bool selected, ImGuiSelectableFlags flags) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
  const bool overflows = width > ImGui::GetContentRegionAvail().x;
  const bool clicked = ImGui::Selectable("##row", selected, flags, {overflows ? width : 0, 0});
  ImGui::GetWindowDrawList()->AddText(start, ImGui::GetColorU32(ImGuiCol_Text), words.data(),
                                      words.data() + words.size());
  return clicked;
}

bool search_box(std::string& search, const char* hint) {
  if (ImGui::IsWindowAppearing()) {
    search.clear();
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(em(16));
  return ImGui::InputTextWithHint("##search", hint, &search, ImGuiInputTextFlags_EnterReturnsTrue);
}

void heading(std::string_view words) {
  ImGui::PushFont(nullptr, std::round(ImGui::GetStyle().FontSizeBase * 1.1F));
  text(words);
  ImGui::PopFont();
}

void badge(glm::vec2 corner, const std::string& words) {
  const ImVec2 start = ImFloor(to_imgui(corner));
  const ImVec2 padding = ImFloor({em(0.45F), em(0.25F)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, start + ImGui::CalcTextSize(words.c_str()) + padding * 2,
                     IM_COL32(18, 20, 24, 235), em(0.25F));
  list.AddText(start + padding, ImGui::GetColorU32(ImGuiCol_Text), words.c_str());
}

bool begin_panel(const char* id, ImVec2 size, ImGuiChildFlags flags, ImU32 background) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg,
                        background != 0 ? background : ImGui::GetColorU32(ImGuiCol_WindowBg));
  const bool is_visible =
      ImGui::BeginChild(id, size, flags | ImGuiChildFlags_AlwaysUseWindowPadding,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  return is_visible;
}

void end_panel() {
  ImGui::EndChild();
  ImGui::GetCurrentWindow()->DC.CursorPos.y -= ImGui::GetStyle().ItemSpacing.y;
}

void splitter(const char* id, Splits splits, float& ems, float sign, float most_pixels) {
  constexpr float least_ems = 8;
  const int axis = splits == Splits::columns ? 0 : 1;
  if (axis == 0) ImGui::SameLine(0, 0);
  ImVec2 size = ImMax(ImGui::GetContentRegionAvail(), {1, 1});
  size[axis] = splitter_width();
  ImGui::InvisibleButton(id, size);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              colours::accent);
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    const float way = ImGui::GetMousePos()[axis] - ImGui::GetItemRectMin()[axis] - splitter_width() / 2;
    ems = std::max(std::min(std::min(em(ems), most_pixels) + sign * way, most_pixels) / em(), least_ems);
  }
  if (axis == 0) return ImGui::SameLine(0, 0);
  ImGui::GetCurrentWindow()->DC.CursorPos.y -= ImGui::GetStyle().ItemSpacing.y;
}

std::string as_label(std::string words) {
  for (std::size_t at = 0; (at = words.find("##", at)) != std::string::npos;) words.insert(++at, " ");
  return words.ends_with('#') ? words + " " : words;
}

std::string counted(std::size_t count, std::string_view one, std::string_view several) {
  std::string words = std::to_string(count);
  for (std::size_t end = words.size(); end > 3; end -= 3) words.insert(end - 3, ",");
  return words.append(" ").append(count == 1 ? one : several);
}

}  // namespace orrery::editor
