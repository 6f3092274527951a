#include "editor/panels/store_window.hpp"

#include <format>

#include "editor/panels/floating.hpp"
#include "editor/panels/transport.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr Seconds look_every{0.5};

}  // namespace

StoreWindow::StoreWindow(Context& context, const Game& game, std::string location, int number)
    : context_{context}, number_{number}, reader_{std::move(location), game}, picture_{context} {}

void StoreWindow::draw(Seconds elapsed, const Game& game) {
  view_ = reader_.view();
  if (!is_open_) return;
  if (begin_floating(name() + " (read-only)", std::format("store {}", number_), is_open_,
                     {.size = {54, 31}, .number = number_})) {
    if (view_.is_busy || motion_ == Motion::plays) context_.keep_awake();
    move_on(elapsed, game);
    toolbar(game);
    if (!view_.error.empty()) paragraph(view_.error, colours::error);
    if (view_.state) {
      body();
    } else if (view_.error.empty()) {
      paragraph("Reading…");
    }
  }
  ImGui::End();
}

void StoreWindow::move_on(Seconds elapsed, const Game& game) {
  if (view_.is_busy && motion_ != Motion::plays) return;
  // A server that refuses a password is not asked again and again.
  if (!view_.error.empty() && motion_ == Motion::follows && since_look_ < look_every) motion_ = Motion::still;
  if (motion_ == Motion::follows) {
    place_ = static_cast<double>(place_of(view_.epochs, view_.when));
    since_look_ += elapsed;
    if (since_look_ < look_every) return;
    since_look_ = {};
    reader_.ask(view_.world, {}, game);
  } else if (motion_ == Motion::plays && view_.state && !view_.epochs.empty()) {
    const auto last = static_cast<double>(count_places(view_.epochs) - 1);
    place_ = std::min(place_ + elapsed.count() * view_.state->tick_rate(), last);
    if (place_ == last) motion_ = Motion::still;
    reader_.ask(view_.world, when_at(view_.epochs, static_cast<std::uint64_t>(place_)), game);
  }
}

void StoreWindow::go_to(std::uint64_t place, const Game& game) {
  const auto wanted = static_cast<double>(std::min(place, count_places(view_.epochs) - 1));
  const bool was_still = std::exchange(motion_, Motion::still) == Motion::still;
  if (std::exchange(place_, wanted) == wanted && was_still) return;
  reader_.ask(view_.world, when_at(view_.epochs, place), game);
  context_.keep_awake();
}

void StoreWindow::toolbar(const Game& game) {
  ImGui::SetNextItemWidth(em(8));
  if (ImGui::BeginCombo("##world", as_label(view_.world).c_str())) {
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(view_.worlds.size())); clipper.Step();) {
      for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
        const std::string& world = view_.worlds[static_cast<std::size_t>(row)];
        ImGui::PushID(row);
        if (selectable(world, world == view_.world)) {
          reader_.ask(world, {}, game);
          motion_ = Motion::follows;
          inspector_.entity = {};
        }
        ImGui::PopID();
      }
    }
    ImGui::EndCombo();
  } else {
    tooltip("The world");
  }
  ImGui::SameLine();
  if (toggle_button("Newest", motion_ == Motion::follows,
                    "Show the last state, and follow what is being stored")) {
    motion_ = motion_ == Motion::follows ? Motion::still : Motion::follows;
    since_look_ = look_every;
  }
  ImGui::SameLine();
  if (view_.epochs.empty()) return ImGui::NewLine();
  history(game);
}

void StoreWindow::history(const Game& game) {
  const std::uint64_t last = count_places(view_.epochs) - 1;
  const std::uint64_t place = std::min(static_cast<std::uint64_t>(place_), last);
  const bool plays = motion_ == Motion::plays;
  if (icon_button("##back", Icon::step_back, "One tick back")) go_to(place > 0 ? place - 1 : 0, game);
  ImGui::SameLine(0, em(0.2F));
  if (icon_button("##pause", plays ? Icon::pause : Icon::play, plays ? "Pause" : "Play the history")) {
    if (!plays && place == last) place_ = 0;
    motion_ = plays ? Motion::still : Motion::plays;
  }
  ImGui::SameLine(0, em(0.2F));
  if (icon_button("##step", Icon::step, "One tick on")) go_to(place + 1, game);
  ImGui::SameLine();

  const When when = when_at(view_.epochs, place);
  std::string caption = "Tick " + count_in_words(*when.tick);
  std::vector<std::uint64_t> edges;
  std::uint64_t edge = 0;
  for (const Epoch& epoch : view_.epochs) {
    if (edge > 0) edges.push_back(edge);
    edge += count_places({&epoch, 1});
    if (epoch.number == when.epoch && view_.epochs.size() > 1)
      caption += std::format("  ·  epoch {} ({})", epoch.number, to_string(epoch.cause));
  }
  if (const auto wanted = scrubber(place, 0, last, caption, edges)) go_to(*wanted, game);
}

void StoreWindow::body() {
  const Snapshot& world = *view_.state;
  if (!camera_ && world.size() > 0) camera_ = camera_for(world);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  picture_.show(world, camera_, {.size = {room.x - std::min(em(19), room.x / 2), 0}});
  if (camera_) steer(*camera_);
  if (const std::optional<Entity> clicked = clicked_in(picture_)) inspector_.entity = *clicked;
  ImGui::SameLine();
  if (ImGui::BeginChild("values")) {
    text(
        std::format("Tick {}, {}", count_in_words(world.tick()), counted(world.size(), "entity", "entities")),
        colours::dim);
    inspector_.draw(context_, world, true);
  }
  ImGui::EndChild();
}

}  // namespace orrery::editor
