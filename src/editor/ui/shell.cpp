#include "editor/ui/shell.hpp"

#include <imgui_internal.h>

#include <format>

#include "editor/ui/menu.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// Of the window's width, for each side's panels, and of its height, for the library.
constexpr float widest_side = 0.33F;
constexpr float tallest_library = 0.5F;

constexpr ImGuiWindowFlags main_window_flags =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
    ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoSavedSettings |
    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse;

std::string tab_label(const Document& document) {
  std::string label = as_label(document.title());
  if (document.status() == Document::Status::loading)
    label += std::format("  {:.0f}%", 100 * document.progress());
  if (document.status() == Document::Status::failed) label += "  (failed)";
  return label + "###" + std::to_string(document.id());
}

}  // namespace

Shell::Shell(Context& context, Layout& layout)
    : context_{context},
      workspace_{context.workspace},
      layout_{layout},
      panels_{context, workspace_},
      files_{context, [this](Document& document) { compare(nullptr, document); }},
      notices_{context},
      hierarchy_{context},
      library_{context},
      inspector_{context, panels_},
      viewport_{context, panels_, layout} {}

Document* Shell::ready() const {
  Document* document = workspace_.active();
  return document != nullptr && document->status() == Document::Status::ready ? document : nullptr;
}

std::string Shell::title() const {
  const Document* document = workspace_.active();
  std::string game = (workspace_.folder() / "").parent_path().filename().string() + " - Orrery";
  if (document == nullptr) return game;
  const char* state = is_playing_ ? " (playing)" : "";
  if (ready() == nullptr)
    state = document->status() == Document::Status::loading ? " (loading)" : " (failed)";
  return std::format("{}{}{} - {}", document->title(), document->unsaved() ? "*" : "", state, game);
}

void Shell::guarded(FunctionRef<void()> part) {
  ImGuiErrorRecoveryState state;
  ImGui::ErrorRecoveryStoreState(&state);
  if (!context_.attempt(part)) ImGui::ErrorRecoveryTryToRecoverState(&state);
}

void Shell::draw_tabs() {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.7F), em(0.4F)});
  Document* closed = nullptr;
  ImGui::SetCursorPosX(em(0.4F));
  if (ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_DrawSelectedOverline | ImGuiTabBarFlags_TabListPopupButton |
                                     ImGuiTabBarFlags_NoTooltip)) {
    const Document* active = workspace_.active();
    // ImGui follows a choice of ours a frame later, and until then still shows its own.
    const bool is_behind = active != nullptr && active->id() != shown_tab_;
    for (const auto& document : workspace_.documents()) {
      ImGuiTabItemFlags flags = ImGuiTabItemFlags_NoAssumedClosure;
      if (document->unsaved()) flags |= ImGuiTabItemFlags_UnsavedDocument;
      if (is_behind && document.get() == active) flags |= ImGuiTabItemFlags_SetSelected;
      if (document->status() == Document::Status::loading) context_.keep_awake();
      const bool has_failed = document->status() == Document::Status::failed;
      bool stays = true;
      if (has_failed) ImGui::PushStyleColor(ImGuiCol_Text, colours::error);
      const bool is_shown = ImGui::BeginTabItem(tab_label(*document).c_str(), &stays, flags);
      if (has_failed) ImGui::PopStyleColor();
      tooltip(document->file().native());
      if (!stays) closed = document.get();
      if (!is_shown) continue;
      shown_tab_ = document->id();
      if (!is_behind) workspace_.activate(*document);
      ImGui::EndTabItem();
    }
    if (ImGui::TabItemButton("+", ImGuiTabItemFlags_Trailing)) workspace_.create();
    tooltip("A new scene (Ctrl+N)");
    ImGui::EndTabBar();
    if (is_behind) context_.keep_awake();
  }
  ImGui::PopStyleVar();
  if (closed != nullptr) files_.close(*closed);
}

void Shell::draw_unready(Document* document) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::min(em(32), room.x);
  ImGui::SetCursorPos(ImGui::GetCursorPos() + ImVec2{(room.x - width) / 2, room.y * 0.3F});
  ImGui::BeginChild("notice", {width, 0});
  if (document == nullptr) {
    heading("No scene is open");
    if (ImGui::Button("New scene")) workspace_.create();
    ImGui::SameLine();
    if (ImGui::Button("Open…")) files_.open();
    if (!workspace_.recent_files().empty()) ImGui::SeparatorText("Recent");
    recent_items();
  } else if (document->status() == Document::Status::loading) {
    heading("Loading " + document->title());
    ImGui::ProgressBar(static_cast<float>(document->progress()));
    if (ImGui::Button("Cancel")) files_.close(*document);
  } else {
    heading(document->title() + " could not be opened");
    paragraph(document->error(), colours::error);
    if (!document->file().empty()) {
      if (ImGui::Button("Try again")) files_.open(std::filesystem::path{document->file()});
      ImGui::SameLine();
    }
    if (ImGui::Button("Close the tab")) files_.close(*document);
  }
  ImGui::EndChild();
}

