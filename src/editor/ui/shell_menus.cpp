#include <algorithm>

#include <orrery/scene/hierarchy.hpp>

#include "editor/model/clipboard.hpp"
#include "editor/ui/menu.hpp"
#include "editor/ui/shell.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord shift = ImGuiMod_Shift;
constexpr float zoom_step = 0.125F;

void look_from(Camera& camera, glm::vec3 side) {
  camera.eye = camera.target + glm::normalize(side) * glm::distance(camera.eye, camera.target);
}

void toggle_perspective(Camera& camera) {
  const float height =
      2 * glm::distance(camera.eye, camera.target) * std::tan(glm::radians(camera.fov_degrees) / 2);
  camera.orthographic_height = camera.orthographic_height > 0 ? 0 : height;
}

}  // namespace

void Shell::menus(const Menu& menu) {
  menu.submenu("File", [&] { file_items(menu); });
  menu.submenu("Edit", [&] { edit_items(menu); });
  menu.submenu("View", [&] { view_items(menu); });
  menu.submenu("Compare", [&] { compare_items(menu); });
  if (menu.is_drawn()) panels_.menus();
}

void Shell::recent_items() {
  std::filesystem::path chosen;
  for (const std::filesystem::path& file : workspace_.recent_files()) {
    const std::string near = file.lexically_proximate(workspace_.folder());
    if (ImGui::MenuItem(as_label(near.starts_with("..") ? file.string() : near).c_str())) chosen = file;
  }
  if (!chosen.empty()) files_.open(chosen);
}

void Shell::file_items(const Menu& menu) {
  if (menu.item("New scene", ctrl | ImGuiKey_N)) workspace_.create();
  if (menu.item("Open…", ctrl | ImGuiKey_O)) files_.open();
  if (menu.is_drawn()) {
    menu.submenu("Open recent", [&] { recent_items(); }, !workspace_.recent_files().empty());
    if (menu.item("Open the game's start")) workspace_.open_start();
    panels_.file_menu_items();
  }
  menu.separator();
  Document* document = ready();
  const bool is_ready = document != nullptr;
  if (menu.item("Save", ctrl | ImGuiKey_S, is_ready)) files_.save(*document);
  if (menu.item("Save as…", ctrl | shift | ImGuiKey_S, is_ready)) files_.save_as(*document);
  if (menu.item("Save all")) files_.save_all();
  if (menu.item("Revert to the saved file", 0, is_ready && !document->file().empty()))
    workspace_.revert(*document);
  menu.separator();
  if (menu.item("Close the tab", ctrl | ImGuiKey_W, workspace_.active() != nullptr))
    files_.close(*workspace_.active());
  if (menu.item("Quit", ctrl | ImGuiKey_Q)) files_.quit();
}

void Shell::edit_items(const Menu& menu) {
  Document* document = ready();
  const bool is_ready = document != nullptr;
  const bool can_undo = is_ready && (document->can_undo() || document->in_gesture());
  const bool can_redo = is_ready && document->can_redo();
  const std::string undo = as_label("Undo " + (can_undo ? document->undo_label() : ""));
  const std::string redo = as_label("Redo " + (can_redo ? document->redo_label() : ""));
  if (menu.item(undo.c_str(), ctrl | ImGuiKey_Z, can_undo)) document->undo();
  if (menu.item(redo.c_str(), ctrl | shift | ImGuiKey_Z, can_redo) || menu.keys(ctrl | ImGuiKey_Y, can_redo))
    document->redo();
  menu.separator();
  entity_items(menu);
  menu.separator();
  if (menu.item("Select all", ctrl | ImGuiKey_A, is_ready)) document->select_all();
  if (menu.item("Select nothing", ctrl | shift | ImGuiKey_A, is_ready)) document->select(Entity{});
  if (menu.item("Find", ctrl | ImGuiKey_F, is_ready)) hierarchy_.start_searching();
}

