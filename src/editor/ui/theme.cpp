#include "editor/ui/theme.hpp"

#include <cmath>

#include "editor/ui/widgets.hpp"

// The font's file is a part of the library.
asm(".pushsection .rodata\n"
    "orrery_font_start: .incbin \"" ORRERY_FONT
    "\"\n"
    "orrery_font_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] char orrery_font_start[];
extern "C" [[gnu::visibility("hidden")]] char orrery_font_end[];

namespace orrery::editor {
namespace {

constexpr float font_size = 15;

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 rgb, std::initializer_list<ImGuiCol> uses, int alpha = 255) {
    for (const ImGuiCol use : uses)
      style.Colors[use] = ImColor{IM_COL32(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U, alpha)};
  };
  set(0xE2E5EA, {ImGuiCol_Text, ImGuiCol_CheckMark});
  set(0x858C99, {ImGuiCol_TextDisabled});
  set(0x121418,
      {ImGuiCol_MenuBarBg, ImGuiCol_Tab, ImGuiCol_TabDimmed, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
  set(0x20232A, {ImGuiCol_WindowBg, ImGuiCol_TabSelected, ImGuiCol_TabDimmedSelected});
  set(0x272B33, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
  set(0x15171C, {ImGuiCol_FrameBg});
  set(0x2F343E, {ImGuiCol_FrameBgHovered, ImGuiCol_TabHovered, ImGuiCol_TitleBgActive});
  set(0x363B47, {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_FrameBgActive,
                 ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong, ImGuiCol_ResizeGrip});
  set(0x464D5C, {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab});
  set(0x2B4A78, {ImGuiCol_Header});
  set(0x36507A, {ImGuiCol_HeaderHovered});
  set(0x2F68B8, {ImGuiCol_ButtonActive, ImGuiCol_CheckboxSelectedBg, ImGuiCol_HeaderActive,
                 ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
  set(0x569CF5,
      {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TabSelectedOverline,
       ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive, ImGuiCol_DragDropTarget, ImGuiCol_NavCursor});
  set(0x000000, {ImGuiCol_ScrollbarBg}, 0);
  set(0xFFFFFF, {ImGuiCol_TableRowBgAlt}, 2);
  set(0x000000, {ImGuiCol_ModalWindowDimBg}, 170);
}

}  // namespace

void add_font() {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      orrery_font_start,
      static_cast<int>(reinterpret_cast<std::uintptr_t>(orrery_font_end) -
                       reinterpret_cast<std::uintptr_t>(orrery_font_start)),
      font_size, &config);
}

void apply_theme(float scale) {
  ImGuiStyle style;
  set_colours(style);
  style.WindowPadding = {8, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {4, 2};
  style.IndentSpacing = 12;
  style.ScrollbarSize = 11;
  style.WindowRounding = style.PopupRounding = 5;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
  style.TabBarOverlineSize = 2;
  style.SeparatorTextBorderSize = 1;
  style.DisabledAlpha = 0.3F;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = std::round(font_size * scale);
  ImGui::GetStyle() = style;
}

}  // namespace orrery::editor
