#include "editor/ui/menu.hpp"

#include <string>

namespace orrery::editor {
namespace {

std::string name_of(ImGuiKeyChord keys) {
  if (keys == 0) return "";
  const auto key = static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_);
  const char* name = key == ImGuiKey_Equal ? "=" : key == ImGuiKey_Minus ? "-" : ImGui::GetKeyName(key);
  return std::string{(keys & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : ""} +
         ((keys & ImGuiMod_Shift) != 0 ? "Shift+" : "") + name;
}

}  // namespace

bool Menu::item(const char* label, ImGuiKeyChord keys, bool is_allowed, bool is_ticked) const {
  return is_drawn() ? ImGui::MenuItem(label, name_of(keys).c_str(), is_ticked, is_allowed)
                    : this->keys(keys, is_allowed);
}

bool Menu::keys(ImGuiKeyChord keys, bool is_allowed) const {
  if (is_drawn() || keys == 0) return false;
  const int key = keys & ~ImGuiMod_Mask_;
  const bool has_control = (keys & ImGuiMod_Ctrl) != 0;
  const bool repeats = has_control && (key == ImGuiKey_Z || key == ImGuiKey_Y);
  // ImGui grants a key to those who asked for it in the frame before, so ask even while it is not allowed.
  const bool is_pressed =
      ImGui::Shortcut(keys, ImGuiInputFlags_RouteGlobal | (repeats ? ImGuiInputFlags_Repeat : 0));
  return is_pressed && is_allowed &&
         (pass_ == Pass::all_keys || (has_control && pass_ == Pass::control_keys));
}

void Menu::submenu(const char* label, FunctionRef<void()> items, bool is_allowed) const {
  if (!is_drawn()) return items();
  if (!ImGui::BeginMenu(label, is_allowed)) return;
  items();
  ImGui::EndMenu();
}

void Menu::separator() const {
  if (is_drawn()) ImGui::Separator();
}

}  // namespace orrery::editor
