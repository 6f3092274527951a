#include "editor/model/start.hpp"

#include <algorithm>

#include <orrery/core/migrate.hpp>

#include "core/schema/json.hpp"
#include "core/world/internals.hpp"
#include "editor/model/commands.hpp"
#include "scene/contents.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;
using Spawned = std::optional<std::vector<Handle>>;

void run_hooks(World& world, scene::StandIn stand_in) {
  world.provide(std::make_shared<scene::StandIn>(std::move(stand_in)));
  const Game game = world.game();
  for (const auto& hook : detail::Internals::rules(game)->start_hooks) hook(world);
  world.provide(std::shared_ptr<scene::StandIn>{});
}

/// A fork with all that a new world has before its hooks run.
World unstarted(const Snapshot& snapshot, const WorldOptions& options) {
  World world = snapshot.fork();
  world.reseed(options.seed);
  if (!options.name.empty()) world.rename(options.name);
  if (options.tick_rate) world.set_tick_rate(*options.tick_rate);
  if (const std::optional<Value> defaults = parameter_values(world.game(), options.parameters)) {
    const Type& type = defaults->type();
    Value values{type, world.try_resource(type)};
    for (const Parameter& parameter : options.parameters)
      detail::set_typed_field(type, values.data(), parameter.name, parameter.value);
    world.set_resource(values);
  }
  return world;
}

void copy_resources(const Snapshot& from, World& to) {
  for (const Type* type : to.game().types()) {
    if (const void* value = from.try_resource(*type)) to.set_resource(Value{*type, value});
  }
}

/// References mean nothing in another world. The engine's own records that hold some are made on first use.
void add_missing_resources(const World& started, World& world) {
  const Game game = world.game();
  for (const Type* type : game.types()) {
    const void* found = started.try_resource(*type);
    if (!found || world.try_resource(*type) || (type->has_entities && !is_editable(game, *type))) continue;
    Value value{*type, found};
    visit_entities(*type, value.data(), [](Entity& reference) { reference = {}; });
    world.set_resource(value);
  }
}

/// One run of the hooks, in which a document takes the place of some scene files.
struct Attempt {
  Attempt(const Document& document, const WorldOptions& options, bool replaces_all)
      : world(unstarted(document.world(), options)) {
    const Snapshot edited = world.light_snapshot();
    const auto spawn = [&](World& into, const fs::path& file) -> Spawned {
      spawns_files = true;
      if (!replaces_all && file != document.file()) return std::nullopt;
      if (std::exchange(stood_in, true) && !replaces_all) return document.scene().spawn(into);
      copy_resources(edited, into);
      const std::vector<Entity> entities = all_entities(edited);
      return std::vector<Handle>{entities.begin(), entities.end()};
    };
    run_hooks(world, {spawn});
    if (!stood_in) copy_resources(edited, world);
  }

  World world;
  bool spawns_files = false;
  bool stood_in = false;
};

}  // namespace

Snapshot blank_world(const Game& game) {
  game.declare<AlreadyStarted>();
  return Migration{game}.convert(Snapshot{}).fork().light_snapshot();
}

GameStart::GameStart(const Game& game) {
  World started = unstarted(blank_world(game), {});
  run_hooks(started, {[&](World&, const fs::path& file) -> Spawned {
              if (std::ranges::count(scene_files, file) == 0) scene_files.push_back(file);
              return std::nullopt;
            }});
  world = started.light_snapshot();
}

Scene GameStart::as_scene() const {
  World kept = world.fork();
  const Game game = kept.game();
  // In a file, they would replace those that a world is given.
  if (const std::optional<Value> defaults = parameter_values(game, {})) {
    const void* values = kept.try_resource(defaults->type());
    if (values && equal_values(defaults->type(), values, defaults->data()))
      kept.remove_resource(defaults->type());
  }
  if (kept.size() > 0) {
    kept.set_resource(AlreadyStarted{});
  } else {
    // The hooks will run, and would add to the engine's records, such as the timers, a second time.
    for (const Type* type : game.types()) {
      if (kept.try_resource(*type) && !is_editable(game, *type)) kept.remove_resource(*type);
    }
  }
  return Scene::of(kept);
}

World runnable(const Document& document, const WorldOptions& options) {
  if (document.world().try_resource<AlreadyStarted>()) {
    bool is_spawned = false;
    World started = unstarted(blank_world(document.world().game()), options);
    run_hooks(started, {[&](World&, const fs::path& file) -> Spawned {
                is_spawned |= file == document.file();
                return std::nullopt;
              }});
    if (!is_spawned) {
      World world = unstarted(document.world(), options);
      add_missing_resources(started, world);
      return world;
    }
  }
  Attempt own{document, options, false};
  if (own.stood_in || !own.spawns_files) return std::move(own.world);
  return Attempt{document, options, true}.world;
}

}  // namespace orrery::editor
