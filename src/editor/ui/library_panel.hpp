#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/model/library.hpp"
#include "editor/ui/context.hpp"

namespace orrery::editor {

/// The shapes, prefabs and models that can be dragged into the viewport.
class LibraryPanel {
 public:
  explicit LibraryPanel(Context& context) : context_{context} {}

  /// Returns what was double-clicked.
  std::optional<LibraryItem> draw(const Document& document);

 private:
  /// True if it was double-clicked.
  bool draw_row(const LibraryItem& item);

  Context& context_;
  std::string search_;
  LibraryItem dragged_;
};

}  // namespace orrery::editor
