#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "editor/model/document.hpp"
#include "editor/ui/context.hpp"

namespace orrery::editor {

/// What the editor tells the user unasked.
class Notices {
 public:
  explicit Notices(Context& context) : context_{context} {}

  /// Over the panels: mistakes in the game's scripts, unsaved work that cannot be kept, and a file that has
  /// changed on disk. True if the user wants that file compared.
  bool draw_banners(Document* document);
  /// One line.
  void draw_status(const Document* document);
  /// Outside any window.
  void draw_messages();

  bool shows_messages = false;

 private:
  void look_at_file(const Document& document);

  Context& context_;
  std::optional<std::uint64_t> game_version_;
  DocumentId watched_ = 0;
  double next_look_ = 0;  ///< In ImGui's time.
  std::filesystem::file_time_type written_;
  bool has_changed_ = false;
};

}  // namespace orrery::editor
