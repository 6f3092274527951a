#pragma once

#include <orrery/render/renderer.hpp>

#include "screen.hpp"
#include "shot.hpp"

namespace orrery::render {

/// A view, and what its picture was drawn from.
struct ViewState {
  View options;
  ShownWorld* world = nullptr;
  Renderer::Clock::time_point next_due = Renderer::Clock::time_point::min();
  std::optional<std::uint64_t> drawn_version = {};  ///< Empty if it must be drawn, whatever its rate.
  Camera drawn_camera = {};
  bool is_painted_over = false;  ///< By a view below it, in this frame.
};

/// A picture that keeps what its views last drew in it, and perhaps the window that shows it.
class Target {
 public:
  /// A view that is not hidden, and has some pixels in the picture.
  struct Placed {
    ViewId id;
    ViewState* view;
    Tile tile;
    std::vector<std::size_t> covered_by = {};  ///< Later ones in `placed()` that overlap it.
  };

  Target(Gpu& gpu, glm::uvec2 size, std::unique_ptr<Screen> screen = nullptr);

  void resize(glm::uvec2 size);
  void add(ViewId id, ViewState& view);
  void remove(ViewId id);
  /// After a view's tile or `hidden` has changed.
  void rearrange() { is_arranged_ = false; }

  /// Takes the window's size and, if the views have moved, clears the picture and has them all drawn again.
  /// False while the window is minimised.
  bool prepare();
  /// Copies as much of a view's picture as lies in this one.
  void receive(WGPUCommandEncoder encoder, WGPUTexture atlas, const Tile& from, const Tile& to);
  /// For a caller who draws in the picture itself.
  const Texture& paint() {
    is_presented_ = false;
    return picture_;
  }
  void present();
  Image read();

  [[nodiscard]] const Texture& picture() const { return picture_; }
  [[nodiscard]] glm::uvec2 size() const { return size_; }
  [[nodiscard]] bool is_window() const { return screen_ != nullptr; }
  [[nodiscard]] const std::map<ViewId, ViewState*>& views() const { return views_; }
  /// From the bottom up. Good from a `prepare` until a view is removed.
  [[nodiscard]] const std::vector<Placed>& placed() const { return placed_; }
  /// The top one there.
  [[nodiscard]] std::optional<Placed> at(glm::uvec2 pixel) const;

 private:
  /// Empty if it is hidden, or has no pixel in the picture.
  [[nodiscard]] std::optional<Tile> tile_of(const ViewState& view) const;
  void arrange();
  void clear();

  Gpu& gpu_;
  std::unique_ptr<Screen> screen_;
  glm::uvec2 size_{0};
  Texture picture_;
  std::map<ViewId, ViewState*> views_;
  std::vector<Placed> placed_;
  bool is_arranged_ = false;
  bool is_presented_ = false;
};

}  // namespace orrery::render
