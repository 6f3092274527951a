#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <orrery/core/error.hpp>
#include <utility>

#include "native_window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// glfw3native.h would declare these with all of Xlib's macros and its own `Window`.
extern "C" void* glfwGetX11Display();                    // NOLINT(readability-identifier-naming)
extern "C" unsigned long glfwGetX11Window(GLFWwindow*);  // NOLINT(readability-identifier-naming)

namespace orrery {
namespace render {
namespace {

constexpr std::uint32_t widest_window = 16384;
constexpr std::array<std::pair<int, const char*>, 6> named_keys{{{GLFW_KEY_ESCAPE, "Escape"},
                                                                 {GLFW_KEY_ENTER, "Enter"},
                                                                 {GLFW_KEY_LEFT, "Left"},
                                                                 {GLFW_KEY_RIGHT, "Right"},
                                                                 {GLFW_KEY_UP, "Up"},
                                                                 {GLFW_KEY_DOWN, "Down"}}};

int open_windows = 0;

std::string glfw_reason() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason != nullptr ? reason : "no reason given";
}

NativeWindow& owner(GLFWwindow* window) {
  return *static_cast<NativeWindow*>(glfwGetWindowUserPointer(window));
}

void report(GLFWwindow* window, WindowEvent event) {
  NativeWindow& own = owner(window);
  if (event.kind == WindowEvent::Kind::move) own.pointer = event.position;
  event.position = own.pointer;
  own.events.push_back(std::move(event));
}

void listen(GLFWwindow* handle) {
  using Kind = WindowEvent::Kind;
  glfwSetWindowRefreshCallback(handle, [](GLFWwindow* window) { owner(window).is_damaged = true; });
  glfwSetCharCallback(handle, [](GLFWwindow* window, unsigned character) {
    if (character < 0x80)
      report(window, {.kind = Kind::key, .key = std::string(1, static_cast<char>(character))});
  });
  glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int, int action, int) {
    const auto* named = std::ranges::find(named_keys, key, &std::pair<int, const char*>::first);
    if (action != GLFW_RELEASE && named != named_keys.end())
      report(window, {.kind = Kind::key, .key = named->second});
  });
  glfwSetMouseButtonCallback(handle, [](GLFWwindow* window, int button, int action, int) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    report(window, {.kind = action == GLFW_PRESS ? Kind::press : Kind::release,
                    .button = static_cast<WindowEvent::Button>(button)});
  });
  glfwSetCursorPosCallback(handle, [](GLFWwindow* window, double x, double y) {
    report(window, {.kind = Kind::move, .position = {x, y}});
  });
  glfwSetScrollCallback(handle, [](GLFWwindow* window, double, double notches) {
    report(window, {.kind = Kind::scroll, .scroll = static_cast<float>(notches)});
  });
}

}  // namespace

NativeWindow::NativeWindow(const std::string& title, std::uint32_t width, std::uint32_t height) {
  if (std::min(width, height) == 0 || std::max(width, height) > widest_window) {
    throw Error{Code::invalid_argument, std::format("a window's sides are from 1 to {} pixels, not {} by {}",
                                                    widest_window, width, height)};
  }
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() != GLFW_TRUE)
    throw Error{Code::unavailable, "there is no display to open a window on (" + glfw_reason() + ")"};
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  handle =
      glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), title.c_str(), nullptr, nullptr);
  if (handle == nullptr) {
    const std::string reason = glfw_reason();
    if (open_windows == 0) glfwTerminate();
    throw Error{Code::unavailable, "cannot open a window (" + reason + ")"};
  }
  ++open_windows;
  glfwSetWindowUserPointer(handle, this);
  listen(handle);
}

NativeWindow::~NativeWindow() {
  glfwDestroyWindow(handle);
  if (--open_windows == 0) glfwTerminate();
}

glm::uvec2 NativeWindow::size() const {
  glm::ivec2 pixels{0};
  glfwGetFramebufferSize(handle, &pixels.x, &pixels.y);
  return pixels;
}

bool NativeWindow::minimised() const { return glfwGetWindowAttrib(handle, GLFW_ICONIFIED) != 0; }
void* NativeWindow::x11_display() const { return glfwGetX11Display(); }
std::uint64_t NativeWindow::x11_window() const { return glfwGetX11Window(handle); }

}  // namespace render

Window::Window(const std::string& title, std::uint32_t width, std::uint32_t height)
    : native_{std::make_shared<render::NativeWindow>(title, width, height)} {}

std::vector<WindowEvent> Window::events(std::chrono::duration<double> patience) {
  if (patience.count() > 0 && native_->events.empty()) {
    glfwWaitEventsTimeout(std::min(patience.count(), 3600.0));
  } else {
    glfwPollEvents();
  }
  return std::exchange(native_->events, {});
}

glm::uvec2 Window::size() const { return native_->size(); }
bool Window::minimised() const { return native_->minimised(); }
bool Window::closing() const { return glfwWindowShouldClose(native_->handle) != 0; }
void Window::set_title(const std::string& title) { glfwSetWindowTitle(native_->handle, title.c_str()); }

}  // namespace orrery
