#pragma once

/// All that the editor's window needs of playing, previews and stored worlds.

#include <memory>
#include <optional>

#include <glm/vec2.hpp>

#include <orrery/core/snapshot.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::editor {

class Context;
class Picture;
class Workspace;

/// What the viewport shows in place of a tab's scene while that plays.
struct Played {
  Snapshot world;
  float blend = 1;               ///< For `Renderer::update`.
  std::optional<Camera> camera;  ///< Where the game has controls and a camera. Else the tab's own will do.
};

/// The viewport of a tab that plays, in this frame.
struct PlayedViewport {
  glm::vec2 corner;  ///< In ImGui's screen coordinates.
  glm::vec2 size;
  Camera camera;  ///< The one that it is drawn through.
  bool is_hovered = false;
  Picture* picture = nullptr;  ///< To pick from.
};

/// Call all but the constructor inside an ImGui frame, and before the renderer's frame. Each call concerns
/// the active tab. Closed tabs, edits and a reloaded game are noticed without being told.
class Panels {
 public:
  Panels(Context& context, Workspace& workspace);
  ~Panels();
  Panels(const Panels&) = delete;
  Panels& operator=(const Panels&) = delete;

  /// First in each frame: takes the shortcuts of play, and runs the tab's world.
  void advance(double seconds);

  /// The menus "Play" and "Preview", inside the menu bar.
  void menus();
  /// The items for the "File" menu.
  void file_menu_items();
  /// One line of the current window, to its right edge: play, pause, step, speed and the timeline.
  void toolbar();
  /// Previews, the worlds panel and stored worlds, each in a floating window. Call it last, outside any
  /// window.
  void windows();
  /// Inside the inspector: the mailbox, goal and plan. Nothing for a non-agent. While the tab plays, the
  /// entity is the played world's.
  void agent_section(Entity entity);

  /// Nothing unless the tab plays.
  std::optional<Played> played();
  /// From the scene's ids to the played world's, and back. They differ for what was added during play, and
  /// what the rules made is null in the scene. Unless the tab plays, these change nothing.
  Entity in_play(Entity in_scene) const;
  Entity in_scene(Entity in_play) const;
  /// After the picture of a tab that plays, in its window: gives the game the keys and the pointer, and draws
  /// the controls and any error over the picture.
  void over_viewport(const PlayedViewport& viewport);
  /// Whether the game has the keys that are pressed without Ctrl, and the mouse buttons that it binds.
  bool takes_keys() const;
  bool takes_mouse_button(int imgui_button) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery::editor
