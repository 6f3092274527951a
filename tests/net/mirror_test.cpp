#include <orrery/net/mirror.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/net/feed.hpp>

#include "core/schema/binary.hpp"
#include "net/busy_game.hpp"
#include "net/messages.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// With no `known` types, it has nothing but the welcome's descriptions.
Mirror join(Feed& feed, Viewer& viewer, const std::vector<const Type*>& known = {}) {
  Mirror mirror{protocol::decode_welcome(encode(protocol::Welcome{{}, feed.schema()})).schema, known};
  mirror.apply(feed.update_for(viewer));
  return mirror;
}

ByteView baseline_of(Feed& feed) {
  Viewer newcomer;
  return feed.update_for(newcomer);
}

class Mirroring : public testing::Test {
 protected:
  Bytes next_delta() {
    feed.advance(world.light_snapshot());
    const ByteView delta = feed.update_for(viewer);
    return {delta.begin(), delta.end()};
  }
  Bytes send() {
    Bytes delta = next_delta();
    mirror.apply(delta);
    EXPECT_EQ(view_of(mirror), view_of(world));
    return delta;
  }

  Game game = replicating_game();
  World world{game};
  Feed feed{world.light_snapshot()};
  Viewer viewer;
  Mirror mirror = join(feed, viewer, game.replicated());
};

/// The kind, a small tick, the hash, the inputs and no events.
constexpr std::size_t header_bytes = 9;

TEST(Mirror, FollowsRandomChangesRewindsAndMissedDeltas) {
  const Game game = busy_game();
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    World world{game, {.seed = seed}};
    Random random{seed};
    Feed feed{world.light_snapshot()};
    std::array<Viewer, 3> viewers;
    Mirror typed = join(feed, viewers[0], game.replicated());
    Mirror described = join(feed, viewers[1]);
    Mirror forgetful = join(feed, viewers[2]);
    Snapshot earlier = world.snapshot();
    for (int look = 0; look < 60; ++look) {
      for (std::uint32_t ticks = random.below(3); ticks > 0; --ticks) world.step();
      if (random.chance(0.1F)) earlier = world.snapshot();
      if (random.chance(0.1F)) world.restore(earlier);

      feed.advance(world.light_snapshot());
      typed.apply(feed.update_for(viewers[0]));
      described.apply(feed.update_for(viewers[1]));
      ASSERT_EQ(view_of(typed), view_of(world)) << "seed " << seed << ", look " << look;
      ASSERT_EQ(view_of(described), view_of(world)) << "seed " << seed << ", look " << look;
      ASSERT_EQ(typed.tick(), world.tick());
      if (look % 7 != 0) continue;
      forgetful.apply(feed.update_for(viewers[2]));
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
  EXPECT_EQ(send().size(), header_bytes);
  world.despawn(hidden);
  world.remove<Secret>(seen);
  EXPECT_EQ(send().size(), header_bytes);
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
  mirror.apply(baseline_of(feed));
  EXPECT_TRUE(mirror.world().has<Marked>(local));
}

TEST_F(Mirroring, AMovedEntityCostsTheDifferencesOfItsChangedFieldsAndOneByte) {
  world.spawn_many(1000, Place{100, 100, 100});
  send();
  // Floats near 100 lie 2^-17 apart, so each axis moves by 2^12 of them, which takes two bytes.
  world.each([](Place& place) { place.x = place.y = place.z = 100.03125F; });
  // The block's kind, its count of two bytes, and one mask.
  EXPECT_EQ(send().size(), header_bytes + 4 + 7000);
}

TEST_F(Mirroring, ADeltaHasTheDocumentedBytes) {
  world.spawn(Secret{});
  const Entity entity = world.spawn(Place{});
  send();
  const Place place{.heading = 0x0102};
  world.set(entity, place);
  const Bytes delta = send();

  // Place is the fourth component by name, and `heading` its fourth field.
  Bytes expected{std::byte{5}, std::byte{0}};
  ByteWriter out{expected};
  std::uint32_t hash = 4;
  for (const std::uint32_t word : {entity.index, entity.generation, 0U, 0U, 0U, 0x0102U}) {
    hash = (hash ^ word) * 0x9e3779b1;
    hash ^= hash >> 15U;
  }
  out.fixed(hash);
  for (const unsigned number : {0U, 0U, 0U, 4 * 3 + 2U, 1U, 2 * entity.index * 2 + 1, 0b1000U, 2 * 0x0102U})
    out.varint(number);
  EXPECT_EQ(delta, expected);
}

TEST_F(Mirroring, AMissedDeltaFailsTheHashAndLeavesTheWorldAsItWas) {
  const Entity entity = world.spawn(Place{});
  send();
  const View before = view_of(mirror);
  world.set(entity, Place{1, 0});
  next_delta();
  world.set(entity, Place{1, 1});
  world.spawn(Marked{});
  const Bytes second = next_delta();

  EXPECT_THAT([&] { mirror.apply(second); },
              ThrowsMessage<Error>(AllOf(HasSubstr("hash differs"), HasSubstr("Join the room again"))));
  EXPECT_EQ(view_of(mirror), before);
  EXPECT_THROW(mirror.apply(baseline_of(feed)), Error);
}

TEST_F(Mirroring, ARefusedUpdateLeavesTheIdsAsTheyWere) {
  const Entity gone = world.spawn(Place{});
  const Entity moved = world.spawn(Place{});
  send();
  const Entity local = mirror.local_id(gone);
  world.set(moved, Place{1});
  next_delta();
  world.despawn(gone);
  const Entity newcomer = world.spawn(Marked{});

  EXPECT_THROW(mirror.apply(next_delta()), Error);
  EXPECT_EQ(mirror.local_id(gone), local);
  EXPECT_EQ(mirror.server_id(local), gone);
  EXPECT_EQ(mirror.local_id(newcomer), Entity{});
}

TEST_F(Mirroring, RefusesADeltaBeforeAnyBaseline) {
  Mirror fresh{feed.schema()};
  EXPECT_THAT([&] { fresh.apply(send()); }, ThrowsMessage<Error>(HasSubstr("before any baseline")));
}

TEST_F(Mirroring, RefusesAKnownTypeWithOtherFieldsByName) {
  const Type& other = record_type("Place", {{"x", type_of<double>()}});
  EXPECT_THAT([&] { join(feed, viewer, {&other}); },
              ThrowsMessage<Error>(AllOf(HasSubstr("Place { x: f64 }"), HasSubstr("same game"))));
}

TEST(Mirror, ACutOrAlteredDeltaNeverGivesAWrongView) {
  World world{busy_game()};
  for (int i = 0; i < 5; ++i) world.step();
  const Snapshot before = world.light_snapshot();
  Feed first{before};
  world.step();
  Feed second{before};
  Viewer follower;
  second.update_for(follower);
  second.advance(world.light_snapshot());
  const ByteView delta = second.update_for(follower);
  ASSERT_GT(delta.size(), 50U);

  std::size_t refused = 0;
  const auto try_damaged = [&](ByteView damaged) {
    Viewer viewer;
    Mirror mirror = join(first, viewer);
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
    try_damaged(delta.first(place));
    Bytes altered{delta.begin(), delta.end()};
    altered[place] ^= std::byte{1} << place % 8;
    try_damaged(altered);
  }
  EXPECT_GT(refused, delta.size() * 19 / 10);
}

}  // namespace
}  // namespace orrery::test
