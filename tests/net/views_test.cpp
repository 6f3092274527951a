#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <set>

#include <orrery/core/emit.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/views.hpp>
#include <orrery/net/feed.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "net/busy_game.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::size_t header_bytes = 9;

struct Purse {
  std::uint32_t coins = 0;
};
struct Veil {
  Entity lifted_for;
};
struct Weather {
  float wind = 0;
  Entity eye;
};
struct Cheer {
  Entity who;
};
struct Whisper {
  Entity to;
  std::string text;
};

/// One client's end, with the server's note of it.
struct Watcher {
  Watcher(Feed& feed, Entity own)
      : player(own), viewer(own), mirror(feed.schema(), feed.snapshot().game().types()) {
    look(feed);
  }
  /// Returns the update's size.
  std::size_t look(Feed& feed) {
    const ByteView update = feed.update_for(viewer);
    mirror.apply(update);
    return update.size();
  }
  template <class T>
  const T* sees(Entity entity) const {
    return mirror.world().try_get<T>(mirror.local_id(entity));
  }

  Entity player;
  Viewer viewer;
  Mirror mirror;
};

class Views : public testing::Test {
 protected:
  Views() {
    add_players(game);
    game.declare<Parent>();
    game.declare<OwnedBy>();
    annotate<Purse>(game, {.seen_by = SeenBy::owner});
  }

  World& start() { return started_.emplace(game); }
  void hide_what_is_veiled() {
    add_view_rule(game, {&type_of<Veil>(), [](const WorldView& world, Entity player, Entity entity) {
                           return world.get<Veil>(entity).lifted_for == player;
                         }});
  }

  Game game = replicating_game();

 private:
  std::optional<World> started_;
};

bool is_near(const WorldView& world, Entity player, Entity entity, float distance) {
  const Place* from = world.try_get<Place>(player);
  const Place* to = world.try_get<Place>(entity);
  return !to || (from && std::hypot(from->x - to->x, from->y - to->y, from->z - to->z) <= distance);
}

/// By the manual's words, one entity at a time.
View expected_view(const WorldView& world, Entity player, std::optional<float> distance) {
  const auto is_visible = [&](Entity entity) {
    for (Entity up = entity; up; up = parent_of(world, up)) {
      if (world.has<Veil>(up) && world.get<Veil>(up).lifted_for != player) return false;
    }
    return !distance || !player || owner_of(world, entity) == player ||
           is_near(world, player, entity, *distance);
  };
  const auto is_sent = [&](Entity entity, const Type* type) {
    if (type == &type_of<Purse>()) return player && owner_of(world, entity) == player;
    return std::ranges::count(world.game().replicated(), type) > 0;
  };
  const auto is_in_view = [&](Entity entity) {
    return world.alive(entity) && is_visible(entity) &&
           std::ranges::any_of(world.types_of(entity),
                               [&](const Type* type) { return is_sent(entity, type); });
  };
  View view;
  world.each([&](Entity entity) {
    for (const Type* type : world.types_of(entity)) {
      if (!is_visible(entity) || !is_sent(entity, type)) continue;
      Value value{*type, world.get(entity, *type)};
      visit_entities(*type, value.data(),
                     [&](Entity& target) { target = is_in_view(target) ? target : Entity{}; });
      view[to_string(entity) + " " + type->name] = to_json(*type, value.data());
    }
  });
  return view;
}

void stir_views(World& world, Random& random, std::span<const Entity> players) {
  std::vector<Entity> things;
  world.each([&](Entity entity, Without<PlayerSeat>) { things.push_back(entity); });
  const auto any_of = [&](std::span<const Entity> some) {
    return some[random.below(static_cast<std::uint32_t>(some.size()))];
  };
  // Whole numbers, so that no distance is near the limit.
  const auto along = [&] { return static_cast<float>(random.below(16)) - 8; };
  const Place place{along(), static_cast<float>(random.below(3)), along()};
  if (things.size() < 30) return void(world.spawn(place, Purse{random.below(9)}));
  const Entity thing = any_of(things);
  const Entity other = random.chance(0.5F) ? any_of(things) : any_of(players);
  switch (random.below(12)) {
    case 0:
      return world.despawn(thing);
    case 1:
      return world.set(thing, OwnedBy{any_of(players)});
    case 2:
      return world.remove<OwnedBy>(thing);
    case 3:
      return world.set(thing, Veil{any_of(players)});
    case 4:
      return world.remove<Veil>(thing);
    case 5:
      return other.index < thing.index ? world.set(thing, Parent{other}) : world.remove<Parent>(thing);
    case 6:
      return world.set(other, Purse{random.below(1000)});
    case 7:
      return world.remove<Place>(other);
    case 8:
      return world.set(other, Friends{thing, {any_of(players)}});
    case 9:
      return world.remove<Purse>(other);
    default:
      return world.set(other, place);
  }
}

