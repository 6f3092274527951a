#pragma once

#include <cstddef>
#include <orrery/core/world_view.hpp>
#include <orrery/scene/assets.hpp>

namespace orrery {

/// What a model or a scene would draw.
struct Inspection {
  std::size_t nodes = 0;      ///< A model's nodes, without those made for instances, or a world's entities.
  std::size_t instances = 0;  ///< Placements of a mesh with one material: glTF's primitives.
  std::size_t mirrored = 0;   ///< The instances whose transform turns them inside out.
  std::size_t triangles = 0;
  Bounds bounds;  ///< Of the transformed vertices. All zero if nothing is drawn.
};

Inspection inspect(const Model& model);
/// Of the entities with a `Transform` and a `Drawn`. Throws if one names a model that cannot be had.
Inspection inspect(const WorldView& world, const Assets& assets);

}  // namespace orrery
