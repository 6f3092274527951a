#pragma once

#include <orrery/render/window.hpp>

struct GLFWwindow;

namespace orrery::render {

/// A GLFW window. GLFW itself runs for as long as there is one.
struct NativeWindow {
  NativeWindow(const std::string& title, std::uint32_t width, std::uint32_t height);
  ~NativeWindow();
  NativeWindow(const NativeWindow&) = delete;
  NativeWindow& operator=(const NativeWindow&) = delete;

  [[nodiscard]] glm::uvec2 size() const;
  [[nodiscard]] bool minimised() const;
  [[nodiscard]] void* x11_display() const;
  [[nodiscard]] std::uint64_t x11_window() const;

  GLFWwindow* handle = nullptr;
  std::vector<WindowEvent> events;
  glm::vec2 pointer{0.0F};
  bool is_damaged = false;  ///< The system has lost its picture.
  bool has_target = false;
};

}  // namespace orrery::render