TEST(View, EachPlayerMirrorsExactlyWhatItMaySee) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::optional<float> distance = seed % 2 == 0 ? std::optional{4.5F} : std::nullopt;
    const bool has_rule = seed % 4 < 2;
    Game game = replicating_game();
    add_players(game);
    annotate<Purse>(game, {.seen_by = SeenBy::owner});
    if (distance) set_view_distance(game, *distance, &type_of<Place>());
    if (has_rule) {
      add_view_rule(game, {&type_of<Veil>(), [](const WorldView& world, Entity player, Entity entity) {
                             return world.get<Veil>(entity).lifted_for == player;
                           }});
    }
    World world{game};
    const std::array<Entity, 3> players{world.spawn(PlayerSeat{"a", {}}, Place{}),
                                        world.spawn(PlayerSeat{"b", {}}, Place{}),
                                        world.spawn(PlayerSeat{"c", {}}, Place{})};
    Feed feed{world.light_snapshot()};
    std::vector<Watcher> watchers;
    for (const Entity player : {players[0], players[1], players[2], Entity{}})
      watchers.emplace_back(feed, player);
    Random random{seed};
    Snapshot earlier = world.snapshot();
    for (int look = 0; look < 120; ++look) {
      for (std::uint32_t changes = random.below(look % 2 == 0 ? 40 : 4); changes > 0; --changes)
        stir_views(world, random, players);
      if (!has_rule) world.remove_all<Veil>(game.query<With<Veil>>());
      if (random.chance(0.05F)) earlier = world.snapshot();
      if (random.chance(0.05F)) world.restore(earlier);
      feed.advance(world.light_snapshot());
      for (Watcher& watcher : watchers) {
        if (random.chance(0.1F)) continue;
        watcher.look(feed);
        ASSERT_EQ(view_of(watcher.mirror), expected_view(world, watcher.player, distance))
            << "seed " << seed << ", look " << look << ", player " << to_string(watcher.player);
      }
    }
  }
}

TEST_F(Views, WhatLeftTheViewComesBackChangedAndWhatIsHiddenTakesNoBytes) {
  set_view_distance(game, 10, &type_of<Place>());
  hide_what_is_veiled();
  World& world = start();
  const Entity player = world.spawn(PlayerSeat{"a", {}}, Place{});
  const Entity roamer = world.spawn(Place{10}, Label{"old"});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, player};
  const auto look = [&] {
    feed.advance(world.light_snapshot());
    return watcher.look(feed);
  };
  EXPECT_EQ(watcher.sees<Label>(roamer)->text, "old");
  world.set(roamer, Place{10.01F});
  look();
  EXPECT_EQ(watcher.mirror.local_id(roamer), Entity{});

  world.set(roamer, Label{"new"});
  const Entity far = world.spawn(Place{50}, Label{"far"});
  const Entity veiled = world.spawn(Place{}, Veil{});
  EXPECT_EQ(look(), header_bytes);
  world.set(far, Place{60});
  world.set(veiled, Label{"secret"});
  EXPECT_EQ(look(), header_bytes);
  world.despawn(far);
  world.despawn(veiled);
  EXPECT_EQ(look(), header_bytes);

  world.set(player, Place{1});
  look();
  EXPECT_EQ(watcher.sees<Label>(roamer)->text, "new");
}

TEST_F(Views, AReferenceWaitsForItsTargetToComeIntoView) {
  set_view_distance(game, 10, &type_of<Place>());
  World& world = start();
  const Entity target = world.spawn(Place{15});
  const Entity player = world.spawn(PlayerSeat{"a", {}}, Place{}, Friends{target, {}});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, player};
  for (int tick = 1; tick <= 5; ++tick) {
    EXPECT_EQ(watcher.sees<Friends>(player)->best, Entity{});
    world.set(target, Place{static_cast<float>(15 - tick)});
    feed.advance(world.light_snapshot());
    watcher.look(feed);
  }
  EXPECT_EQ(watcher.mirror.server_id(watcher.sees<Friends>(player)->best), target);
}

