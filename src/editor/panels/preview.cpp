#include "editor/panels/preview.hpp"

#include <format>

#include "editor/panels/floating.hpp"
#include "editor/panels/overlay.hpp"
#include "editor/panels/plot.hpp"
#include "editor/panels/transport.hpp"
#include "editor/ui/widgets.hpp"
#include "scene/framing.hpp"

namespace orrery::editor {
namespace {

constexpr SimulationOptions preview_options{.limits = {.bytes = std::size_t{64} << 20U}};
constexpr std::array offered_rates{0, 30, 10, 1};

}  // namespace

Preview::Preview(Context& context, const Document& document, int number)
    : context_{context},
      document_{document},
      document_id_{document.id()},
      number_{number},
      pictures_{Picture{context}, Picture{context}} {}

std::string Preview::title() const { return std::format("Preview {}: {}", number_, document_.title()); }

void Preview::split() {
  if (!simulation_) simulation_.emplace(document_, preview_options);
  simulation_->split();
  inspected_side_ = 1;
  shows_values_ = needs_room_ = true;
}

const Snapshot& Preview::world(std::size_t side) const {
  if (simulation_) return simulation_->world(side);
  return play_ ? play_->world() : document_.world();
}

/// Nothing where it follows the world's own.
std::optional<Camera> Preview::fixed_camera() {
  if (camera_ || scene::has_camera(world(0))) return camera_;
  if (!framing_ && world(0).size() > 0) framing_ = camera_for(world(0));
  return framing_;
}

PictureOptions Preview::picture_options() const {
  const Simulation* running = simulation_ ? &*simulation_ : play_;
  return {.resolution = quality_ == Quality::low ? 0.5F : 1,
          .rate = rate_,
          .shadows = quality_ == Quality::high,
          .blend = running ? running->blend() : 1};
}

void Preview::draw(Seconds elapsed, const Simulation* play) {
  play_ = play;
  was_seen_ = false;
  if (is_hidden) return own_window_.reset();
  if (own_window_) take_own_input();
  const bool shows_panel =
      begin_floating(title(), std::format("preview {}", number_), is_open_,
                     {.size = {27, 20}, .place = {0.6F, 0.85F}, .number = number_, .has_menus = true});
  was_seen_ = own_window_ ? !own_window_->is_minimised() : shows_panel;
  if (was_seen_ && simulation_) {
    simulation_->follow();
    simulation_->advance(elapsed);
    if (!simulation_->is_paused()) context_.keep_awake();
  }
  if (shows_panel) {
    menus();
    if (std::exchange(needs_room_, false)) grow_window({sides() > 1 ? 62 : 46, sides() > 1 ? 34 : 24});
    toolbar();
    body();
  }
  ImGui::End();
  if (own_window_ && was_seen_) draw_in_own_window();
}

void Preview::take_own_input() {
  Camera camera = fixed_camera().value_or(scene::has_camera(world(0)) ? camera_for(world(0)) : Camera{});
  const OwnWindow::Input input = own_window_->take_input(camera);
  if (input.has_moved_camera) camera_ = camera;
  for (const std::string& key : input.keys) {
    if (key == " " && simulation_) simulation_->set_paused(!simulation_->is_paused());
    if (key == "." && simulation_) simulation_->step();
  }
  if (own_window_->is_closing()) own_window_.reset();
}

void Preview::draw_in_own_window() {
  std::vector<Snapshot> worlds;
  worlds.reserve(sides());
  for (std::size_t side = 0; side < sides(); ++side) worlds.push_back(world(side));
  context_.attempt([&] { own_window_->show(title(), worlds, fixed_camera(), picture_options()); });
}

void Preview::menus() {
  if (!ImGui::BeginMenuBar()) return;
  if (ImGui::BeginMenu("View")) {
    view_menu();
    ImGui::EndMenu();
  }
  ImGui::BeginDisabled(document_.status() != Document::Status::ready);
  if (ImGui::BeginMenu("A/B")) {
    if (ImGui::MenuItem("Fork into A and B", nullptr, false, sides() == 1)) split();
    if (ImGui::MenuItem("Keep only A", nullptr, false, sides() > 1)) simulation_->keep_only(0);
    if (ImGui::MenuItem("Keep only B", nullptr, false, sides() > 1)) simulation_->keep_only(1);
    ImGui::EndMenu();
  }
  ImGui::EndDisabled();
  ImGui::EndMenuBar();
}

void Preview::view_menu() {
  if (ImGui::MenuItem("Values", nullptr, &shows_values_)) needs_room_ = shows_values_;
  if (ImGui::MenuItem("In a window of its own", nullptr, own_window_ != nullptr)) {
    if (own_window_) {
      own_window_.reset();
    } else {
      context_.attempt(
          [&] { own_window_ = std::make_unique<OwnWindow>(context_.renderer, title(), sides()); });
    }
  }
  ImGui::SeparatorText("Camera");
  if (ImGui::MenuItem("The world's own", nullptr, !camera_)) camera_ = framing_ = std::nullopt;
  if (ImGui::MenuItem("Copy the viewport's", nullptr, false, document_.camera.has_value()))
    camera_ = document_.camera;
  ImGui::SeparatorText("Quality");
  if (ImGui::MenuItem("High", nullptr, quality_ == Quality::high)) quality_ = Quality::high;
  if (ImGui::MenuItem("Medium", "no shadows", quality_ == Quality::medium)) quality_ = Quality::medium;
  if (ImGui::MenuItem("Low", "half the resolution", quality_ == Quality::low)) quality_ = Quality::low;
  ImGui::SeparatorText("Rate");
  for (const int rate : offered_rates) {
    const std::string label = rate == 0 ? "Every frame" : std::format("{} a second", rate);
    if (ImGui::MenuItem(label.c_str(), nullptr, rate_ == rate)) rate_ = rate;
  }
}

void Preview::toolbar() {
  ImGui::BeginDisabled(document_.status() != Document::Status::ready);
  if (!simulation_) {
    if (icon_button("##run", Icon::play, "Run a fork of the scene in this preview", "Run"))
      simulation_.emplace(document_, preview_options);
  } else if (icon_button("##run", Icon::stop, "End the fork, and show the tab again", "Stop", true)) {
    simulation_.reset();
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  transport(simulation_ ? &*simulation_ : nullptr);
}

void Preview::body() {
  const float values_width = std::min(em(19), ImGui::GetContentRegionAvail().x / 2);
  if (ImGui::BeginChild("pictures", {shows_values_ ? -values_width : 0, 0})) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (!own_window_) {
      // The plots get the room of a game that draws nothing.
      const bool draws = world(0).count(world(0).game().query<With<Drawn>>()) > 0;
      const float above_plots = draws ? std::min(room.y * 0.64F, room.x * 0.45F) : em(7);
      pictures(sides() > 1 ? above_plots : room.y);
    } else if (simulation_ && !simulation_->error().empty()) {
      paragraph(simulation_->error(), colours::error);
    } else {
      paragraph("It is shown in a window of its own. Close that to bring it back.");
    }
    if (sides() > 1) {
      if (const auto tick = plot_measures(simulation_->measure_log(), world(0).tick()))
        simulation_->seek(*tick);
    }
  }
  ImGui::EndChild();
  if (!shows_values_) return;
  ImGui::SameLine();
  if (ImGui::BeginChild("values")) values();
  ImGui::EndChild();
}

void Preview::pictures(float height) {
  const auto count = static_cast<float>(sides());
  PictureOptions options = picture_options();
  options.size = {(ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count,
                  height};
  const std::optional<Camera> camera = fixed_camera();
  for (std::size_t side = 0; side < sides(); ++side) {
    if (side > 0) ImGui::SameLine();
    Picture& picture = pictures_.at(side);
    picture.show(world(side), camera, options);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
      Camera moved = camera ? *camera : scene::has_camera(world(side)) ? camera_for(world(side)) : Camera{};
      if (steer(moved)) camera_ = moved;
    }
    if (const std::optional<Entity> clicked = shows_values_ ? clicked_in(picture) : std::nullopt) {
      inspector_.entity = *clicked;
      inspected_side_ = side;
    }
    if (!simulation_) continue;
    Overlay captions{picture.corner(), picture.size(), Overlay::Corner::top_left};
    if (sides() > 1) captions.add(side_name(side), side_colours.at(side));
    for (const SideChange& change : simulation_->timeline().now().sides[side].changes)
      captions.add(change.subject + " = " + change.value, side_colours.at(side));
  }
  if (!simulation_) return;
  const Picture& last = pictures_.at(sides() - 1);
  Overlay troubles{pictures_[0].corner(), last.corner() + last.size() - pictures_[0].corner(),
                   Overlay::Corner::bottom_left};
  add_troubles(troubles, *simulation_);
}

void Preview::values() {
  inspected_side_ = std::min(inspected_side_, sides() - 1);
  if (!simulation_) paragraph("Run this preview to change its values.");
  if (sides() > 1) {
    ImGui::AlignTextToFramePadding();
    text("Change", colours::dim);
    for (std::size_t side = 0; side < sides(); ++side) {
      ImGui::SameLine();
      ImGui::PushStyleColor(ImGuiCol_CheckMark, side_colours.at(side));
      if (ImGui::RadioButton(("side " + side_name(side)).c_str(), inspected_side_ == side))
        inspected_side_ = side;
      ImGui::PopStyleColor();
    }
  }
  if (const auto change = inspector_.draw(context_, world(inspected_side_), !simulation_))
    context_.attempt(
        [&] { simulation_->set(inspected_side_, change->entity, change->value, change->field); });
}

}  // namespace orrery::editor
