#pragma once

#include <memory>
#include <string>

#include <glm/vec2.hpp>

#include <orrery/scene/image.hpp>

#include "editor/model/workspace.hpp"

namespace orrery {
class Window;
}

namespace orrery::editor {

class Context;
class Panels;
struct Layout;

/// The whole editor but its events, which go to its ImGui context. Making one makes that the current context.
class Editor {
 public:
  /// Draws in a window, which must outlive it.
  Editor(WorkspaceOptions options, const Window& window);
  /// Draws in an image of this size.
  Editor(WorkspaceOptions options, glm::uvec2 size);
  /// Keeps the layout, and what is unsaved, for the next start.
  ~Editor();
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  /// Takes the events that wait, and draws what has changed. False if the next frame can wait for an event,
  /// or for a quarter of a second. `display_scale` is 1 at 96 dots an inch.
  bool frame(double seconds, float display_scale = 1);
  void make_current();

  /// Asks about unsaved work first.
  void quit();
  [[nodiscard]] bool has_quit() const;
  /// For the window.
  [[nodiscard]] std::string title() const;
  /// Of the last frame.
  Image screenshot();

  Workspace& workspace();
  Context& context();
  Panels& panels();
  Layout& layout();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery::editor
