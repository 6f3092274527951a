#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "core/fixture.hpp"

namespace {

/// Lets threads through once two have come. One that waits in vain gives up, so that a test fails and ends.
class Meeting {
 public:
  void attend() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
    if (++present_ > 1) happened_ = true;
    while (!happened_ && !given_up_) {
      given_up_ = std::chrono::steady_clock::now() > deadline;
      std::this_thread::yield();
    }
    --present_;
  }
  bool happened() const { return happened_; }

 private:
  std::atomic<int> present_{0};
  std::atomic<bool> happened_{false};
  std::atomic<bool> given_up_{false};
};

TEST(Threads, RunSystemsThatDoNotConflictAtOnce) {
  Meeting meeting;
  Game game;
  game.system("one", [&](Resource<Score>) { meeting.attend(); });
  game.system("other", [&](Resource<Label>) { meeting.attend(); });
  World world{game};
  world.set_resource(Score{});
  world.set_resource(Label{});
  spawn_numbered(world, 2048);
  Workers{2}.run([&] { world.step(); });
  EXPECT_TRUE(meeting.happened());
}

TEST(Threads, ShareOutALargeQuery) {
  Meeting meeting;
  Game game;
  game.system("meet", [&](Health& health) {
    meeting.attend();
    health.points = 1;
  });
  World world{game};
  spawn_numbered(world, 5000);
  Workers{2}.run([&] { world.step(); });
  EXPECT_TRUE(meeting.happened());
  EXPECT_EQ(healths(world), std::vector<int>(5000, 1));
}

/// Uses every kind of parameter, in ways whose result depends on the order.
Game busy_game() {
  Game game;
  game.system("move", [](Position& p, const Velocity& v, Random& random) {
    p.x = p.x * 0.9F + v.x * random.uniform();
  });
  game.system("breed", [](Entity entity, Follows& follows, const Health& health, Random& random,
                          Commands& commands, Emit<Score> emit) {
    if (random.chance(0.02F))
      follows.target = commands.spawn(health, Position{}, Velocity{1}, Follows{entity});
    random = random.keyed(follows.target.bits());
    if (random.chance(0.02F)) commands.despawn(follows.target);
    if (random.chance(0.05F)) commands.set(entity, Label{std::to_string(health.points)});
    if (random.chance(0.05F)) commands.remove<Label>(entity);
    if (random.chance(0.1F)) emit({health.points});
  });
  game.system("chase", [](Position& p, const Follows& follows, const Lookup<Position>& positions) {
    if (const Position* target = positions.try_get(follows.target)) p.y = target->x + target->y / 2;
  });
  game.system("grow", [](Label& label, Resource<const Score> score) {
    label.text += std::to_string(score->points % 10);
  });
  game.system("drift",
              [](Entity entity, Velocity& v, const World& world) { v.x = world.get<Position>(entity).y; });
  game.system("tally",
              [](Resource<Score> total, Events<Score> scores, Changes<Label> labels) {
                const auto mix = [&](std::uint32_t value) {
                  total->points = static_cast<int>((total->points * 31U + value) % 100'003);
                };
                for (const Score& score : scores) mix(score.points);
                labels.each([&](Entity entity, const Label*, const Label*) { mix(entity.index); });
              })
      .every(2);
  game.on_start([](World& world) {
    world.set_resource(Score{});
    spawn_numbered(world, 10'000);
    const Query all = world.game().query<>();
    world.set_all(all, Position{});
    world.set_all(all, Velocity{1});
    world.set_all(all, Follows{});
  });
  return game;
}

TEST(Threads, GiveTheSameHashesAtOneTwoAndEight) {
  const auto hashes = [](unsigned threads) {
    std::vector<std::uint64_t> seen;
    Workers workers{threads};
    workers.run([&] {
      EXPECT_EQ(available_threads(), threads);
      World world{busy_game(), {.seed = 5}};
      while (world.tick() < 12) {
        world.step();
        seen.push_back(world.hash());
      }
      seen.push_back(world.dropped_commands().at(0).count);
    });
    return seen;
  };
  const std::vector<std::uint64_t> alone = hashes(1);
  EXPECT_EQ(hashes(2), alone);
  EXPECT_EQ(hashes(8), alone);
}

TEST(Threads, ReadDiffAndForkSnapshotsWhileTheWorldGoesOn) {
  World world{busy_game()};
  std::vector<std::jthread> followers;
  std::vector<std::uint64_t> foreseen(4);
  std::vector<std::uint64_t> actual;
  Snapshot before;
  for (std::uint64_t& next_hash : foreseen) {
    const Snapshot now = world.snapshot();
    followers.emplace_back([before, now, &next_hash] {
      const Delta delta = diff(before, now);
      const Snapshot decoded = before.size() > 0 ? Delta::decode(before, delta.encode()).after() : now;
      EXPECT_EQ(delta.spawned().size() - delta.despawned().size(), now.size() - before.size());
      World fork = decoded.fork();
      fork.step();
      next_hash = fork.hash();
    });
    before = now;
    world.step();
    actual.push_back(world.hash());
  }
  followers.clear();
  EXPECT_EQ(foreseen, actual);
}

TEST(Threads, FinishAllTasksAndThrowTheFirstError) {
  std::atomic<int> done{0};
  const auto work = [&](std::size_t index) {
    ++done;
    if (index % 10 == 7) throw Error{Code::io, "task " + std::to_string(index) + "."};
  };
  EXPECT_TRUE(fails([&] { Workers{4}.run([&] { parallel_for(100, work); }); }, Code::io, {"task 7."}));
  EXPECT_EQ(done, 100);
  EXPECT_TRUE(fails([] { Workers{5000}; }, Code::limit));
}

TEST(Threads, BlameTheSameSystemAndUndoTheSameAtAnyCount) {
  for (const unsigned threads : {1, 2, 8}) {
    Game game;
    game.system("throw", [](Entity entity, Health& health) {
      if (++health.points > 3000) throw std::runtime_error{to_string(entity)};
    });
    game.system("lack", [](Resource<const Score>) {});
    World world{game};
    spawn_numbered(world, 10'000);
    const std::uint64_t before = world.hash();
    EXPECT_TRUE(fails([&] { Workers{threads}.run([&] { world.step(); }); }, Code::tick_failed,
                      {"'throw'", "3000v1"}));
    EXPECT_EQ(world.hash(), before);
  }
}

}  // namespace
