#include "editor/panels/panels.hpp"

#include <algorithm>
#include <format>
#include <list>
#include <map>

#include "editor/model/workspace.hpp"
#include "editor/panels/agent_section.hpp"
#include "editor/panels/floating.hpp"
#include "editor/panels/game_controls.hpp"
#include "editor/panels/preview.hpp"
#include "editor/panels/store_dialog.hpp"
#include "editor/panels/store_window.hpp"
#include "editor/panels/transport.hpp"
#include "editor/panels/worlds_panel.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// The lowest that none has, so that a new window takes the remembered place of a closed one.
template <class T>
int free_number(const std::list<T>& windows) {
  int number = 1;
  while (std::ranges::count(windows, number, &T::number) > 0) ++number;
  return number;
}

bool pressed(ImGuiKeyChord keys, ImGuiInputFlags flags = 0) {
  return ImGui::Shortcut(keys, ImGuiInputFlags_RouteGlobal | flags);
}

}  // namespace

class Panels::Parts {
 public:
  Parts(Context& shared, Workspace& tabs) : context{shared}, workspace{tabs} {}

  /// Null unless the active tab is ready.
  const Document* document() const {
    const Document* active = workspace.active();
    return active && active->status() == Document::Status::ready ? active : nullptr;
  }

  Simulation* play_of(DocumentId id) {
    const auto found = plays.find(id);
    return found == plays.end() ? nullptr : &found->second;
  }
  Simulation* play() { return document() ? play_of(document()->id()) : nullptr; }
  LocalPlayer* player() { return play() ? play()->player() : nullptr; }

  void toggle_play() {
    const Document* active = document();
    if (!active || plays.erase(active->id()) > 0) return;
    plays.try_emplace(active->id(), *active, SimulationOptions{.has_player = true});
    context.keep_awake();
  }

  bool is_active(DocumentId id) const { return document() && document()->id() == id; }
  /// A tab's play runs only while it is on the screen.
  bool is_seen(DocumentId id) const {
    return is_active(id) || std::ranges::any_of(previews, [&](const Preview& preview) {
             return preview.document() == id && preview.was_seen() && !preview.simulation();
           });
  }

  void forget_closed() {
    std::erase_if(plays, [&](const auto& entry) { return !workspace.find(entry.first); });
    previews.remove_if(
        [&](const Preview& preview) { return preview.is_closed() || !workspace.find(preview.document()); });
    stores.remove_if([](const StoreWindow& store) { return store.is_over(); });
  }

  void play_menu() {
    if (ImGui::MenuItem(play() ? "Stop" : "Play", "F5", false, document() != nullptr)) toggle_play();
    Simulation* simulation = play();
    if (ImGui::MenuItem("Pause", "F6", simulation && simulation->is_paused(), simulation != nullptr))
      simulation->set_paused(!simulation->is_paused());
    if (ImGui::MenuItem("Step", "F7", false, simulation != nullptr)) simulation->step();
    if (ImGui::MenuItem("Restart", nullptr, false, simulation != nullptr)) simulation->restart();
  }

  void preview_menu() {
    const auto add = [&]() -> Preview& {
      return previews.emplace_back(context, *document(), free_number(previews));
    };
    if (ImGui::MenuItem("New preview", nullptr, false, document() != nullptr)) add();
    if (ImGui::MenuItem("New A/B", nullptr, false, document() != nullptr)) add().split();
    ImGui::MenuItem("Worlds", nullptr, &worlds.is_open);
    if (!previews.empty()) ImGui::SeparatorText("Shown");
    for (Preview& preview : previews) {
      const std::string label = std::format("{} ###preview {}", as_label(preview.title()), preview.number());
      if (ImGui::MenuItem(label.c_str(), nullptr, !preview.is_hidden)) preview.is_hidden = !preview.is_hidden;
    }
  }

  std::vector<WorldReport> reports() {
    std::vector<WorldReport> all;
    const auto add = [&](std::vector<WorldReport> more) { std::ranges::move(more, std::back_inserter(all)); };
    for (const std::unique_ptr<Document>& tab : workspace.documents()) {
      const DocumentId id = tab->id();
      all.push_back(report_on(*tab));
      if (const Simulation* played = play_of(id))
        add(reports_on(*played, std::format("play {}", id), "Play: " + tab->title(), is_seen(id)));
      for (const Preview& preview : previews) {
        if (preview.document() != id || !preview.simulation()) continue;
        add(reports_on(*preview.simulation(), std::format("preview {}", preview.number()), preview.title(),
                       preview.was_seen()));
      }
    }
    for (const StoreWindow& store : stores) {
      if (store.is_open())
        all.push_back(report_on(store.view(), std::format("store {}", store.number()), store.name()));
    }
    return all;
  }

