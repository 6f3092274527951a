#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/render/window.hpp>

#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// Worlds side by side in a window of the desktop's, which may be on another display.
class OwnWindow {
 public:
  /// Throws `Code::unavailable` where there is no display.
  OwnWindow(Renderer& renderer, const std::string& title, std::size_t worlds);
  ~OwnWindow();
  OwnWindow(const OwnWindow&) = delete;
  OwnWindow& operator=(const OwnWindow&) = delete;

  bool is_closing() const { return window_.closing(); }
  bool is_minimised() const { return window_.minimised(); }

  struct Input {
    bool has_moved_camera = false;
    std::vector<std::string> keys = {};  ///< As in `WindowEvent`.
  };
  /// What the user has done since the last call. The mouse moves `camera`.
  Input take_input(Camera& camera);

  /// They stay until the next call. It draws at the window's own resolution.
  void show(const std::string& title, std::span<const Snapshot> worlds, const std::optional<Camera>& camera,
            const PictureOptions& options);

 private:
  struct Shown {
    WorldId world;
    ViewId view;
  };

  Renderer& renderer_;
  Window window_;
  TargetId target_;
  std::string title_;
  std::vector<Shown> shown_;
  std::optional<WindowEvent> drag_;  ///< Its button, and where it has come to.
};

}  // namespace orrery::editor
