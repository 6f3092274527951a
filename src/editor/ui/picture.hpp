#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "editor/ui/context.hpp"

namespace orrery::editor {

struct PictureOptions {
  glm::vec2 size{0.0F};  ///< In pixels. A side of 0 takes the rest of the panel.
  float resolution = 1;  ///< Drawn pixels for each one on the screen, along a side.
  double rate = 0;       ///< As `View::rate`.
  bool shadows = true;
  float blend = 1;  ///< As for `Renderer::update`.
};

/// A world, drawn by the renderer and shown in a panel. In a frame with no `show` it costs nothing, and holds
/// no image.
class Picture {
 public:
  explicit Picture(Context& context) : context_{context} {}
  ~Picture();
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  /// Adds an ImGui item that takes every mouse button, so `steer` and `ImGui::IsItemHovered` may follow. With
  /// no camera it uses the world's own. At most once in a frame.
  void show(const Snapshot& world, const std::optional<Camera>& camera, const PictureOptions& options = {});

  /// Of the last `show`, on the screen.
  [[nodiscard]] glm::vec2 corner() const { return corner_; }
  [[nodiscard]] glm::vec2 size() const { return size_; }
  /// What was last drawn at a point of the screen. Null for the sky.
  Entity pick(glm::vec2 point);

 private:
  friend class Context;
  /// False if it was not shown, and has given up its target.
  bool end_frame();

  Context& context_;
  std::optional<WorldId> world_;
  std::optional<TargetId> target_;
  ViewId view_{};
  glm::vec2 corner_{0.0F};
  glm::vec2 size_{1.0F};
  glm::uvec2 pixels_{1};
  bool is_shown_ = false;
};

/// Moves a camera by what the mouse does on the last ImGui item: the right button orbits, the middle one
/// pans, as does the right one with Shift, and the wheel zooms. Where `left_too`, the left button is as the
/// right. True if it moved.
bool steer(Camera& camera, bool left_too = true);
/// `turn` and `pan` are drags, in heights of the picture, to the right and down.
void move_camera(Camera& camera, glm::vec2 turn, glm::vec2 pan, float notches);

/// An `ImTextureID` with this bit is a renderer's `TargetId`.
inline constexpr std::uint64_t target_texture_bit = std::uint64_t{1} << 63U;

}  // namespace orrery::editor
