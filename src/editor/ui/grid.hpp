#pragma once

#include <orrery/core/snapshot.hpp>

#include "editor/ui/lens.hpp"

namespace orrery::editor {

/// Lines on the ground. They are one more entity in a fork of the scene, so what is in front hides them.
class Grid {
 public:
  /// It forks again only for another `revision` of the scene, or another view.
  const Snapshot& added_to(const Snapshot& scene, std::uint64_t revision, const Camera& camera,
                           glm::vec2 size);

  /// In that fork.
  [[nodiscard]] Entity entity() const { return entity_; }
  /// In metres.
  [[nodiscard]] float spacing() const { return spacing_; }

 private:
  Snapshot world_;
  Entity entity_;
  AssetId lines_;
  float spacing_ = 1;
  std::uint64_t revision_ = 0;
  Camera camera_;
  glm::vec2 size_{0.0F};
};

}  // namespace orrery::editor
