// A program written for Orrery 1.0. Run in a new folder with no display, it prints expected.txt.

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <vector>

#include <orrery/core/migrate.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/editor/editor.hpp>
#include <orrery/main.hpp>

#include "show.hpp"

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};
struct Follows {
  orrery::Entity target;
};
struct Health {
  int points = 10;
};
struct Poison {
  int damage = 1;
};
struct Died {
  orrery::Entity who;
};
struct Toll {
  int deaths = 0;
  int hurt = 0;
};
struct Cache {
  int value = 0;
};
struct Settings {
  int count = 1;
};
template <>
inline constexpr std::string_view orrery::declared_name<Toll> = "DeathToll";
template <>
inline constexpr bool orrery::unsaved<Cache> = true;

namespace {

void use_worlds_as_values() {
  orrery::Game game;
  game.system("move", [](Position& p, const Velocity& v, const orrery::Tick& tick) { p.x += v.x * tick.dt; });

  orrery::World world{game};
  auto ship = world.spawn(Position{}, Velocity{60, 0, 0});
  auto pet = world.spawn(Position{}, Follows{ship});
  orrery::Snapshot start = world.snapshot();
  world.step();

  show("read", world.get<Position>(ship).x, world.try_get<Velocity>(pet) == nullptr, world.has<Follows>(pet),
       world.alive(pet), world.size(), world.tick());
  world.set(pet, Velocity{});
  world.each([](orrery::Entity e, Position& p) { p.y = static_cast<float>(e.index); });
  world.patch(ship, [](Position& p) { p.z = 2; });
  world.remove<Velocity>(ship);

  orrery::World what_if = world.fork();
  orrery::Delta delta = orrery::diff(start, world.snapshot());
  world.restore(start);
  world.apply(delta);
  show("apply", world.hash() == what_if.hash(),
       throws(orrery::Code::wrong_base, [&] { world.apply(delta); }));
  delta.changed<Position>([&](orrery::Entity entity, const Position&, const Position& after) {
    if (entity == ship) show("changed", orrery::to_string(entity), after.x, after.y, after.z);
  });
  show("decode", orrery::Snapshot::decode(game, world.snapshot().encode()).hash() == world.hash(),
       orrery::Delta::decode(start, delta.encode()).after().hash() == world.hash());

  orrery::World other{game};
  auto copies = orrery::copy({ship, pet}, world, other);
  show("copy", other.get<Follows>(copies[1]).target == copies[0],
       throws(orrery::Code::foreign_handle, [&] { other.despawn(ship); }));
  world.despawn(pet);
  show("despawn", world.alive(pet), throws(orrery::Code::dead_entity, [&] { world.despawn(pet); }));
}

void use_systems() {
  using namespace orrery;
  Game game;
  game.set_tick_rate(10);
  game.parameters<Settings>();
  game.stage_after("late", "systems");
  game.on_start([](World& world) {
    world.set_resource(Toll{});
    world.spawn_many(world.resource<Settings>().count, Health{.points = 3}, Poison{.damage = 2});
    world.spawn(Health{}, Cache{});
  });
  game.system("poison",
              [](Health& health, const Poison* poison) { health.points -= poison ? poison->damage : 0; });
  game.system("reap",
              [](Entity entity, const Health& health, With<Poison>, Commands& commands, Emit<Died> died) {
                if (health.points > 0) return;
                commands.despawn(entity);
                died({entity});
              })
      .after("poison");
  game.system("count",
              [](Events<Died> died, Changes<Health> changes, Resource<Toll> toll) {
                toll->deaths += static_cast<int>(died.size());
                changes.changed([&](Entity, const Health&, const Health&) { ++toll->hurt; });
              })
      .in("late")
      .every(1)
      .when([](const World& world) { return world.size() > 0; });
  game.system("fail", [](const Tick& tick) {
    if (tick.number == 3) throw std::runtime_error{"three"};
  });

  World world{game, {.seed = 7, .name = "ward", .parameters = {{.name = "count", .value = "4"}}}};
  Workers{2}.run([&] { world.step(); });
  world.step({Died{}});
  show("systems", world.name(), world.seed(), world.resource<Toll>().deaths, game.type("DeathToll").name,
       world.count(game.query<With<Health>, Without<Poison>>()),
       world.count(game.query({.read = {"Poison"}})));
  try {
    world.step();
  } catch (const TickError& error) {
    show("undone", error.system(), world.tick());
  }
  world.enable("fail", false);
  world.step();
  show("enabled", world.enabled("fail"), world.tick());
  show("random", Random{1}.below(1000), world.random("dice").below(1000));
  show("values", to_json(Health{}), from_json<Health>(R"({"points": 4})").points,
       from_bytes<Poison>(to_bytes(Poison{9})).damage);
}

void use_migration() {
  using namespace orrery;
  World world{Game{}};
  const Handle goblin = world.spawn();
  world.set(goblin, Value{record_type("Health", {{"hp", type_of<std::uint8_t>(), "30"}})});
  show("hash", world.hash(), World::hash_version);

  Game next;
  annotate<Health>(next, {.role = Role::component,
                          .doc = "Life",
                          .seen_by = SeenBy::all,
                          .fields = {{.name = "points", .min = 0, .max = 100, .was = "hp"}}});
  add_migration(
      next,
      {.name = "poison", .from = "Health", .convert = [](World& in, Entity entity, const OldValue& old) {
         in.set(entity, Poison{old.get<int>("hp") / 10});
       }});
  Migration migration{next, DataLoss::refuse};
  world = migration.convert(world);
  show("migrated", world.get<Health>(goblin).points, world.get<Poison>(goblin).damage,
       throws(Code::invalid_argument, [&] { require_in_range(next, Health{101}); }));
}

int command(const orrery::Game& game, std::vector<const char*> words) {
  words.insert(words.begin(), "ward");
  return orrery::main(game, static_cast<int>(words.size()), words.data());
}

void use_command_line() {
  orrery::Game game;
  game.parameters<Settings>();
  game.on_start([](orrery::World& world) { world.spawn_many(world.resource<Settings>().count, Health{}); });
  // What the commands print is not this program's to record.
  std::fflush(stdout);
  const int kept = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const int run = command(game, {"run", "--worlds", "2", "--ticks", "3", "--set", "count=5", "--json"});
  const int sweep = command(game, {"sweep", "--vary", "count=1,2", "--seeds", "1", "--ticks", "1"});
  const int wrong = command(game, {"run", "--set", "absent=1"});
  std::fflush(stdout);
  dup2(kept, STDOUT_FILENO);
  show("main", run, sweep, wrong, std::ifstream{"sweep.csv"}.good());

  const orrery::EditorOptions options{
      .files = {}, .size = glm::uvec2{640, 480}, .must_stop = [] { return true; }};
  show("editor", throws(orrery::Code::unavailable, [&] { orrery::edit(game, "ward", options); }));
}

}  // namespace

int main() {
  use_worlds_as_values();
  use_systems();
  use_migration();
  use_scenes();
  use_agents();
  use_physics();
  use_drawing();
  use_host();
  use_script_and_store();
  use_server();
  use_command_line();
}