void Shell::draw_panels(Document& document) {
  const std::optional<Played> played = panels_.played();
  is_playing_ = played.has_value();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float left = std::floor(std::min(em(layout_.hierarchy_width), room.x * widest_side));
  const float right = std::floor(std::min(em(layout_.inspector_width), room.x * widest_side));
  const float library = std::floor(std::min(em(layout_.library_height), room.y * tallest_library));
  const auto panel = [&](const char* id, ImVec2 size, FunctionRef<void()> contents) {
    if (begin_panel(id, size)) guarded(contents);
    end_panel();
  };

  ImGui::BeginChild("left", {left, 0});
  panel("hierarchy", {0, room.y - library - splitter_width()}, [&] {
    if (hierarchy_.draw(document, [&] { entity_items(Menu{Menu::Pass::drawing}); }))
      viewport_.frame(document);
  });
  splitter("library edge", Splits::rows, layout_.library_height, -1, room.y * tallest_library);
  panel("library", {0, 0}, [&] {
    if (const std::optional<LibraryItem> item = library_.draw(document))
      viewport_.place_in_view(document, *item);
  });
  ImGui::EndChild();
  splitter("left edge", Splits::columns, layout_.hierarchy_width, 1, room.x * widest_side);
  panel("viewport", {std::max(room.x - left - right - 2 * splitter_width(), 1.0F), 0}, [&] {
    viewport_.toolbar(document);
    const ImVec2 size = ImGui::GetContentRegionAvail() - ImVec2{0, ImGui::GetFrameHeightWithSpacing()};
    const ImVec2 below = ImGui::GetCursorPos() + ImVec2{0, size.y + ImGui::GetStyle().ItemSpacing.y};
    viewport_.draw(document, played, to_glm(size));
    ImGui::SetCursorPos(below);
    panels_.toolbar();
  });
  splitter("right edge", Splits::columns, layout_.inspector_width, -1, room.x * widest_side);
  panel("inspector", {0, 0}, [&] {
    inspector_.draw(document, played, played ? viewport_.played_selection(document) : std::vector<Entity>{});
  });
}

void Shell::draw_body() {
  is_playing_ = false;
  if (notices_.draw_banners(workspace_.active())) compare(nullptr, *workspace_.active());
  if (compare_ && !compare_->is_open()) compare_.reset();
  if (Document* document = ready())
    return compare_ && compare_->shows(*document) ? compare_->draw(layout_) : draw_panels(*document);
  if (begin_panel("unready", {0, 0})) draw_unready(workspace_.active());
  end_panel();
}

void Shell::take_keys() {
  const bool is_in_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (is_in_popup && ImGui::GetTopMostPopupModal() == nullptr && ImGui::IsKeyPressed(ImGuiKey_Escape, false))
    ImGui::ClosePopupsExceptModals();
  if (is_in_popup || files_.is_asking() || viewport_.handles.has_mouse())
    return menus(Menu{Menu::Pass::no_keys});
  const bool are_taken = ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive() || panels_.takes_keys();
  menus(Menu{are_taken ? Menu::Pass::control_keys : Menu::Pass::all_keys});
}

void Shell::draw(double seconds) {
  guarded([&] { panels_.advance(seconds); });
  // A press on a handle lets a field go and begins a gesture of its own, which must go on.
  if (!viewport_.handles.has_mouse()) inspector_.finish_gesture();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("editor", nullptr, main_window_flags);
  ImGui::PopStyleVar(3);
  if (ImGui::BeginMenuBar()) {
    guarded([&] { menus(Menu{Menu::Pass::drawing}); });
    ImGui::EndMenuBar();
  }
  guarded([&] { draw_tabs(); });
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  ImGui::BeginChild("body", {0, -ImGui::GetFrameHeight()}, 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  guarded([&] { draw_body(); });
  ImGui::EndChild();
  ImGui::SetCursorPosY(ImGui::GetWindowHeight() - ImGui::GetFrameHeight());
  notices_.draw_status(workspace_.active());
  guarded([&] { take_keys(); });
  ImGui::End();

  notices_.draw_messages();
  guarded([&] { panels_.windows(); });
  guarded([&] { files_.draw(); });
}

}  // namespace orrery::editor