void Shell::entity_items(const Menu& menu) {
  Document* document = ready();
  const bool is_ready = document != nullptr;
  const bool has_some = is_ready && !document->selection().empty();
  // A copy, since a command changes the selection.
  const auto selection = [&] { return document->selection(); };
  const auto paste = [&](Entity parent) {
    const char* json = ImGui::GetClipboardText();
    if (json == nullptr || *json == '\0') return context_.warn("The clipboard holds no entities");
    paste_text(*document, json, parent);
  };
  const auto chosen = [&](const char* label, ImGuiKeyChord keys, bool is_allowed,
                          FunctionRef<void()> command) {
    if (menu.item(label, keys, is_allowed)) context_.attempt(command);
  };
  chosen("Cut", ctrl | ImGuiKey_X, has_some,
         [&] { ImGui::SetClipboardText(cut_text(*document, selection()).c_str()); });
  chosen("Copy", ctrl | ImGuiKey_C, has_some, [&] {
    ImGui::SetClipboardText(copy_text(*document, selection()).c_str());
    context_.say("Copied " + counted(document->selection().size(), "entity", "entities"));
  });
  chosen("Paste", ctrl | ImGuiKey_V, is_ready, [&] { paste({}); });
  chosen("Paste as a child", ctrl | shift | ImGuiKey_V, has_some,
         [&] { paste(document->selection().back()); });
  menu.separator();
  chosen("Duplicate", ctrl | ImGuiKey_D, has_some, [&] { duplicate(*document, selection()); });
  chosen("Rename", ImGuiKey_F2, has_some, [&] { hierarchy_.start_renaming(*document); });
  chosen("Delete", ImGuiKey_Delete, has_some, [&] { erase(*document, selection()); });
  menu.separator();
  chosen("New entity", ctrl | shift | ImGuiKey_N, is_ready, [&] { add_entity(*document, "Entity"); });
  chosen("New child", 0, has_some, [&] { add_entity(*document, "Entity", document->selection().back()); });
  chosen("Move to the top level", 0, has_some, [&] { reparent(*document, selection(), {}); });
  chosen("Save as a prefab…", 0, has_some, [&] { files_.save_prefab(*document); });
}

void Shell::turn_tab(int way) {
  const auto& all = workspace_.documents();
  const auto place =
      std::ranges::find(all, workspace_.active(), &std::unique_ptr<Document>::get) - all.begin();
  workspace_.activate(*all[(place + std::ssize(all) + way) % std::ssize(all)]);
}

void Shell::view_items(const Menu& menu) {
  Handles& handles = viewport_.handles;
  if (menu.item("Move", ImGuiKey_W, true, handles.tool == Tool::move)) handles.tool = Tool::move;
  if (menu.item("Rotate", ImGuiKey_E, true, handles.tool == Tool::rotate)) handles.tool = Tool::rotate;
  if (menu.item("Scale", ImGuiKey_R, true, handles.tool == Tool::scale)) handles.tool = Tool::scale;
  handles.uses_own_axes ^= menu.item("Own axes", ImGuiKey_X, true, handles.uses_own_axes);
  layout_.snaps ^= menu.item("Snap", ImGuiKey_S, true, layout_.snaps);
  layout_.shows_grid ^= menu.item("Grid", ImGuiKey_G, true, layout_.shows_grid);
  menu.separator();
  Document* document = ready();
  const bool is_ready = document != nullptr;
  if (menu.item("Frame the selection", ImGuiKey_F, is_ready)) viewport_.frame(*document);
  if (menu.item("From the front", ImGuiKey_1, is_ready)) look_from(camera_of(*document), {0, 0, 1});
  if (menu.item("From the side", ImGuiKey_3, is_ready)) look_from(camera_of(*document), {1, 0, 0});
  if (menu.item("From above", ImGuiKey_7, is_ready)) look_from(camera_of(*document), {0, 1, 0.001F});
  if (menu.item("Perspective", ImGuiKey_5, is_ready,
                is_ready && camera_of(*document).orthographic_height == 0))
    toggle_perspective(camera_of(*document));
  menu.separator();
  const bool has_tabs = workspace_.active() != nullptr;
  if (menu.item("Next tab", ctrl | ImGuiKey_Tab, has_tabs) || menu.keys(ctrl | ImGuiKey_PageDown, has_tabs))
    turn_tab(1);
  if (menu.item("Previous tab", ctrl | shift | ImGuiKey_Tab, has_tabs) ||
      menu.keys(ctrl | ImGuiKey_PageUp, has_tabs))
    turn_tab(-1);
  notices_.shows_messages ^= menu.item("Messages", 0, true, notices_.shows_messages);
  menu.separator();
  if (menu.item("Larger text", ctrl | ImGuiKey_Equal, layout_.zoom < Layout::most_zoom))
    layout_.zoom += zoom_step;
  if (menu.item("Smaller text", ctrl | ImGuiKey_Minus, layout_.zoom > Layout::least_zoom))
    layout_.zoom -= zoom_step;
  if (menu.item("Reset the layout")) layout_ = {.window = layout_.window};
}

void Shell::compare_items(const Menu& menu) {
  if (!menu.is_drawn()) return;
  Document* document = ready();
  if (menu.item("With the saved file", 0, document != nullptr && !document->file().empty()))
    compare(nullptr, *document);
  for (const auto& other : workspace_.documents()) {
    if (document == nullptr || other.get() == document || other->status() != Document::Status::ready)
      continue;
    ImGui::PushID(other.get());
    if (menu.item(as_label("With " + other->title()).c_str())) compare(other.get(), *document);
    ImGui::PopID();
  }
  menu.separator();
  if (menu.item("Stop comparing", 0, compare_.has_value())) compare_.reset();
}

}  // namespace orrery::editor
