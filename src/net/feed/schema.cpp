#include "net/feed/schema.hpp"

#include <algorithm>

#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>
#include <orrery/scene/components.hpp>

#include "net/messages.hpp"
#include "net/wire/layout.hpp"

namespace orrery::protocol {

bool is_for_owner(const Game& game, const Type& type) {
  const TypeNotes* notes = notes_of(game, type);
  return notes && notes->seen_by == SeenBy::owner;
}

Schema schema_of(const Game& game, double tick_rate) {
  Schema schema{.tick_rate = tick_rate, .inputs = input_types_of(game)};
  for (const Type* input : schema.inputs) schema.input_shapes.push_back(shape_tag(*input));
  const auto add = [&](std::vector<SentType>& list, const Type& type) {
    if (std::ranges::count(list, &type, &SentType::type) == 0) list.push_back(sent_type(game, type));
  };
  const std::vector<const Type*> replicated = game.replicated();
  for (const Type* type : replicated) {
    if (!is_for_owner(game, *type)) add(schema.components, *type);
  }
  // What is drawn cannot be shown as it is meant without these.
  if (game.knows(type_of<Drawn>()) && std::ranges::count(replicated, &game.declare<Drawn>()) > 0) {
    for (const Type* framing : {&type_of<Camera>(), &type_of<Light>()}) {
      if (!game.knows(*framing) || is_for_owner(game, *framing)) continue;
      add(schema.components, game.declare(*framing));
      add(schema.resources, game.declare(*framing));
    }
  }
  for (const Type* type : game.types()) {
    const TypeNotes* notes = notes_of(game, *type);
    if (!notes || notes->seen_by == SeenBy::server) continue;
    if (notes->role == Role::component) add(schema.components, *type);
    if (notes->role == Role::event) schema.events.push_back(type);
    if ((notes->role == Role::resource || notes->role == Role::parameters) && notes->seen_by == SeenBy::all)
      add(schema.resources, *type);
  }
  return schema;
}

}  // namespace orrery::protocol