TEST_F(Views, AChildIsWhereItsWorldTransformPutsItAndWildPlacesAreFar) {
  add_hierarchy(game);
  game.replicate<Transform>();
  set_view_distance(game, 10);
  World& world = start();
  const Entity player = world.spawn(PlayerSeat{"a", {}}, Transform{});
  const Entity far = world.spawn(Transform{{100, 0, 0}});
  const Entity child = world.spawn(Transform{{1, 0, 0}}, Parent{far});
  world.spawn(Transform{{std::numeric_limits<float>::quiet_NaN(), 0, 0}});
  world.spawn(Transform{{0, -std::numeric_limits<float>::infinity(), 1e30F}});
  world.step();
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, player};
  EXPECT_EQ(watcher.mirror.world().size(), 1U);

  detach(world, child, Keep::transform);
  world.step();
  feed.advance(world.light_snapshot());
  watcher.look(feed);
  EXPECT_EQ(watcher.sees<Transform>(child)->position.x, 1);
}

TEST_F(Views, ARuleThatThrowsHidesAndIsReported) {
  add_view_rule(game, {&type_of<Veil>(),
                       [](const WorldView&, Entity, Entity) -> bool { throw std::runtime_error{"torn"}; }});
  World& world = start();
  world.spawn(Place{}, Veil{});
  Feed feed{world.light_snapshot()};
  EXPECT_EQ(Watcher(feed, {}).mirror.world().size(), 0U);
  EXPECT_THAT(feed.take_fault(), HasSubstr("the view rule for Veil failed: torn"));
  EXPECT_EQ(feed.take_fault(), "");
}

TEST_F(Views, APrecisionRoundsAndAChangeBelowItIsNotSent) {
  annotate<Place>(game, {.seen_by = SeenBy::all, .fields = {{.name = "x", .precision = 0.25}}});
  World& world = start();
  const Entity entity = world.spawn(Place{1.1F, 1.1F});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, {}};
  const auto x_after = [&](float x) {
    world.set(entity, Place{x, 1.1F});
    feed.advance(world.light_snapshot());
    const std::size_t size = watcher.look(feed);
    return std::pair{watcher.sees<Place>(entity)->x, size > header_bytes};
  };
  EXPECT_EQ(watcher.sees<Place>(entity)->y, 1.1F);
  EXPECT_EQ(x_after(0.9F), std::pair(1.0F, false));
  EXPECT_EQ(x_after(-7.3F), std::pair(-7.25F, true));
  EXPECT_EQ(x_after(1e20F), std::pair(0x1p29F, true));
  EXPECT_EQ(x_after(-std::numeric_limits<float>::infinity()), std::pair(-0x1p29F, true));
  EXPECT_EQ(x_after(std::numeric_limits<float>::quiet_NaN()), std::pair(0.0F, true));
}

TEST_F(Views, ARunOfNeighboursIsRoundedAsASingleRowIs) {
  annotate<Place>(game, {.seen_by = SeenBy::all, .fields = {{.name = "x", .precision = 0.25}}});
  World& world = start();
  world.spawn_many(100, Place{7});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, {}};
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::array xs{0.125F, 0.375F,   -0.125F,   7.1F,
                      -1e20F, infinity, -infinity, std::numeric_limits<float>::quiet_NaN(),
                      3e8F};
  for (std::uint32_t turn = 0; turn < 3; ++turn) {
    world.each([&](Entity entity, Place& place) {
      place = {xs.at((entity.index + turn) % xs.size()), place.y + 1, 0,
               static_cast<std::uint16_t>(place.heading - entity.index)};
    });
    feed.advance(world.light_snapshot());
    watcher.look(feed);
    EXPECT_EQ(view_of(watcher.mirror), view_of(Watcher(feed, {}).mirror));
  }
}

TEST_F(Views, InAWideWorldAPlayerSeesExactlyWhatIsNear) {
  set_view_distance(game, 4.5F, &type_of<Place>());
  World& world = start();
  const Entity player = world.spawn(PlayerSeat{"a", {}}, Place{});
  world.spawn_many(3000, Place{});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, player};
  Random random{1};
  for (int look = 0; look < 10; ++look) {
    const auto along = [&] { return static_cast<float>(random.below(60)) - 30; };
    world.each([&](Place& place) { place = {along(), along(), along()}; });
    feed.advance(world.light_snapshot());
    watcher.look(feed);
    ASSERT_EQ(view_of(watcher.mirror), expected_view(world, player, 4.5F));
  }
}

