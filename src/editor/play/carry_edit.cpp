#include "editor/play/carry_edit.hpp"

#include <orrery/core/notes.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "core/schema/lifecycle.hpp"
#include "core/world/internals.hpp"

namespace orrery::editor {
namespace {

const void* offset_by(const void* start, std::size_t bytes) {
  return start ? static_cast<const std::byte*>(start) + bytes : nullptr;
}

class Carrier {
 public:
  Carrier(World& world, const Counterparts& counterparts) : world_{world}, counterparts_{counterparts} {}

  void component(Entity in_scene, const Type& type, const void* before, const void* after) const {
    const Entity entity = counterpart(counterparts_, in_scene);
    if (!world_.alive(entity)) return;
    if (!after) return world_.remove(entity, type);
    if (auto value = merged(type, before, after, world_.try_get(entity, type)))
      world_.set(entity, std::move(*value));
  }

  void resource(const Type& type, const void* before, const void* after) const {
    if (!after) {
      // The rules count on the ones that the game declares.
      const TypeNotes* notes = notes_of(world_.game(), type);
      const bool is_declared =
          &type == parameter_type(world_.game()) || (notes && notes->role == Role::resource);
      return is_declared ? world_.set_resource(Value{type}) : world_.remove_resource(type);
    }
    if (const auto value = merged(type, before, after, world_.try_resource(type)))
      world_.set_resource(*value);
  }

 private:
  std::optional<Value> merged(const Type& type, const void* before, const void* after,
                              const void* own) const {
    if (before && !own) return std::nullopt;
    Value edited{type, after};
    visit_entities(type, edited.data(), [&](Entity& entity) { entity = counterpart(counterparts_, entity); });
    if (!before || type.kind != Kind::record) return edited;
    Value result{type, own};
    for (const Field* field : changed_fields(type, before, after)) {
      const Type& part = *field->type;
      void* place = detail::offset_by(result.data(), field->offset);
      detail::destroy_values(part, place);
      detail::move_value(part, place, detail::offset_by(edited.data(), field->offset));
    }
    return result;
  }

  World& world_;
  const Counterparts& counterparts_;
};

}  // namespace

const Type* parameter_type(const Game& game) { return detail::Internals::rules(game)->parameters; }

Entity counterpart(const Counterparts& counterparts, Entity in_scene) {
  const auto found = counterparts.find(in_scene);
  return found == counterparts.end() ? in_scene : found->second;
}

void carry_edit(const Delta& edit, World& world, Counterparts& counterparts) {
  const Snapshot unedited = world.light_snapshot();
  for (const Entity entity : edit.spawned()) counterparts[entity] = world.spawn_values({});

  const Carrier carrier{world, counterparts};
  for (const Type* type : edit.changed_components()) {
    if (type == &type_of<Children>() || type == &type_of<WorldTransform>()) continue;
    edit.each(*type, [&](const ChangedRows& rows) {
      for (std::size_t row = 0; row < rows.size; ++row) {
        if (!edit.after().alive(rows.entities[row])) continue;
        carrier.component(rows.entities[row], *type, offset_by(rows.before, row * type->size),
                          offset_by(rows.after, row * type->size));
      }
    });
  }
  for (const Type* type : edit.changed_resources())
    carrier.resource(*type, edit.before().try_resource(*type), edit.after().try_resource(*type));

  for (const Entity in_scene : edit.despawned()) {
    const Entity entity = counterpart(counterparts, in_scene);
    if (world.alive(entity)) world.despawn(entity);
  }
  if (world.game().knows(type_of<Parent>())) update_hierarchy(world, unedited);
}

}  // namespace orrery::editor
