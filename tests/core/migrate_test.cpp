#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <orrery/core/emit.hpp>
#include <orrery/core/migrate.hpp>
#include <orrery/core/notes.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

struct Mileage {
  int miles = 0;
};
struct Honk {
  int times = 0;
};
struct Tally {
  int honks = 0;
  int arrivals = 0;
  int departures = 0;
};
struct Parked {};

const Type& u8 = type_of<std::uint8_t>();
const Type& u16 = type_of<std::uint16_t>();
const Type& u32 = type_of<std::uint32_t>();

Value value_of(const Type& type, std::string_view json) {
  Value value{type};
  from_json(json, type, value.data());
  return value;
}

std::vector<std::string> lines_of(const Migration& migration) {
  std::vector<std::string> lines;
  for (const MigrationChange& change : migration.changes()) lines.push_back(to_string(change));
  return lines;
}

/// What a field that held `json` holds once its type has changed, or the error.
std::string retyped(const Type& from, const std::string& json, const Type& to) {
  const Type& wanted = record_type("Box", {{"held", to}});
  try {
    const Value box = Migration{Game{}}.convert(Value{record_type("Box", {{"held", from, json}})}, wanted);
    return to_json(to, box.data());
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(MigrateValue, MatchesFieldsByNameOrFormerName) {
  const Type& old = record_type("Vigour", {{"hp", u16}, {"note", type_of<std::string>()}, {"spare", u8}});
  const Type& now = record_type(
      "Vigour", {{"hp", u8, "1"}, {"note", type_of<std::string>()}, {"points", u32}, {"max", u8, "9"}});
  Game game;
  annotate(game, now, {.fields = {{.name = "points", .was = "hp"}}});
  const Value before = value_of(old, R"({"hp": 300, "note": "a text too long to be kept in the string"})");

  Migration migration{game, DataLoss::allow};
  const Value after = migration.convert(before, now);
  EXPECT_EQ(to_json(now, after.data()),
            R"({"hp":1,"note":"a text too long to be kept in the string","points":300,"max":9})");
  EXPECT_THAT(
      lines_of(migration),
      UnorderedElementsAre("Vigour.spare was dropped", "Vigour.hp was added", "Vigour.max was added",
                           "Vigour.points was renamed from hp", "Vigour.points went from u16 to u32"));
  EXPECT_THAT([&] { Migration{game}.convert(before, now); },
              ThrowsMessage<Error>(HasSubstr("no place for Vigour.spare")));

  const Type& between = record_type("Vigour", {{"points", u16, "5"}, {"hp", u8, "6"}});
  EXPECT_EQ(to_json(now, migration.convert(Value{between}, now).data()),
            R"({"hp":6,"note":"","points":5,"max":9})");
}

TEST(MigrateValue, ANumberIsKeptExactlyOrRefused) {
  const Type& f32 = type_of<float>();
  const Type& f64 = type_of<double>();
  EXPECT_EQ(retyped(u32, "255", u8), "255");
  EXPECT_THAT(retyped(u32, "256", u8), HasSubstr("Box.held holds 256, which does not fit its new type, u8"));
  EXPECT_THAT(retyped(type_of<int>(), "-1", type_of<std::uint64_t>()), HasSubstr("does not fit"));
  EXPECT_EQ(retyped(type_of<std::uint64_t>(), "9223372036854775807", type_of<std::int64_t>()),
            "9223372036854775807");
  EXPECT_THAT(retyped(type_of<std::uint64_t>(), "9223372036854775808", type_of<std::int64_t>()),
              HasSubstr("not fit"));
  EXPECT_THAT(retyped(u32, "16777217", f32), HasSubstr("does not fit"));
  EXPECT_EQ(retyped(f64, "3", u8), "3");
  EXPECT_THAT(retyped(f64, "3.5", u8), HasSubstr("does not fit"));
  EXPECT_THAT(retyped(f64, R"("nan")", u8), HasSubstr("does not fit"));
  EXPECT_EQ(retyped(f64, "0.1", f32), "0.1");
  EXPECT_EQ(retyped(f64, R"("inf")", f32), R"("inf")");
  EXPECT_THAT(retyped(f64, "1e300", f32), HasSubstr("does not fit"));
  EXPECT_THAT(retyped(type_of<std::string>(), R"("7")", u8), HasSubstr("does not fit"));
}

TEST(MigrateValue, AnEnumeratorGoesByItsName) {
  const Type& old = enumeration_type("Mood", u8, {{"calm", 0}, {"wild", 1}, {"sad", 2}});
  const Type& now = enumeration_type("Mood", u8, {{"wild", 0}, {"calm", 1}});
  EXPECT_EQ(retyped(old, R"("wild")", now), R"("wild")");
  EXPECT_THAT(retyped(old, R"("sad")", now), HasSubstr(R"(holds "sad")"));
  EXPECT_EQ(retyped(old, R"("sad")", type_of<std::string>()), R"("sad")");
  EXPECT_EQ(retyped(type_of<std::string>(), R"("calm")", now), R"("calm")");
  EXPECT_EQ(retyped(list_type(old), R"(["calm", "wild"])", list_type(now)), R"(["calm","wild"])");
}

TEST(MigrateValue, ContainersAndNestedRecordsAreConvertedThroughout) {
  const Type& old = record_type("Slot", {{"count", u8}});
  const Type& now = record_type("Slot", {{"worn", type_of<bool>(), "true"}, {"count", u32}});
  EXPECT_EQ(retyped(list_type(old), R"([{"count": 2}, {"count": 3}])", list_type(now)),
            R"([{"worn":true,"count":2},{"worn":true,"count":3}])");
  EXPECT_EQ(retyped(array_type(u8, 2), "[1, 2]", list_type(u32)), "[1,2]");
  EXPECT_EQ(retyped(u8, "4", optional_type(u16)), "4");
  EXPECT_EQ(retyped(optional_type(u8), "4", u16), "4");
  EXPECT_THAT(retyped(optional_type(u8), "null", u16), HasSubstr("holds null"));
  EXPECT_EQ(retyped(type_of<glm::vec2>(), "[1, 2]", type_of<glm::vec3>()), to_json(glm::vec3{1, 2, 0}));
  EXPECT_THAT(retyped(list_type(u8), "[1, 2, 3]", array_type(u8, 2)), HasSubstr("holds [1,2,3]"));
}

struct CountedSide : SideState {
  Bytes save() const override { return {std::byte{7}}; }
};

bool starts_warm(World world) {
  bool warm = false;
  world.side_state("counted", [&](const Bytes* saved) {
    warm = saved != nullptr;
    return std::make_unique<CountedSide>();
  });
  return warm;
}

Game traffic_game(const Type& cargo, bool with_horns = true) {
  Game game;
  game.declare(cargo);
  game.on_start([](World& world) { world.set_resource(Tally{}); });
  game.system("count", [](Changes<Mileage> changes, Resource<Tally> tally) {
    changes.added([&](Entity, const Mileage&) { ++tally->arrivals; });
    changes.removed([&](Entity, const Mileage&) { ++tally->departures; });
  });
  game.system("drive", [](Mileage& mileage, Random& random) { mileage.miles += random.below(9); });
  if (!with_horns) return game;
  game.system("listen", [](Events<Honk> honks, Resource<Tally> tally) {
    for (const Honk& honk : honks) tally->honks += honk.times;
  });
  game.system("idle", [] {});
  return game;
}

class MigrateWorld : public testing::Test {
 protected:
  MigrateWorld() {
    for (int at = 0; at < 5000; ++at) {
      cars.push_back(world.spawn(Mileage{at}));
      if (at % 10 != 0)
        world.set(cars.back(), value_of(cargo, "{\"load\": " + std::to_string(at % 300) + "}"));
      if (at % 7 == 0) world.set(cars.back(), Parked{});
    }
    world.enable("idle", false);
    world.step();
    for (const int at : {11, 4, 4500}) world.despawn(cars[at]);
    emit(world, Honk{2});
    world.side_state("counted", [](const Bytes*) { return std::make_unique<CountedSide>(); });
  }

  /// The three deaths and the honk are still to be seen.
  void expect_goes_on(World& moved) {
    EXPECT_EQ(moved.size(), world.size());
    EXPECT_EQ(moved.spawn(), Entity{world.spawn()});
    moved.step();
    world.step();
    EXPECT_EQ(to_json(moved.resource<Tally>()), to_json(Tally{2, 5000, 3}));
    world.each(
        [&](Entity car, const Mileage& mileage) { ASSERT_EQ(moved.get<Mileage>(car).miles, mileage.miles); });
    EXPECT_EQ(Snapshot::decode(moved.game(), moved.snapshot().encode()).hash(), moved.hash());
  }

  const Type& cargo = record_type("Cargo", {{"load", u16}});
  World world{traffic_game(cargo), {.seed = 9, .name = "road", .tick_rate = 10}};
  std::vector<Handle> cars;
};

TEST_F(MigrateWorld, UnchangedTypesKeepTheHashAndTheSideStates) {
  world.provide(std::make_shared<int>(5));
  for (const Type* type : {&cargo, &record_type("Cargo", {{"load", u16, "8"}})}) {
    Migration migration{traffic_game(*type)};
    const World moved = migration.convert(world);
    EXPECT_EQ(moved.hash(), world.hash());
    EXPECT_NE(moved.game(), world.game());
    EXPECT_EQ(moved.name(), "road");
    EXPECT_EQ(moved.service<int>(), 5);
    EXPECT_TRUE(moved.alive(cars[0]));
    EXPECT_TRUE(starts_warm(moved.fork()));
    EXPECT_THAT(migration.changes(), IsEmpty());
  }
  World moved = Migration{traffic_game(cargo)}.convert(world);
  expect_goes_on(moved);
  EXPECT_EQ(moved.hash(), world.hash());
}

TEST_F(MigrateWorld, ARenamedComponentComesThroughAlsoFromBytes) {
  const Type& freight = record_type("Freight", {{"sealed", type_of<bool>(), "true"}, {"load", u32}});
  const Type& toll = record_type("Toll", {{"price", u8, "3"}});
  Game game = traffic_game(freight);
  annotate(game, freight, {.was = "Cargo"});
  annotate(game, toll, {.role = Role::resource});
  Migration migration{game};
  World moved = migration.convert(world);
  EXPECT_EQ(migration.convert(Snapshot::decode(Game{}, world.snapshot().encode())).hash(), moved.hash());
  EXPECT_EQ(to_json(freight, moved.get(cars[4499], freight)), R"({"sealed":true,"load":299})");
  EXPECT_EQ(to_json(toll, moved.resource(toll)), R"({"price":3})");
  EXPECT_EQ(moved.tick_rate(), 10);
  EXPECT_FALSE(moved.enabled("idle"));
  EXPECT_FALSE(starts_warm(moved.fork()));
  EXPECT_THAT(lines_of(migration),
              UnorderedElementsAre("Freight was renamed from Cargo", "Freight.sealed was added",
                                   "Freight.load went from u16 to u32", "Toll was added"));
  expect_goes_on(moved);
}

TEST_F(MigrateWorld, DroppingAComponentIsTheCallersChoice) {
  const Game game = traffic_game(record_type("Other", {}));
  EXPECT_THAT([&] { Migration{game}.convert(world); }, ThrowsMessage<Error>(HasSubstr("no place for Cargo")));
  Migration migration{game, DataLoss::allow};
  World moved = migration.convert(world);
  EXPECT_THAT(moved.types_of(cars[7]), ElementsAre(&type_of<Mileage>(), &type_of<Parked>()));
  EXPECT_THAT(lines_of(migration), ElementsAre("Cargo was dropped"));
  expect_goes_on(moved);
}

TEST_F(MigrateWorld, ATagMayGainFieldsAndAComponentBecomeATag) {
  const Type& parked = record_type("Parked", {{"bay", u8, "4"}});
  const Game game = traffic_game(record_type("Cargo", {}));
  game.declare(parked);
  Migration migration{game, DataLoss::allow};
  const World moved = migration.convert(world);
  EXPECT_EQ(to_json(parked, moved.get(cars[7], parked)), R"({"bay":4})");
  EXPECT_THAT(lines_of(migration), UnorderedElementsAre("Parked.bay was added", "Cargo.load was dropped"));
}

TEST_F(MigrateWorld, ASystemThatIsGoneLosesItsEventsAndItsSwitch) {
  Migration migration{traffic_game(cargo, false)};
  const Snapshot without = migration.convert(world.snapshot());
  EXPECT_THAT(lines_of(migration), ElementsAre("each Honk that waited for system 'listen' was dropped",
                                               "the switch of system 'idle' was dropped"));
  World back = Migration{world.game()}.convert(without).fork();
  back.step();
  EXPECT_EQ(back.resource<Tally>().honks, 0);
  EXPECT_TRUE(back.enabled("idle"));
}

TEST_F(MigrateWorld, AValueThatNoLongerFitsIsNamed) {
  const std::uint64_t hash = world.hash();
  EXPECT_THAT(
      [&] { Migration(traffic_game(record_type("Cargo", {{"load", u8}})), DataLoss::allow).convert(world); },
      ThrowsMessage<Error>(testing::ContainsRegex("entity [0-9]+v1: Cargo.load holds 2[5-9][0-9]")));
  Game game = traffic_game(cargo);
  annotate(game, cargo, {.fields = {{.name = "load", .max = 298}}});
  EXPECT_THAT([&] { Migration{game}.convert(world); },
              ThrowsMessage<Error>(HasSubstr("v1: Cargo.load must be at most 298, and cannot be 299")));
  EXPECT_EQ(world.hash(), hash);
}

/// Miles become kilometres, in a field of the same name and type.
MigrationStep to_kilometres(std::string name) {
  return {
      std::move(name), {"Mileage.miles"}, "Mileage", [](World& world, Entity entity, const OldValue& old) {
        const Mileage converted{static_cast<int>(old.get<std::int64_t>("miles") * 8 / 5)};
        entity ? world.set(entity, converted) : world.set_resource(converted);
      }};
}

TEST(MigrationSteps, EachRunsOnceOnComponentsAndResourcesAndLeavesTheOriginal) {
  World old{Game{}};
  const Handle car = old.spawn(Mileage{50}, Parked{});
  old.set_resource(Mileage{10});
  Game next;
  add_migration(next, to_kilometres("metric"));
  add_migration(next, {"no parking", {"Parked"}});
  Migration migration{next};
  const World once = migration.convert(old);
  EXPECT_EQ(once.get<Mileage>(car).miles, 80);
  EXPECT_EQ(once.resource<Mileage>().miles, 16);
  EXPECT_FALSE(once.has<Parked>(car));
  EXPECT_EQ(old.get<Mileage>(car).miles, 50);
  EXPECT_THAT(lines_of(migration),
              UnorderedElementsAre("Parked was dropped", "Mileage.miles was dropped",
                                   "Mileage.miles was added", "Mileage was converted by 'metric'"));
  EXPECT_EQ(migration.convert(once).hash(), once.hash());
}

TEST(MigrationSteps, MistakesAreNamed) {
  World old{Game{}};
  old.spawn(Mileage{500});
  Game twice;
  add_migration(twice, to_kilometres("first"));
  add_migration(twice, to_kilometres("second"));
  EXPECT_THAT([&] { Migration{twice}.convert(old); },
              ThrowsMessage<Error>(HasSubstr("'first' and 'second' are both due")));
  EXPECT_THAT([&] { add_migration(twice, to_kilometres("first")); },
              ThrowsMessage<Error>(HasSubstr("already there")));
  EXPECT_THAT([&] { add_migration(twice, {"half", {}, "Mileage"}); },
              ThrowsMessage<Error>(HasSubstr("needs both")));

  Game narrow;
  add_migration(narrow, {"narrow", {}, "Mileage", [](World&, Entity, const OldValue& value) {
                           value.get<std::uint8_t>("miles");
                         }});
  EXPECT_THAT([&] { Migration{narrow}.convert(old); },
              ThrowsMessage<Error>(HasSubstr("'narrow' failed at entity 0v1: Mileage.miles holds 500")));
}

}  // namespace
}  // namespace orrery
