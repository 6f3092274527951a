#pragma once

#include <orrery/render/renderer.hpp>
#include <vector>

namespace orrery::render {

/// What `Renderer::draw` and `follow` keep: a list of worlds, and their tiles in one image.
class Sheet {
 public:
  void update(Renderer& renderer, std::span<const Snapshot> snapshots);
  /// Gives each world its tile, and returns the image.
  TargetId arrange(Renderer& renderer, const TileGrid& grid);

 private:
  std::vector<WorldId> worlds_;
  std::vector<ViewId> views_;  ///< Of the first worlds.
  std::optional<TargetId> image_;
};

}  // namespace orrery::render
