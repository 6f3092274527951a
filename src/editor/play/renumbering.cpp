#include "editor/play/renumbering.hpp"

#include <algorithm>

#include <orrery/core/migrate.hpp>
#include <orrery/scene/scene.hpp>

#include "editor/model/outline.hpp"
#include "scene/contents.hpp"

namespace orrery::editor {
namespace {

std::unordered_map<std::string, Entity> by_file_id(const Snapshot& world) {
  const Scene scene = Scene::of(world);
  const std::vector<Entity> entities = all_entities(world);
  std::unordered_map<std::string, Entity> found;
  for (std::size_t at = 0; at < entities.size(); ++at)
    found[scene.contents().entities.at(at).id] = entities[at];
  return found;
}

Delta edit_in_earlier_ids(const Snapshot& before, const Snapshot& after, Counterparts& earlier_ids) {
  const Game game = after.game();
  const Snapshot start = before.game() == game ? before : Migration{game, DataLoss::allow}.convert(before);
  World edited = start.fork();
  std::unordered_map<std::string, Entity> unmatched = by_file_id(before);
  const std::unordered_map<std::string, Entity> later = by_file_id(after);
  for (const auto& [id, entity] : later) {
    if (const auto match = unmatched.extract(id)) earlier_ids[entity] = match.mapped();
  }
  const std::vector<Entity> entities = all_entities(after);
  for (const Entity entity : entities) {
    if (!earlier_ids.contains(entity)) earlier_ids[entity] = edited.spawn_values({});
  }
  for (const auto& [id, entity] : unmatched) edited.despawn(entity);

  const auto renumbered = [&](const Type& type, const void* source) {
    Value value{type, source};
    visit_entities(type, value.data(), [&](Entity& entity) { entity = counterpart(earlier_ids, entity); });
    return value;
  };
  for (const Entity entity : entities) {
    const Entity earlier = earlier_ids[entity];
    const std::span<const Type* const> had =
        start.alive(earlier) ? start.types_of(earlier) : std::span<const Type* const>{};
    for (const Type* type : had) {
      if (!after.try_get(entity, *type)) edited.remove(earlier, *type);
    }
    for (const Type* type : after.types_of(entity))
      edited.set(earlier, renumbered(*type, after.get(entity, *type)));
  }
  for (const Type* type : game.types()) {
    if (const void* resource = after.try_resource(*type)) edited.set_resource(renumbered(*type, resource));
  }
  return diff(start, edited.light_snapshot());
}

}  // namespace

bool may_renumber(const Delta& edit) {
  bool found = !edit.spawned().empty() && !edit.despawned().empty();
  edit.each(type_of<SceneId>(), [&](const ChangedRows& rows) {
    found = found || std::any_of(rows.entities, rows.entities + rows.size, [&](Entity entity) {
              return edit.before().alive(entity) && edit.after().alive(entity);
            });
  });
  return found;
}

Renumbering::Renumbering(const Snapshot& before, const Snapshot& after)
    : edit{edit_in_earlier_ids(before, after, earlier_ids)} {}

Counterparts Renumbering::applied_to(const Counterparts& counterparts) const {
  Counterparts later;
  for (const auto& [entity, earlier] : earlier_ids) {
    if (const Entity played = counterpart(counterparts, earlier); played != entity) later[entity] = played;
  }
  return later;
}

}  // namespace orrery::editor
