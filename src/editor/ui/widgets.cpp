#include "editor/ui/widgets.hpp"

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

bool toggle_button(const char* label, bool on, std::string_view tip) {
  const ImVec4 lit = ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive);
  if (on) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit);
  }
  const bool clicked = ImGui::Button(label);
  if (on) ImGui::PopStyleColor(2);
  tooltip(tip);
  return clicked;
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

}  // namespace orrery::editor
