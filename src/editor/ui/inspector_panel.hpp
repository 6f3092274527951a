#pragma once

#include <optional>

#include "editor/model/commands.hpp"
#include "editor/panels/panels.hpp"
#include "editor/ui/context.hpp"

namespace orrery::editor {

/// The components of the selection or, with none, the scene's resources.
class InspectorPanel {
 public:
  InspectorPanel(Context& context, Panels& panels) : context_{context}, panels_{panels} {}

  /// `in_play` is what is selected in the played world.
  void draw(Document& document, const std::optional<Played>& played, std::vector<Entity> in_play);
  /// In each frame, shown or not: ends the undo step of a field that has been let go.
  void finish_gesture();

 private:
  /// What is shown in this frame. A null entity stands for the resources.
  struct Subject {
    Document& document;
    Snapshot world;
    std::vector<Entity> entities;
    bool is_played;

    [[nodiscard]] bool is_scene() const { return !entities.front(); }
  };

  void title(const Subject& subject);
  void section(const Subject& subject, const Type& type);
  void unknown_sections(const Subject& subject);
  void add_menu(const Subject& subject, std::span<const Type* const> present);
  /// The changes that one widget makes while it is held are one undo step.
  void change(const Subject& subject, FunctionRef<void()> command);

  Context& context_;
  Panels& panels_;
  bool shows_played_ = true;
  DocumentId gesture_document_ = 0;
  unsigned gesture_widget_ = 0;
};

}  // namespace orrery::editor