  Context& context;
  Workspace& workspace;
  Seconds elapsed{};
  std::map<DocumentId, Simulation> plays;
  GameControls controls;
  std::list<Preview> previews;
  std::list<StoreWindow> stores;
  StoreDialog store_dialog;
  WorldsPanel worlds;
};

Panels::Panels(Context& context, Workspace& workspace)
    : parts_{std::make_unique<Parts>(context, workspace)} {}
Panels::~Panels() = default;

void Panels::advance(double seconds) {
  Parts& parts = *parts_;
  parts.elapsed = Seconds{seconds};
  parts.forget_closed();
  for (auto& [id, simulation] : parts.plays) {
    if (simulation.player() && !parts.is_active(id)) simulation.player()->release_all();
    if (!parts.is_seen(id)) continue;
    simulation.follow();
    simulation.advance(parts.elapsed);
    if (!simulation.is_paused()) parts.context.keep_awake();
  }

  if (ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
  if (pressed(ImGuiKey_F5) || pressed(ImGuiMod_Ctrl | ImGuiKey_P)) parts.toggle_play();
  Simulation* play = parts.play();
  if (pressed(ImGuiKey_F6) && play) play->set_paused(!play->is_paused());
  if (pressed(ImGuiKey_F7, ImGuiInputFlags_Repeat) && play) play->step();
}

void Panels::menus() {
  Parts& parts = *parts_;
  parts.forget_closed();
  if (ImGui::BeginMenu("Play")) {
    parts.play_menu();
    ImGui::EndMenu();
  }
  if (ImGui::BeginMenu("Preview")) {
    parts.preview_menu();
    ImGui::EndMenu();
  }
}

void Panels::file_menu_items() {
  if (ImGui::MenuItem("Open a stored world…")) parts_->store_dialog.open(parts_->workspace.folder());
}

void Panels::toolbar() {
  Parts& parts = *parts_;
  ImGui::BeginDisabled(!parts.document());
  const bool clicked =
      parts.play() ? icon_button("##play", Icon::stop, "Back to the scene, as it was (F5)", "Stop", true)
                   : icon_button("##play", Icon::play, "Run a fork of the scene (F5)", "Play");
  if (clicked) parts.toggle_play();
  ImGui::EndDisabled();
  ImGui::SameLine();
  transport(parts.play(), true);
}

void Panels::windows() {
  Parts& parts = *parts_;
  parts.forget_closed();
  const Game& game = parts.workspace.game();
  for (Preview& preview : parts.previews) preview.draw(parts.elapsed, parts.play_of(preview.document()));
  if (std::optional<std::string> location = parts.store_dialog.draw())
    parts.stores.emplace_back(parts.context, game, std::move(*location), free_number(parts.stores));
  for (StoreWindow& store : parts.stores) store.draw(parts.elapsed, game);
  parts.worlds.draw(parts.context, parts.elapsed, [&] { return parts.reports(); });
}

void Panels::agent_section(Entity entity) {
  if (const Simulation* play = parts_->play()) {
    show_agent(play->world(), entity);
  } else if (const Document* document = parts_->document()) {
    show_agent(document->world(), entity);
  }
}

std::optional<Played> Panels::played() {
  const Simulation* play = parts_->play();
  return play ? std::optional{Played{play->world(), play->blend(), play->player_camera()}} : std::nullopt;
}

Entity Panels::in_play(Entity in_scene) const {
  const Simulation* play = parts_->play();
  return play ? play->counterpart_of(in_scene) : in_scene;
}

Entity Panels::in_scene(Entity in_play) const {
  const Simulation* play = parts_->play();
  return play ? play->original_of(in_play) : in_play;
}

void Panels::over_viewport(const PlayedViewport& viewport) {
  if (Simulation* play = parts_->play()) parts_->controls.draw(*play, viewport);
}

bool Panels::takes_keys() const {
  const LocalPlayer* player = parts_->player();
  return player && GameControls::takes_keys(*player);
}

bool Panels::takes_mouse_button(int imgui_button) const {
  const LocalPlayer* player = parts_->player();
  return player && GameControls::takes_mouse_button(*player, imgui_button);
}

}  // namespace orrery::editor
