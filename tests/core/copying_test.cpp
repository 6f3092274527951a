// Full blocks that are written by id while snapshots come and go, against plain vectors.

#include <deque>
#include <random>
#include <thread>

#include "core/fixture.hpp"

namespace {

struct Pair {
  World world;
  std::vector<Entity> ids;
  std::vector<int> points;  ///< By the index of the entity.
};

Pair make_pair(const Game& game) {
  Pair pair{World{game}, {}, std::vector<int>(9000)};
  pair.ids = pair.world.spawn_many(pair.points.size(), Health{});
  return pair;
}

bool holds(const WorldView& world, const std::vector<int>& points) {
  bool same = true;
  world.each([&](Entity entity, const Health& health) { same &= health.points == points.at(entity.index); });
  return same;
}

void play(Pair pair, unsigned seed) {
  std::mt19937 random{seed};
  std::deque<std::pair<Snapshot, std::vector<int>>> kept;
  for (int turn = 1; turn <= 400; ++turn) {
    const unsigned kind = random() % 20;
    for (unsigned writes = kind == 0 ? 2000 : random() % 30; writes > 0; --writes) {
      const Entity id = pair.ids[random() % pair.ids.size()];
      pair.world.set(id, Health{pair.points[id.index] = turn});
    }
    if (kind == 1)
      pair.world.each([&](Entity id, Health& health) { health.points = ++pair.points[id.index]; });
    if (kind == 2) {
      Entity& id = pair.ids[random() % pair.ids.size()];
      pair.world.despawn(id);
      id = pair.world.spawn(Health{pair.points[id.index]});
    }
    if (kind == 3) release_spare_memory();
    if (kind == 4) pair.world.fork().set(pair.ids[random() % pair.ids.size()], Health{-1});
    ASSERT_TRUE(holds(pair.world, pair.points)) << turn;

    const Snapshot now = pair.world.light_snapshot();
    for (const auto& [snapshot, points] : kept) {
      ASSERT_TRUE(holds(snapshot, points)) << turn;
      std::vector<int> followed = points;
      diff(snapshot, now).each<Health>([&](Entity id, const Health*, const Health* health) {
        if (health) followed[id.index] = health->points;
      });
      ASSERT_EQ(followed, pair.points) << turn;
    }
    if (kind != 5) kept.emplace_back(now, pair.points);
    while (kept.size() > (turn % 50 < 40 ? 1U : random() % 4)) kept.pop_front();
  }
}

TEST(Copying, ScatteredWritesReachNoSnapshotAndEveryDiff) { play(make_pair(Game{}), 1); }

TEST(Copying, ForksOnTwoThreadsShareTheBlocksThatTheyCopyFrom) {
  Pair first = make_pair(Game{});
  const Snapshot start = first.world.snapshot();
  first.world.set(first.ids[0], Health{first.points[0] = 7});
  Pair second{first.world.fork(), first.ids, first.points};
  const std::jthread other{[&] { play(std::move(second), 2); }};
  play(std::move(first), 3);
}

TEST(Copying, AFollowedBlockIsCopiedIntoTheOneThatItCameFrom) {
  Pair pair = make_pair(Game{});
  Snapshot seen = pair.world.light_snapshot();
  const Health* first_place = &pair.world.get<Health>(pair.ids[5]);
  pair.world.set(pair.ids[5], Health{1});
  seen = pair.world.light_snapshot();
  const Pair rival = make_pair(pair.world.game());  // It would take the block if that were free.
  pair.world.set(pair.ids[6], Health{2});
  EXPECT_EQ(&pair.world.get<Health>(pair.ids[5]), first_place);
  EXPECT_EQ(first_place->points, 1);
  EXPECT_EQ(seen.get<Health>(pair.ids[6]).points, 0);
}

}  // namespace
