#include <orrery/net/mirror.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/net/feed.hpp>

#include "net/busy_game.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// With no `known` types, it has nothing but the welcome's descriptions.
Mirror join(Feed& feed, const std::vector<const Type*>& known = {}) {
  Mirror mirror{protocol::decode_welcome(*feed.welcome()), known};
  mirror.apply(*feed.baseline());
  return mirror;
}

class Mirroring : public testing::Test {
 protected:
  SharedMessage send() {
    SharedMessage delta = feed.advance(world.light_snapshot());
    mirror.apply(*delta);
    EXPECT_EQ(view_of(mirror), view_of(world));
    return delta;
  }

  Game game = replicating_game();
  World world{game};
  Feed feed{world.light_snapshot()};
  Mirror mirror = join(feed, game.replicated());
};

/// The kind, a small tick and the hash.
constexpr std::size_t header_bytes = 10;

TEST(Mirror, FollowsRandomChangesRewindsAndMissedDeltas) {
  const Game game = busy_game();
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    World world{game, {.seed = seed}};
    Random random{seed};
    Feed feed{world.light_snapshot()};
    Mirror typed = join(feed, game.replicated());
    Mirror described = join(feed);
    Mirror forgetful = join(feed);
    Snapshot earlier = world.snapshot();
    for (int look = 0; look < 60; ++look) {
      for (std::uint32_t ticks = random.below(3); ticks > 0; --ticks) world.step();
      if (random.chance(0.1F)) earlier = world.snapshot();
      if (random.chance(0.1F)) world.restore(earlier);

      const SharedMessage delta = feed.advance(world.light_snapshot());
      typed.apply(*delta);
      described.apply(*delta);
      ASSERT_EQ(view_of(typed), view_of(world)) << "seed " << seed << ", look " << look;
      ASSERT_EQ(view_of(described), view_of(world)) << "seed " << seed << ", look " << look;
      ASSERT_EQ(typed.tick(), world.tick());
      ASSERT_EQ(typed.hash(), Feed{world.light_snapshot()}.hash());
      if (look % 7 != 0) continue;
      forgetful.apply(*feed.baseline());
      ASSERT_EQ(view_of(forgetful), view_of(world)) << "seed " << seed << ", look " << look;
    }
    EXPECT_GT(typed.world().size(), 5U);
  }
}

TEST_F(Mirroring, AReferenceIsNullUntilItsTargetArrivesAndAfterItLeaves) {
  const Entity target = world.spawn(Secret{});
  const Entity holder = world.spawn(Friends{target, {}});
  const auto best = [&] { return mirror.world().get<Friends>(mirror.local_id(holder)).best; };
  send();
  EXPECT_EQ(best(), Entity{});

  world.set(target, Place{5});
  send();
  EXPECT_EQ(mirror.world().get<Place>(best()).x, 5);

  world.despawn(target);
  ASSERT_EQ(world.spawn(Place{6}).index, target.index);
  send();
  EXPECT_EQ(best(), Entity{});
}

TEST_F(Mirroring, AnEntityThatLeftTheViewComesBackWithItsNewValues) {
  const Entity entity = world.spawn(Place{1}, Secret{});
  send();
  world.remove<Place>(entity);
  send();
  EXPECT_EQ(mirror.world().size(), 0U);
  world.set(entity, Place{2});
  send();
  EXPECT_EQ(mirror.world().get<Place>(mirror.local_id(entity)).x, 2);
}

TEST_F(Mirroring, WhatIsNotReplicatedTakesNoBytes) {
  const Entity seen = world.spawn(Place{}, Secret{1});
  send();
  const Entity hidden = world.spawn(Secret{2});
  world.set(seen, Secret{3});
  EXPECT_EQ(send()->size(), header_bytes);
  world.despawn(hidden);
  world.remove<Secret>(seen);
  EXPECT_EQ(send()->size(), header_bytes);
}

TEST_F(Mirroring, AReusedSlotIsADeathAndANewEntity) {
  const Entity first = world.spawn(Place{1});
  send();
  const Entity first_local = mirror.local_id(first);
  world.despawn(first);
  const Entity second = world.spawn(Place{1});
  ASSERT_EQ(second.index, first.index);
  send();
  EXPECT_FALSE(mirror.world().alive(first_local));
  EXPECT_EQ(mirror.local_id(first), Entity{});
  EXPECT_TRUE(mirror.world().alive(mirror.local_id(second)));
}

TEST_F(Mirroring, AnEntityKeepsItsIdThroughASwapOfComponentsAndANewBaseline) {
  const Entity entity = world.spawn(Place{});
  send();
  const Entity local = mirror.local_id(entity);
  world.remove<Place>(entity);
  world.set(entity, Marked{});
  send();
  mirror.apply(*feed.baseline());
  EXPECT_TRUE(mirror.world().has<Marked>(local));
}

