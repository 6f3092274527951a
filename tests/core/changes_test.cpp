#include <cmath>
#include <set>

#include "core/fixture.hpp"

namespace {

/// "+3" for an addition of 3, "-3" for a removal, and "3>4" for an edit.
std::string spell(const Health* before, const Health* after) {
  if (!before) return "+" + std::to_string(after->points);
  return after ? std::to_string(before->points) + ">" + std::to_string(after->points)
               : "-" + std::to_string(before->points);
}

std::vector<std::string> changes(const Snapshot& before, const World& world) {
  std::vector<std::string> found;
  diff(before, world.snapshot()).each<Health>([&](Entity, const Health* old, const Health* now) {
    found.push_back(spell(old, now));
  });
  return found;
}

TEST(Diff, TellsChangesByEntityWithRemovalsFirst) {
  World world{Game{}};
  const std::vector<Entity> ids = spawn_numbered(world, 6);
  const Snapshot before = world.snapshot();
  world.set(ids[5], Health{50});
  world.despawn(ids[0]);
  const Handle heir = world.spawn(Health{7});
  world.remove<Health>(ids[1]);

  EXPECT_THAT(changes(before, world), ElementsAre("-0", "-1", "5>50", "+7"));
  const Delta delta = diff(before, world.snapshot());
  EXPECT_THAT(delta.spawned(), ElementsAre(heir));
  EXPECT_THAT(delta.despawned(), ElementsAre(ids[0]));
  EXPECT_THAT(delta.changed_components(), ElementsAre(&type_of<Health>()));
  EXPECT_EQ(changes({}, world).size(), 5U);
}

TEST(Diff, SeesNoChangeInARowThatMovedOrAValueWrittenBack) {
  World world{Game{}};
  const std::vector<Entity> ids = spawn_numbered(world, 9000);
  const Snapshot before = world.snapshot();
  world.set(ids[3], Frozen{});
  world.each([](Health& health) { health.points *= 1; });
  world.remove<Health>(ids[4]);
  world.set(ids[4], Health{4});
  EXPECT_THAT(changes(before, world), IsEmpty());
  EXPECT_THAT(diff(before, world.snapshot()).changed_components(), ElementsAre(&type_of<Frozen>()));
}

TEST(Diff, ComparesFloatsByTheirBits) {
  World world{Game{}};
  const std::vector<Entity> ids = world.spawn_many(100, Position{NAN, 0, 0});
  const Snapshot before = world.snapshot();
  world.each([&](Entity entity, Position& p) { p.y = entity == ids[9] ? -0.0F : 0.0F; });
  std::vector<Entity> found;
  diff(before, world.snapshot()).changed<Position>([&](Entity entity, const Position&, const Position&) {
    found.push_back(entity);
  });
  EXPECT_THAT(found, ElementsAre(ids[9]));
  EXPECT_NE(world.hash(), before.hash());
}

template <class Word, std::size_t Count>
struct Sized {
  std::array<Word, Count> words;
};

/// Writes one word of some rows, by id or in a loop, and expects exactly those from each earlier snapshot.
template <class Word, std::size_t Count>
void expect_exact_changes() {
  using T = Sized<Word, Count>;
  Random random{Count};
  World world{Game{}};
  const std::vector<Entity> ids = world.spawn_many(4096 + 64 + 13, T{});
  std::vector<std::pair<Snapshot, std::set<Entity>>> followers;
  for (const std::uint32_t writes : {1, 30, 3000, 2, 500, 5}) {
    followers.emplace_back(world.snapshot(), std::set<Entity>{});
    std::set<Entity> chosen{ids.back()};
    while (chosen.size() <= writes) chosen.insert(ids[random.below(ids.size())]);
    const auto bump = [&](T& value) { ++value.words[random.below(Count)]; };
    if (writes % 100 == 0 && writes < 1000) {
      world.each([&](Entity entity, T& value) { chosen.contains(entity) ? bump(value) : void(); });
    } else {
      for (const Entity entity : chosen) world.patch(entity, bump);
    }
    for (auto& [seen, expected] : followers) {
      expected.insert(chosen.begin(), chosen.end());
      for (const Delta& delta : {diff(seen, world.snapshot()), diff(world.snapshot(), seen)}) {
        std::set<Entity> found;
        delta.changed<T>([&](Entity entity, const T&, const T&) { found.insert(entity); });
        ASSERT_EQ(found, expected) << sizeof(T) << " bytes, " << writes << " writes";
      }
    }
    if (writes == 30) followers.clear();
  }
}

TEST(Diff, FindsExactlyTheRowsWrittenAtEverySize) {
  []<std::size_t... Count>(std::index_sequence<Count...>) {
    (expect_exact_changes<std::uint32_t, Count>(), ...);
  }(std::index_sequence<1, 2, 3, 4, 5, 6, 7, 8, 10, 25>{});
  expect_exact_changes<std::uint8_t, 3>();
  expect_exact_changes<std::uint8_t, 35>();
}

Game watching_game(const std::vector<std::uint32_t>& periods) {
  Game game;
  for (const std::uint32_t period : periods) {
    const auto watch = [period](Changes<Health> seen, Emit<Label> report) {
      seen.each([&](Entity, const Health* before, const Health* after) {
        report({std::to_string(period) + ":" + spell(before, after)});
      });
    };
    game.system("watch" + std::to_string(period), watch).every(period);
  }
  return game;
}

std::vector<std::string> step_and_hear(World& world) {
  world.step();
  std::vector<std::string> heard;
  for (const Label& label : world.events<Label>()) heard.push_back(label.text);
  return heard;
}

TEST(Changes, ShowEveryRemovalOnceHoweverSeldomAFollowerLooks) {
  World world{watching_game({1, 7, 105})};
  const std::vector<Entity> ids = spawn_numbered(world, 100);
  while (world.tick() < 105) world.step();
  const Snapshot start = world.snapshot();
  Snapshot weekly = start;
  std::multiset<std::string> heard;
  for (std::size_t tick = 0; tick < 105; ++tick) {
    if (tick < 100) world.remove<Health>(ids[tick]);
    for (const std::string& text : step_and_hear(world)) heard.insert(text);
    if (tick % 7 != 6) continue;
    for (const std::string& text : changes(weekly, world)) heard.insert("weekly:" + text);
    weekly = world.snapshot();
  }
  for (const std::string& text : changes(start, world)) heard.insert("once:" + text);

  std::multiset<std::string> expected;
  for (const std::string follower : {"1", "7", "105", "weekly", "once"}) {
    for (int number = 0; number < 100; ++number) expected.insert(follower + ":-" + std::to_string(number));
  }
  EXPECT_EQ(heard, expected);
}

TEST(Changes, AreTheSameAfterAForkARestoreOrALoad) {
  World world{watching_game({2})};
  const std::vector<Entity> ids = spawn_numbered(world, 3);
  world.step();
  EXPECT_THAT(step_and_hear(world), ElementsAre("2:+0", "2:+1", "2:+2"));
  const Snapshot seen = world.snapshot();
  world.despawn(ids[0]);
  world.set(ids[1], Health{10});
  world.set(ids[2], Frozen{});
  world.step();
  world.spawn(Health{3});

  World forked = world.fork();
  World loaded = reload(world, watching_game({2}));
  World replayed = Delta::decode(seen, diff(seen, world.snapshot()).encode()).after().fork();
  World restored = world.fork();
  restored.step();
  restored.restore(world.snapshot());
  for (World* each : {&world, &forked, &loaded, &replayed, &restored}) {
    EXPECT_THAT(step_and_hear(*each), ElementsAre("2:-0", "2:1>10", "2:+3"));
    EXPECT_EQ(each->hash(), world.hash());
  }
}

TEST(Changes, MatchTheDiffWhileOtherEntitiesComeAndGo) {
  for (const std::size_t bystanders : {0, 5000}) {
    const Game game = watching_game({1});
    World world{game};
    world.spawn_many(bystanders, Position{});
    std::vector<Entity> known;
    Random random{bystanders};
    for (int turn = 0; turn < 500; ++turn) {
      const Snapshot before = world.snapshot();
      const Entity some = known.empty() ? Entity{} : known[random.below(known.size())];
      const std::uint32_t deed = random.below(8);
      if (deed < 2) known.push_back(deed == 0 ? world.spawn(Health{turn}) : world.spawn(Position{}));
      if (world.alive(some)) {
        if (deed == 2) world.despawn(some);
        if (deed == 3) world.set(some, Health{turn});
        if (deed == 4) world.remove<Health>(some);
        if (deed == 5) world.set(some, Frozen{});
      }
      std::vector<std::string> expected = changes(before, world);
      for (std::string& change : expected) change.insert(0, "1:");
      World loaded = Snapshot::decode(game, world.snapshot().encode()).fork();
      ASSERT_EQ(step_and_hear(world), expected) << turn;
      ASSERT_EQ(step_and_hear(loaded), expected) << turn;
      ASSERT_EQ(loaded.hash(), world.hash());
    }
  }
}

TEST(Changes, LeaveOutASystemsOwnWrites) {
  Game game;
  game.system("heal", [](Health& health, Score& noticed, Changes<Health> seen) {
    seen.changed([&](Entity, const Health&, const Health&) { ++noticed.points; });
    ++health.points;
  });
  World world{game};
  const Handle entity = world.spawn(Health{}, Score{});
  for (int tick = 0; tick < 6; ++tick) {
    if (tick == 3) world.set(entity, Health{100});
    world.step();
  }
  EXPECT_EQ(world.get<Score>(entity).points, 1);
  EXPECT_THAT(healths(world), ElementsAre(103));
}

}  // namespace