TEST_F(Views, APlayerWhoStandsStillSeesAFewOthersComeMoveAndGo) {
  set_view_distance(game, 4.5F, &type_of<Place>());
  World& world = start();
  const Entity player = world.spawn(PlayerSeat{"a", {}}, Place{});
  Random random{2};
  const auto along = [&] { return static_cast<float>(random.below(14)) - 7; };
  const auto anywhere = [&] { return Place{along(), along(), along()}; };
  std::vector<Entity> others(500);
  for (Entity& other : others) other = world.spawn(anywhere());
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, player};
  for (int look = 0; look < 60; ++look) {
    for (int change = 0; change < look % 4 * 12; ++change) {
      Entity& other = others[random.below(500)];
      if (change % 3 == 0) world.despawn(std::exchange(other, world.spawn(anywhere())));
      world.set(other, anywhere());
    }
    if (look % 7 == 0) world.set(player, anywhere());
    feed.advance(world.light_snapshot());
    if (look % 11 == 0) continue;
    watcher.look(feed);
    ASSERT_EQ(view_of(watcher.mirror), expected_view(world, player, 4.5F)) << look;
  }
}

TEST_F(Views, AResourceThatAllSeeComesChangesAndGoes) {
  annotate<Weather>(game, {Role::resource, "", SeenBy::all});
  World& world = start();
  const Entity eye = world.spawn(Secret{});
  world.set_resource(Weather{3, eye});
  world.set_resource(Secret{7});
  Feed feed{world.light_snapshot()};
  Watcher watcher{feed, {}};
  const World& mirror = watcher.mirror.world();
  EXPECT_EQ(mirror.resource<Weather>().wind, 3);
  EXPECT_EQ(mirror.try_resource<Secret>(), nullptr);

  world.set(eye, Marked{});
  feed.advance(world.light_snapshot());
  watcher.look(feed);
  EXPECT_TRUE(mirror.has<Marked>(mirror.resource<Weather>().eye));
  world.remove_resource<Weather>();
  feed.advance(world.light_snapshot());
  watcher.look(feed);
  EXPECT_EQ(mirror.try_resource<Weather>(), nullptr);
}

TEST_F(Views, EventsReachThoseTheyAreForAlsoFromTicksThatAreNotSent) {
  annotate<Cheer>(game, {Role::event, "", SeenBy::all});
  annotate<Whisper>(game, {Role::event, "", SeenBy::owner});
  game.system("talk", [](World& world) {
    const Entity ada = find_player(world, "ada");
    const Entity bob = find_player(world, "bob");
    if (world.tick() > 1) return;
    const Entity star = world.entities(world.game().query<With<Marked>>()).at(0);
    world.despawn(star);
    emit(world, Cheer{star});
    emit(world, Whisper{ada, "one"});
    emit(world, tell({ada, bob}, Whisper{{}, "both"}));
    emit(world, tell({ada}, Secret{1}));
    emit(world, Secret{2});
  });
  World& world = start();
  const Entity ada = world.spawn(PlayerSeat{"ada", {}});
  const Entity bob = world.spawn(PlayerSeat{"bob", {}});
  const Entity star = world.spawn(Marked{});
  Feed feed{world.light_snapshot()};
  std::array watchers{Watcher{feed, ada}, Watcher{feed, bob}, Watcher{feed, {}}};
  const Entity local_star = watchers[2].mirror.local_id(star);
  for (int tick = 0; tick < 2; ++tick) {
    world.step();
    feed.hand_out_events(world, std::array{&watchers[0].viewer, &watchers[1].viewer, &watchers[2].viewer});
  }
  feed.advance(world.light_snapshot());

  std::vector<std::set<std::string>> heard;
  for (Watcher& watcher : watchers) {
    watcher.look(feed);
    heard.emplace_back();
    for (const Whisper& whisper : watcher.mirror.events<Whisper>()) heard.back().insert(whisper.text);
    EXPECT_EQ(watcher.mirror.events().size(), heard.back().size() + 1);
  }
  EXPECT_THAT(heard, ElementsAre(ElementsAre("both", "one"), ElementsAre("both"), IsEmpty()));
  EXPECT_EQ(watchers[2].mirror.events<Cheer>().at(0).who, local_star);
  watchers[0].look(feed);
  EXPECT_THAT(watchers[0].mirror.events(), IsEmpty());
}

}  // namespace
}  // namespace orrery::test
