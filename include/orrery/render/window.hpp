#pragma once

#include <chrono>
#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <string>
#include <vector>

namespace orrery {

namespace render {
struct Inside;
struct NativeWindow;
}  // namespace render

struct WindowEvent {
  enum class Kind : std::uint8_t { key, press, release, move, scroll };
  enum class Button : std::uint8_t { left, right, middle };

  Kind kind = Kind::move;
  /// For `key`: the ASCII character that was typed, or "Escape", "Enter", "Left", "Right", "Up" or "Down".
  std::string key = {};
  Button button = Button::left;
  glm::vec2 position{0.0F};  ///< Of the pointer, in pixels from the top left corner.
  float scroll = 0;          ///< Notches of the wheel, away from the user.
};

/// A window on an X11 display, or on Wayland through XWayland. Only a process's main thread may use windows,
/// and a renderer that draws in one.
class Window {
 public:
  /// Throws `Code::unavailable` where there is no display.
  Window(const std::string& title, std::uint32_t width, std::uint32_t height);

  /// What has happened since the last call. If nothing has, it waits up to `patience` for something.
  std::vector<WindowEvent> events(std::chrono::duration<double> patience = {});

  /// In pixels.
  [[nodiscard]] glm::uvec2 size() const;
  [[nodiscard]] bool minimised() const;
  /// Whether the user has asked to close it. It closes when this object and its target have both ended.
  [[nodiscard]] bool closing() const;
  void set_title(const std::string& title);

 private:
  friend class Renderer;
  friend struct render::Inside;
  std::shared_ptr<render::NativeWindow> native_;
};

}  // namespace orrery
