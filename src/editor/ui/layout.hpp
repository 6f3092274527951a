#pragma once

#include <filesystem>
#include <string>

#include <glm/vec2.hpp>

namespace orrery::editor {

/// What the editor remembers of its window from one run to the next, for all games.
struct Layout {
  static constexpr float least_zoom = 0.5F;
  static constexpr float most_zoom = 3;

  /// The defaults, if the file is missing or damaged.
  static Layout load(const std::filesystem::path& state_folder);
  void save(const std::filesystem::path& state_folder) const;

  glm::uvec2 window{1280, 800};  ///< At a display scale of 1.
  float zoom = 1;                ///< Multiplies the display's scale.
  // In ems.
  float hierarchy_width = 16;
  float inspector_width = 23;
  float library_height = 15;
  float differences_height = 16;

  bool shows_grid = true;
  bool snaps = false;
  float snap_metres = 0.5F;
  float snap_degrees = 15;
  float snap_factor = 0.25F;
  std::string floating_windows = {};  ///< As ImGui writes them.

  friend bool operator==(const Layout&, const Layout&) = default;
};

}  // namespace orrery::editor
