#include "editor/panels/own_window.hpp"

#include <algorithm>
#include <utility>

namespace orrery::editor {

OwnWindow::OwnWindow(Renderer& renderer, const std::string& title, std::size_t worlds)
    : renderer_{renderer},
      window_{title, 640 * static_cast<std::uint32_t>(worlds), 480},
      target_{renderer.add_window(window_)},
      title_{title} {}

OwnWindow::~OwnWindow() {
  renderer_.remove(target_);
  for (const Shown& shown : shown_) renderer_.remove(shown.world);
}

OwnWindow::Input OwnWindow::take_input(Camera& camera) {
  using Kind = WindowEvent::Kind;
  Input input;
  for (const WindowEvent& event : window_.events()) {
    if (event.kind == Kind::key) input.keys.push_back(event.key);
    if (event.kind == Kind::press) drag_ = event;
    if (event.kind == Kind::release) drag_.reset();
    if (event.kind != Kind::scroll && !(event.kind == Kind::move && drag_)) continue;
    const auto height = static_cast<float>(std::max(window_.size().y, 1U));
    const glm::vec2 none{0};
    const glm::vec2 way =
        drag_ ? (event.position - std::exchange(drag_->position, event.position)) / height : none;
    const bool pans = drag_ && drag_->button == WindowEvent::Button::middle;
    move_camera(camera, pans ? none : way, pans ? way : none, event.scroll);
    input.has_moved_camera = true;
  }
  return input;
}

void OwnWindow::show(const std::string& title, std::span<const Snapshot> worlds,
                     const std::optional<Camera>& camera, const PictureOptions& options) {
  if (title != title_) window_.set_title(title_ = title);
  for (; shown_.size() > worlds.size(); shown_.pop_back()) renderer_.remove(shown_.back().world);
  while (shown_.size() < worlds.size()) {
    const WorldId world = renderer_.add_world({}, "the preview");
    shown_.push_back({world, renderer_.add_view({.world = world, .target = target_})});
  }

  const auto count = static_cast<std::uint32_t>(worlds.size());
  const std::uint32_t gap = count > 1 ? 2 : 0;
  const glm::uvec2 size = glm::max(window_.size(), glm::uvec2{(gap + 1) * count, 1});
  const std::uint32_t step = (size.x + gap) / count;
  for (std::uint32_t at = 0; at < count; ++at) {
    renderer_.update(shown_[at].world, worlds[at], options.blend);
    renderer_.set_view(shown_[at].view, {.world = shown_[at].world,
                                         .target = target_,
                                         .tile = Tile{at * step, 0, step - gap, size.y},
                                         .camera = camera,
                                         .rate = options.rate,
                                         .shadows = options.shadows});
  }
}

}  // namespace orrery::editor
