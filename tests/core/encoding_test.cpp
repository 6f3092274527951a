#include "core/fixture.hpp"
#include "core/schema/binary.hpp"

namespace {

Game sample_game() {
  Game game;
  game.system("hear", [](Events<Score>, Changes<Health>) {}).every(2);
  game.system("say", [](Emit<Score> emit) { emit({4}); });
  game.system("idle", [] {});
  return game;
}

/// Has every kind of thing that a state can hold. Its hash and bytes are fixed below.
World sample_world(const Game& game) {
  World world{game, {.seed = 9}};
  const std::vector<Entity> ids = spawn_numbered(world, 5);
  world.set(ids[1], Label{"one"});
  world.spawn(Position{1, -0.0F, 2.5F}, Follows{ids[1]}, Frozen{});
  world.set_resource(Score{3});
  world.enable("idle", false);
  while (world.tick() < 3) world.step();
  world.despawn(ids[3]);
  world.despawn(ids[0]);
  return world;
}

void churn(World& world) {
  const std::vector<Entity> ids = everyone(world);
  world.despawn(ids[0]);
  world.set(ids[1], Label{"changed"});
  world.set(ids[2], Health{77});
  world.spawn_many(4, Health{8});
  world.step();
}

TEST(Encoding, KeepsItsHashAndBytesFromOneBuildToTheNext) {
  const World world = sample_world(sample_game());
  EXPECT_EQ(WorldView::hash_version, 1U);
  EXPECT_EQ(world.hash(), 12992500132878836015U);
  EXPECT_EQ(hash_bytes(world.snapshot().encode()), 2684497528703057579U);
}

TEST(Encoding, LoadsIntoAGameThatKnowsNoTypeAndLosesNothing) {
  const Type& secret = record_type("Secret", {{"words", list_type(type_of<Label>()), R"([{"text":"a"}])"}});
  World world = sample_world(sample_game());
  const Value value{secret};
  const Entity keeper = world.spawn_values({&value, 1});

  const Game stranger;
  const World loaded = reload(world, stranger);
  EXPECT_EQ(loaded.snapshot().encode(), world.snapshot().encode());
  EXPECT_EQ(to_json(stranger.type("Secret"), loaded.get(keeper, stranger.type("Secret"))),
            R"({"words":[{"text":"a"}]})");
  EXPECT_EQ(healths(loaded), healths(world));
}

TEST(Encoding, RefusesAComponentWithOtherFieldsByName) {
  const Game changed;
  changed.declare(record_type("Health", {{"hp", type_of<float>()}}));
  EXPECT_TRUE(fails([&] { reload(sample_world(sample_game()), changed); }, Code::type_conflict,
                    {"points: i32", "hp: f32"}));
}

TEST(Encoding, WritesOnlyWhatDiffers) {
  Game game;
  game.system("watch", [](Changes<Position>) {});
  World world{game};
  const std::vector<Entity> ids = world.spawn_many(10'000, Position{}, Label{"still"});
  world.step();
  const Snapshot before = world.snapshot();
  for (std::size_t at = 0; at < 100; ++at) world.set(ids[at * 97], Position{1, 2, 3});
  world.step();
  EXPECT_LE(diff(before, world.snapshot()).encode().size(), 100 * (sizeof(Position) + 2) + 64);
}

TEST(Encoding, RefusesTheWrongKindBaseOrVersion) {
  const Game game = sample_game();
  World world = sample_world(game);
  const Snapshot before = world.snapshot();
  churn(world);
  const Bytes delta = diff(before, world.snapshot()).encode();
  EXPECT_TRUE(fails([&] { Delta::decode(world.snapshot(), delta); }, Code::wrong_base));
  EXPECT_TRUE(fails([&] { Snapshot::decode(game, delta); }, Code::bad_data, {"not an Orrery snapshot"}));

  Bytes newer = before.encode();
  newer[2] = std::byte{2};
  newer.resize(newer.size() - 8);
  ByteWriter{newer}.fixed(hash_bytes(newer));
  EXPECT_TRUE(fails([&] { Snapshot::decode(game, newer); }, Code::unsupported, {"format 2", "newer"}));
}

TEST(Encoding, RefusesEveryCutAndEveryChangedByte) {
  const Game game = sample_game();
  const Bytes bytes = sample_world(game).snapshot().encode();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    Bytes damaged = bytes;
    damaged[at] ^= std::byte{0x10};
    ASSERT_TRUE(fails([&] { Snapshot::decode(game, damaged); }, Code::bad_data)) << at;
    ASSERT_TRUE(fails([&] { Snapshot::decode(game, ByteView{bytes}.first(at)); }, Code::bad_data)) << at;
  }
}

TEST(Encoding, RefusesDamageUnderAGoodChecksumOrGivesTheRightState) {
  World world = sample_world(sample_game());
  const Snapshot before = world.snapshot();
  churn(world);
  const Bytes base = before.encode();
  const Bytes forward = diff(before, world.snapshot()).encode();
  Random random{1};
  int refused = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    const bool whole = turn % 2 == 0;
    Bytes damaged = whole ? base : forward;
    damaged.resize(damaged.size() - 8);
    for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) {
      damaged[random.below(damaged.size())] =
          static_cast<std::byte>(random.below(random.chance(0.5F) ? 8 : 256));
    }
    ByteWriter{damaged}.fixed(hash_bytes(damaged));
    const Game game;
    try {
      const Snapshot result = whole ? Snapshot::decode(game, damaged)
                                    : Delta::decode(Snapshot::decode(game, base), damaged).after();
      ASSERT_EQ(result.hash(), whole ? before.hash() : world.hash());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
}

TEST(Encoding, LoadsWhateverCanBeSaved) {
  enum class Side : bool { left, right };
  struct Terrain {
    std::array<std::array<float, 513>, 513> heights;
    Side side;
  };
  World world{Game{}};
  world.set_resource(Value{type_of<Terrain>()});
  world.patch_resource([](Terrain& terrain) { terrain.side = Side::right; });
  const Value tag{record_type("UnsavedTag", {}, true)};
  world.spawn_values({&tag, 1});
  const World loaded = reload(world, Game{});
  EXPECT_EQ(loaded.resource<Terrain>().side, Side::right);
  EXPECT_EQ(loaded.hash(), world.hash());

  const Type* nested = &type_of<int>();
  for (int depth = 0; depth < max_type_depth; ++depth) nested = &record_type("Deep", {{"inner", *nested}});
  world.set_resource(Value{*nested});
  EXPECT_EQ(reload(world, Game{}).hash(), world.hash());
  EXPECT_TRUE(fails([&] { list_type(*nested); }, Code::limit, {"32 deep"}));
}

TEST(Encoding, BlamesTheDataForAComponentThatHasSinceChanged) {
  World old{Game{}};
  const Value value{record_type("Health", {{"hp", type_of<float>()}})};
  old.spawn_values({&value, 1});
  EXPECT_TRUE(
      fails([&] { healths(reload(old, Game{})); }, Code::type_conflict, {"the data holds", "hp: f32"}));
}

TEST(Encoding, RefusesAnEnumeratorThatNowMeansSomethingElse) {
  const auto mood = [](const std::vector<Enumerator>& enumerators) -> const Type& {
    return record_type("Mood", {{"now", list_type(enumeration_type("Temper", type_of<int>(), enumerators))}});
  };
  World world{Game{}};
  world.set_resource(Value{mood({{"calm", 0}, {"angry", 1}})});
  const Game extended;
  const Game reordered;
  extended.declare(mood({{"calm", 0}, {"angry", 1}, {"sad", 2}}));
  reordered.declare(mood({{"calm", 0}, {"sad", 1}, {"angry", 2}}));
  EXPECT_EQ(reload(world, extended).hash(), world.hash());
  EXPECT_TRUE(fails([&] { reload(world, reordered); }, Code::type_conflict, {"Temper::angry as 1"}));
}

}  // namespace
