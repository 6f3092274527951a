#pragma once

#include <optional>

#include "editor/model/library.hpp"
#include "editor/panels/panels.hpp"
#include "editor/ui/extent.hpp"
#include "editor/ui/grid.hpp"
#include "editor/ui/handles.hpp"
#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// The payload of a drag from the library: a `const LibraryItem*`.
inline constexpr const char* item_payload = "library item";

/// Gives the document its first camera, if it has none that works: the scene's own, or one that shows all of
/// it.
Camera& camera_of(Document& document);

/// The picture of the active tab, with its tools. One serves all tabs, so a hidden tab holds nothing.
class Viewport {
 public:
  Viewport(Context& context, Panels& panels, Layout& layout)
      : context_{context}, panels_{panels}, layout_{layout}, picture_{context} {}

  void toolbar(Document& document);
  void draw(Document& document, const std::optional<Played>& played, glm::vec2 size);

  /// The selection, or the whole scene.
  void frame(Document& document);
  /// A command that puts it on the ground, where the camera looks.
  void place_in_view(Document& document, const LibraryItem& item);
  /// In the played world: the selection, or what was clicked there if the scene does not have it.
  [[nodiscard]] std::vector<Entity> played_selection(const Document& document) const;

  Handles handles;

 private:
  void snap_settings();
  void show_scene(Document& document, glm::vec2 size);
  void show_played(Document& document, const Played& played, glm::vec2 size);
  /// The left button went down and up on the picture, in one place.
  [[nodiscard]] static bool is_clicked();
  Entity pick(glm::vec2 point);
  void select_clicked(Document& document, Entity entity);
  void accept_drop(Document& document, const Lens& lens);
  void place_on(Document& document, const LibraryItem& item, glm::vec3 ground);
  void show_if_out_of_scale(Document& document, const LibraryItem& item, glm::vec3 size);

  Context& context_;
  Panels& panels_;
  Layout& layout_;
  Picture picture_;
  Grid grid_;
  DocumentId shown_ = 0;
  Entity played_pick_;
  SelectionStamp outlined_;
  std::vector<Extent> extents_;
};

}  // namespace orrery::editor