TEST_F(Mirroring, AMovedEntityCostsItsChangedFieldsAndOneByte) {
  world.spawn_many(1000, Place{});
  send();
  world.each([](Place& place) { place.x = place.y = place.z = 1; });
  // The block's kind, its count of two bytes, and one mask.
  EXPECT_EQ(send()->size(), header_bytes + 4 + 1000 * (3 * sizeof(float) + 1));
}

TEST_F(Mirroring, ADeltaHasTheDocumentedBytes) {
  world.spawn(Secret{});
  const Entity entity = world.spawn(Place{});
  send();
  const Place place{.heading = 0x0102};
  world.set(entity, place);
  const Bytes delta = *send();

  // Place is the fourth component by name, and `heading` its fourth field.
  Bytes expected{std::byte{5}, std::byte{0}};
  ByteWriter out{expected};
  out.fixed(hash_bytes(to_bytes(place), entity.bits() + 4 * 0x9e3779b97f4a7c15));
  for (const unsigned number : {3 * 3 + 2U, 1U, 2 * entity.index * 2 + 1, 0b1000U}) out.varint(number);
  out.fixed(place.heading);
  EXPECT_EQ(delta, expected);
}

TEST_F(Mirroring, AMissedDeltaFailsTheHashAndLeavesTheWorldAsItWas) {
  const Entity entity = world.spawn(Place{});
  send();
  const View before = view_of(mirror);
  world.set(entity, Place{1, 0});
  feed.advance(world.light_snapshot());
  world.set(entity, Place{1, 1});
  world.spawn(Marked{});
  const SharedMessage second = feed.advance(world.light_snapshot());

  EXPECT_THAT([&] { mirror.apply(*second); },
              ThrowsMessage<Error>(AllOf(HasSubstr("hash differs"), HasSubstr("Join the world again"))));
  EXPECT_EQ(view_of(mirror), before);
  EXPECT_THROW(mirror.apply(*feed.baseline()), Error);
}

TEST_F(Mirroring, ARefusedUpdateLeavesTheIdsAsTheyWere) {
  const Entity gone = world.spawn(Place{});
  const Entity moved = world.spawn(Place{});
  send();
  const Entity local = mirror.local_id(gone);
  world.set(moved, Place{1});
  feed.advance(world.light_snapshot());
  world.despawn(gone);
  const Entity newcomer = world.spawn(Marked{});

  EXPECT_THROW(mirror.apply(*feed.advance(world.light_snapshot())), Error);
  EXPECT_EQ(mirror.local_id(gone), local);
  EXPECT_EQ(mirror.server_id(local), gone);
  EXPECT_EQ(mirror.local_id(newcomer), Entity{});
}

TEST_F(Mirroring, RefusesADeltaBeforeAnyBaseline) {
  Mirror fresh{protocol::decode_welcome(*feed.welcome())};
  EXPECT_THAT([&] { fresh.apply(*send()); }, ThrowsMessage<Error>(HasSubstr("before any baseline")));
}

TEST_F(Mirroring, RefusesAKnownTypeWithOtherFieldsByName) {
  const Type& other = record_type("Place", {{"x", type_of<double>()}});
  EXPECT_THAT([&] { join(feed, {&other}); },
              ThrowsMessage<Error>(AllOf(HasSubstr("Place { x: f64 }"), HasSubstr("same game"))));
}

TEST(Mirror, ACutOrAlteredDeltaNeverGivesAWrongView) {
  World world{busy_game()};
  for (int i = 0; i < 5; ++i) world.step();
  const Snapshot before = world.light_snapshot();
  Feed first{before};
  world.step();
  const Bytes delta = *Feed{before}.advance(world.light_snapshot());
  ASSERT_GT(delta.size(), 50U);

  std::size_t refused = 0;
  const auto try_damaged = [&](ByteView damaged) {
    Mirror mirror = join(first);
    try {
      mirror.apply(damaged);
      EXPECT_EQ(view_of(mirror), view_of(world));
    } catch (const Error& error) {
      ++refused;
      EXPECT_EQ(error.code(), Code::bad_data);
      EXPECT_EQ(view_of(mirror), view_of(before));
    }
  };
  for (std::size_t place = 0; place < delta.size(); ++place) {
    try_damaged(ByteView{delta}.first(place));
    Bytes altered = delta;
    altered[place] ^= std::byte{1} << place % 8;
    try_damaged(altered);
  }
  EXPECT_GT(refused, delta.size() * 19 / 10);
}

}  // namespace
}  // namespace orrery::test
