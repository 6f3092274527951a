#include "script/roles.hpp"

#include <orrery/host/rooms.hpp>
#include <orrery/physics/components.hpp>

#include "core/world/internals.hpp"
#include "scene/contents.hpp"

namespace orrery::script {
namespace {

/// The engine keeps its private types in namespaces within its own.
bool is_engines_own(const Type& type) {
  const auto is_in = [&](std::string_view scope) { return type.cpp_name.starts_with(scope); };
  return scene::is_bookkeeping(type) || is_in("orrery::detail::") || is_in("orrery::physics::") ||
         is_in("orrery::agents::") || is_in("orrery::script::");
}

}  // namespace

Role role_of(const Game& game, const Type& type) {
  using detail::Use;
  const detail::Rules& rules = *detail::Internals::rules(game);
  if (&type == rules.parameters) return Role::parameters;
  if (const TypeNotes* notes = notes_of(game, type)) return notes->role;
  if (is_engines_own(type) || &type == &type_of<RoomState>()) return Role::internal;
  if (&type == &type_of<Gravity>()) return Role::resource;
  for (const detail::System& system : rules.systems) {
    for (const detail::Term& term : system.extras) {
      if (term.type != &type) continue;
      if (term.use == Use::read_resource || term.use == Use::write_resource) return Role::resource;
      if (term.use == Use::read_events || term.use == Use::emit) return Role::event;
    }
  }
  return Role::component;
}

}  // namespace orrery::script
