#pragma once

#include <orrery/core/world.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

/// Spawns an entity at `place` and, under it, one for each of the model's nodes, with that node's `Name` and
/// `Transform`, and a `Drawn` if it shows a mesh. A model with no nodes is drawn by the one entity itself.
/// Returns that entity. Throws as `Assets::model` does, before it spawns anything.
Handle spawn_model(World& world, const Assets& assets, const AssetId& model, const Transform& place = {});

}  // namespace orrery
