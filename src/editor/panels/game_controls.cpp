#include "editor/panels/game_controls.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <map>
#include <ranges>

#include "editor/panels/overlay.hpp"
#include "editor/play/simulation.hpp"
#include "editor/ui/lens.hpp"
#include "editor/ui/picture.hpp"
#include "editor/ui/widgets.hpp"
#include "host/key_codes.hpp"

namespace orrery::editor {
namespace {

constexpr std::size_t most_feed_lines = 6;
/// By ImGui's numbers for the buttons.
constexpr const char* mouse_codes[] = {"Mouse0", "Mouse2", "Mouse1"};

/// By their `key_code`. It leaves out those that the editor keeps for play itself.
std::map<std::string, ImGuiKey> all_keys() {
  std::map<std::string, ImGuiKey> keys;
  for (int number = ImGuiKey_NamedKey_BEGIN; number < ImGuiKey_GamepadStart; ++number) {
    const auto key = static_cast<ImGuiKey>(number);
    if (key >= ImGuiKey_F5 && key <= ImGuiKey_F7) continue;
    std::string name = ImGui::GetKeyName(key);
    if (name.starts_with("Keypad")) name.replace(0, 6, "Numpad");
    if (name.ends_with("Arrow")) name.resize(name.size() - 5);
    if (key == ImGuiKey_Apostrophe) name = "Quote";
    if (key == ImGuiKey_GraveAccent) name = "Backquote";
    if (key == ImGuiKey_LeftBracket || key == ImGuiKey_RightBracket)
      name = key == ImGuiKey_LeftBracket ? "[" : "]";
    if (key == ImGuiKey_LeftSuper || key == ImGuiKey_RightSuper)
      name = key == ImGuiKey_LeftSuper ? "MetaLeft" : "MetaRight";
    if (key == ImGuiKey_Oem102) name = "IntlBackslash";
    try {
      keys[key_code(name)] = key;
    } catch (const Error&) {
      continue;  // No game can bind it.
    }
  }
  return keys;
}

void give_keys(LocalPlayer& player) {
  static const std::map<std::string, ImGuiKey> keys = all_keys();
  const bool takes = GameControls::takes_keys(player);
  const bool is_shortcut =
      ImGui::GetIO().KeyCtrl && !player.binds("ControlLeft") && !player.binds("ControlRight");
  for (const auto& [code, key] : keys) {
    if (!player.binds(code)) continue;
    // Or else Space and the arrows would also work whichever widget was clicked last.
    if (takes && !is_shortcut) ImGui::SetKeyOwner(key, ImGui::GetID("game"));
    const bool starts = ImGui::IsKeyPressed(key, false) && !is_shortcut;
    player.set_key(code, takes && ImGui::IsKeyDown(key) && (starts || player.is_held(code)));
  }
}

void give_pointer(LocalPlayer& player, const PlayedViewport& viewport) {
  for (int button = 0; button < 3; ++button) {
    const bool starts = viewport.is_hovered && ImGui::IsMouseClicked(button);
    player.set_key(mouse_codes[button],
                   ImGui::IsMouseDown(button) && (starts || player.is_held(mouse_codes[button])));
  }
  if (!viewport.is_hovered) return;
  if (to_glm(ImGui::GetIO().MouseDelta) != glm::vec2{0}) player.note_pointer_moved();
  const glm::vec2 pointer = to_glm(ImGui::GetMousePos());
  const Lens lens{viewport.camera, viewport.corner, viewport.size};
  player.aim({lens.ray(pointer).meets(glm::vec3{0}, {0, 1, 0}),
              viewport.picture && player.needs_target() ? viewport.picture->pick(pointer) : Entity{}});
}

std::string key_in_words(const std::string& code) {
  static const std::map<std::string, std::string> names{
      {"Mouse0", "Click"}, {"Mouse1", "Middle click"}, {"Mouse2", "Right click"}, {"ShiftLeft", "Shift"}};
  if (const auto found = names.find(code); found != names.end()) return found->second;
  for (const std::string_view prefix : {"Key", "Digit", "Arrow"}) {
    if (code.starts_with(prefix)) return code.substr(prefix.size());
  }
  return code;
}

/// Two axes come in the order of "W A S D". Each direction shows its first key.
std::string legend_of(const Control& control) {
  std::string line;
  for (const auto direction : {&KeyAxis::negative, &KeyAxis::positive}) {
    for (const KeyAxis& axis : std::views::reverse(control.axes)) {
      if (!(axis.*direction).empty())
        line += (line.empty() ? "" : " ") + key_in_words((axis.*direction).front());
    }
  }
  for (const std::string& key : control.keys) line += (line.empty() ? "" : ", ") + key_in_words(key);
  return line + "  ·  " + control.label;
}

}  // namespace

bool GameControls::takes_keys(const LocalPlayer& player) {
  return !player.controls().bindings.empty() && !player.asking() && !ImGui::GetIO().WantTextInput &&
         !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
}

bool GameControls::takes_mouse_button(const LocalPlayer& player, int imgui_button) {
  return imgui_button >= 0 && imgui_button < 3 && player.binds(mouse_codes[imgui_button]);
}

void GameControls::draw(Simulation& simulation, const PlayedViewport& viewport) {
  Overlay troubles{viewport.corner, viewport.size, Overlay::Corner::top_left, 0.8F};
  add_troubles(troubles, simulation);
  LocalPlayer* player = simulation.player();
  if (!player) return;
  give_keys(*player);
  give_pointer(*player, viewport);
  ask_for_text(*player, viewport);

  Overlay legend{viewport.corner, viewport.size, Overlay::Corner::bottom_left, 0.5F};
  for (const Control& control : std::views::reverse(player->controls().bindings))
    legend.add(legend_of(control));
  if (const std::optional<std::string> score = player->score(simulation.world()))
    Overlay{viewport.corner, viewport.size, Overlay::Corner::top_right}.add("Score " + *score);
  Overlay feed{viewport.corner, viewport.size, Overlay::Corner::bottom_right, 0.48F};
  const std::vector<Notice> notices = simulation.feed().recent(simulation.world(), most_feed_lines);
  for (const Notice& notice : std::views::reverse(notices))
    feed.add(notice.text, notice.is_trouble ? colours::warning : IM_COL32_WHITE);
}

void GameControls::ask_for_text(LocalPlayer& player, const PlayedViewport& viewport) {
  const Control* control = player.asking();
  if (!control) return;
  if (!std::exchange(is_asking_, true)) ImGui::OpenPopup("game text");
  ImGui::SetNextWindowPos(to_imgui(viewport.corner + viewport.size * glm::vec2{0.5F, 0.6F}), ImGuiCond_Always,
                          {0.5F, 0.5F});
  std::optional<std::string> answer = "";
  if (ImGui::BeginPopup("game text")) {
    answer.reset();
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(em(20));
    const bool is_entered = ImGui::InputTextWithHint("##text", control->label.c_str(), &typed_,
                                                     ImGuiInputTextFlags_EnterReturnsTrue);
    if (is_entered || ImGui::IsItemDeactivated()) {
      answer = is_entered ? typed_ : "";
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
  }
  if (!answer) return;
  player.answer(*answer);
  typed_.clear();
  is_asking_ = false;
}

}  // namespace orrery::editor
