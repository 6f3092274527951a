#pragma once

#include <orrery/render/window.hpp>

#include "cli/console.hpp"
#include "cli/graphics/gallery.hpp"
#include "cli/playback.hpp"

namespace orrery::cli {

/// The window of `view`: what each key and drag does.
class Viewer {
 public:
  static constexpr std::string_view help =
      "Drag: orbit   Right-drag: pan   Wheel: zoom   R: reset the camera\n"
      "Click: one world, then an entity's name   G, Escape: the grid   Left, Right: other worlds\n"
      "Space: pause   .: step   +, -: speed   S: screenshot   Q: quit";

  Viewer(Window& window, Renderer& renderer, const Host& host, bool frames_worlds, Playback playback,
         const Console& console);

  /// Waits for the user or the next frame, calls `tick` as often as is due, and draws. False once the user
  /// has quit.
  bool turn(FunctionRef<void()> tick);
  void note_reload(const Game& game) { playback_.set_tick_rate(game.tick_rate()); }

 private:
  struct Drag {
    WindowEvent::Button button;
    glm::vec2 start;
    glm::vec2 last;
    bool has_moved = false;
  };

  void on_pointer(const WindowEvent& event);
  void on_key(const std::string& key);

  void save_screenshot();
  std::chrono::duration<double> patience() const;

  Window& window_;
  Renderer& renderer_;
  const Console& console_;
  TargetId target_;
  Gallery gallery_;
  Playback playback_;
  Orbit orbit_;
  std::optional<Drag> drag_;
  std::string shown_title_;

  Playback::Clock::time_point frame_start_;
  bool wants_screenshot_ = false;
  bool quits_ = false;
};

}  // namespace orrery::cli
