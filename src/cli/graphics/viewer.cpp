#include "cli/graphics/viewer.hpp"

#include <filesystem>
#include <format>

#include <orrery/render/png.hpp>

namespace orrery::cli {
namespace {

using Seconds = std::chrono::duration<double>;

/// For a display that does not pace frames by itself.
constexpr Seconds shortest_frame{1.0 / 144};
/// Between looks at the signals and the store.
constexpr Seconds longest_wait{0.1};
constexpr float pixels_of_a_click = 3;

}  // namespace

Viewer::Viewer(Window& window, Renderer& renderer, const Host& host, bool frames_worlds, Playback playback,
               const Console& console)
    : window_(window),
      renderer_(renderer),
      console_(console),
      target_(renderer.add_window(window)),
      gallery_(renderer, target_, host, frames_worlds),
      playback_(playback) {}

Seconds Viewer::patience() const {
  if (shown_title_.empty()) return {};
  if (renderer_.stats().views > 0) return shortest_frame - (Playback::Clock::now() - frame_start_);
  return std::min(playback_.until_next_tick(), longest_wait);
}

bool Viewer::turn(FunctionRef<void()> tick) {
  const std::vector<WindowEvent> events = window_.events(patience());
  frame_start_ = Playback::Clock::now();
  for (const WindowEvent& event : events) {
    if (event.kind == WindowEvent::Kind::key) {
      on_key(event.key);
    } else {
      on_pointer(event);
    }
  }
  playback_.advance(tick);
  if (!window_.minimised()) gallery_.update(window_.size(), orbit_, playback_.blend());
  renderer_.frame();
  if (std::exchange(wants_screenshot_, false)) save_screenshot();

  const std::string state = playback_.description();
  const std::string title = "Orrery: " + gallery_.description() + (state.empty() ? "" : ", " + state);
  if (title != shown_title_) window_.set_title(shown_title_ = title);
  return !quits_ && !window_.closing();
}

void Viewer::on_pointer(const WindowEvent& event) {
  using Kind = WindowEvent::Kind;
  if (event.kind == Kind::scroll) return orbit_.zoom(event.scroll);
  if (event.kind == Kind::press) drag_ = Drag{event.button, event.position, event.position};
  if (!drag_) return;
  const bool is_left = drag_->button == WindowEvent::Button::left;
  if (event.kind == Kind::release) {
    const bool is_click = is_left && !drag_->has_moved;
    const auto name = is_click ? gallery_.click(glm::max(drag_->start, 0.0F)) : std::nullopt;
    if (name) console_.say(*name);
    drag_.reset();
    return;
  }
  drag_->has_moved |= glm::distance(event.position, drag_->start) > pixels_of_a_click;
  if (!drag_->has_moved) return;
  const glm::vec2 way =
      (event.position - std::exchange(drag_->last, event.position)) / gallery_.view_height();
  if (is_left) {
    orbit_.turn(way);
  } else {
    orbit_.pan(way);
  }
}

void Viewer::on_key(const std::string& key) {
  if (key == " ") playback_.toggle_pause();
  if (key == ".") playback_.step();
  if (key == "+" || key == "=") playback_.double_speed();
  if (key == "-") playback_.halve_speed();
  if (key == "Left" || key == "Right") gallery_.turn(key == "Left" ? -1 : 1);
  if (key == "Escape") gallery_.show_grid();
  if (key == "g" || key == "G") gallery_.toggle_grid();
  if (key == "r" || key == "R") orbit_ = {};
  if (key == "s" || key == "S") wants_screenshot_ = true;
  if (key == "q" || key == "Q") quits_ = true;
}

void Viewer::save_screenshot() try {
  std::string name;
  std::error_code ignored;  // Writing says what is wrong.
  for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number)
    name = std::format("screenshot-{}.png", number);
  write_png(renderer_.read(target_), name);
  console_.say("Saved " + name);
} catch (const Error& error) {
  console_.warn(error.what());
}

}  // namespace orrery::cli
