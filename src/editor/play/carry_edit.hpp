#pragma once

#include <unordered_map>

#include <orrery/core/world.hpp>

namespace orrery::editor {

/// Null if the game has no parameters.
const Type* parameter_type(const Game& game);

/// From a scene's entities to those of a world that was forked from it. One that is not listed has the same
/// id in both.
using Counterparts = std::unordered_map<Entity, Entity>;

Entity counterpart(const Counterparts& counterparts, Entity in_scene);

/// Makes a scene's edit in a world that has run since it was forked from that scene. Only the fields that the
/// edit changed are written, and an entity, component or resource that the rules have taken away stays away.
void carry_edit(const Delta& edit, World& world, Counterparts& counterparts);

}  // namespace orrery::editor
