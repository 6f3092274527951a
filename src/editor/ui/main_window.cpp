#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <format>

#include <orrery/editor/editor.hpp>

#include "editor/ui/editor.hpp"
#include "editor/ui/layout.hpp"
#include "render/inside.hpp"
#include "render/native_window.hpp"

namespace orrery {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// For a display that does not pace frames by itself, and for frames that draw nothing.
constexpr Seconds shortest_frame{1.0 / 120};
constexpr Seconds longest_sleep{0.25};

/// Gives a window's events to the current ImGui context, for as long as it lives.
struct EventLink {
  explicit EventLink(GLFWwindow* window) { ImGui_ImplGlfw_InitForOther(window, true); }
  ~EventLink() { ImGui_ImplGlfw_Shutdown(); }
  EventLink(const EventLink&) = delete;
  EventLink& operator=(const EventLink&) = delete;
};

float scale_of(GLFWwindow* window) {
  float scale = 1;
  glfwGetWindowContentScale(window, &scale, nullptr);
  return scale > 0 ? scale : 1;
}

std::size_t keep_unsaved_work(editor::Workspace& workspace) {
  std::size_t unsaved = 0;
  for (const auto& document : workspace.documents()) {
    document->end_gesture();
    unsaved += document->unsaved() ? 1 : 0;
  }
  workspace.update();
  workspace.flush_recovery();
  if (const std::string error = workspace.recovery_error(); unsaved > 0 && !error.empty())
    throw Error{Code::io, "the unsaved work could not be kept: " + error};
  return unsaved;
}

std::size_t run(editor::WorkspaceOptions workspace, const EditorOptions& options) {
  workspace.first.insert(workspace.first.end(), options.files.begin(), options.files.end());
  const glm::uvec2 size = options.size.value_or(editor::Layout::load(workspace.state_folder).window);
  Window window{"Orrery", size.x, size.y};
  GLFWwindow* handle = render::Inside::native(window).handle;
  editor::Editor editor{std::move(workspace), window};
  const EventLink link{handle};

  std::string title;
  bool is_busy = true;
  Clock::time_point last_frame = Clock::now();
  while (!editor.has_quit() && !(options.must_stop && options.must_stop())) {
    window.events(is_busy ? shortest_frame - Seconds{Clock::now() - last_frame} : longest_sleep);
    if (window.closing()) {
      glfwSetWindowShouldClose(handle, GLFW_FALSE);
      if (window.minimised()) glfwRestoreWindow(handle);
      editor.quit();
    }
    ImGui_ImplGlfw_NewFrame();
    const float scale = scale_of(handle);
    const Clock::time_point now = Clock::now();
    is_busy = editor.frame(Seconds{now - std::exchange(last_frame, now)}.count(), scale);
    if (!window.minimised()) editor.layout().window = glm::vec2{window.size()} / scale + 0.5F;
    if (const std::string next = editor.title(); next != title) window.set_title(title = next);
  }
  return keep_unsaved_work(editor.workspace());
}

}  // namespace

std::size_t edit(const std::filesystem::path& game, const EditorOptions& options) {
  return run(editor::WorkspaceOptions::of(game), options);
}

std::size_t edit(const Game& game, const std::string& name, const EditorOptions& options,
                 std::function<Game()> make) {
  return run({.game = game, .make = std::move(make), .name = name}, options);
}

}  // namespace orrery
