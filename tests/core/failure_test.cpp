/// A tick is a transaction.

#include <stdexcept>

#include "core/fixture.hpp"

namespace {

/// Adds a system that throws at tick 3 while `armed`, half-way through its entities.
void add_bomb(Game& game, const bool& armed) {
  game.system("bomb", [&armed](Entity entity, Health& health, const Tick& tick) {
    health.points += 100;
    if (armed && tick.number == 3 && entity.index >= 20) throw std::out_of_range{"boom " + to_string(entity)};
  });
}

void add_everything_else(Game& game) {
  game.system("busy",
              [](Entity entity, Label& label, Commands& commands, Emit<Score> emit) {
                label.text += "x";
                commands.despawn(commands.spawn(Label{label.text}));
                commands.despawn(Entity{entity.index, 99});
                emit({1});
              })
      .in("inputs");
  game.system("watch", [](World& world, Changes<Health>, Events<Score> scores) {
    world.set_resource(Score{static_cast<int>(scores.size())});
    world.enable("busy", world.tick() != 3);
    world.spawn(Frozen{});
  });
  game.on_start([](World& world) { world.spawn(Label{}); });
}

class Failure : public testing::TestWithParam<std::tuple<bool, int>> {};

TEST_P(Failure, LeavesNoTrace) {
  const auto [complex, entities] = GetParam();
  bool armed = true;
  Game game;
  game.system("heal", [](Health& health, Frozen*) noexcept { ++health.points; });
  if (complex) add_everything_else(game);
  add_bomb(game, armed);
  World world{game};
  World unharmed{game};
  for (World* each : {&world, &unharmed}) {
    spawn_numbered(*each, entities);
    each->step();
    each->step();
  }

  try {
    world.step();
    FAIL() << "nothing was thrown";
  } catch (const TickError& error) {
    EXPECT_EQ(error.code(), Code::tick_failed);
    EXPECT_EQ(error.system(), "bomb");
    EXPECT_STREQ(error.what(), "tick 3 failed in system 'bomb', and was undone: boom 20v1");
    EXPECT_THROW(std::rethrow_if_nested(error), std::out_of_range);
  }
  EXPECT_EQ(world.tick(), 2U);
  EXPECT_EQ(world.hash(), unharmed.hash());
  const Snapshot followed = world.snapshot();
  EXPECT_THROW(world.step(), TickError);
  EXPECT_EQ(world.snapshot().encode(), unharmed.snapshot().encode());
  EXPECT_EQ(followed.encode(), unharmed.snapshot().encode());

  armed = false;
  world.step();
  unharmed.step();
  EXPECT_EQ(world.hash(), unharmed.hash());
  if (complex) {
    EXPECT_EQ(world.dropped_commands().at(0).count, 3U);
  }
}

INSTANTIATE_TEST_SUITE_P(PlainOrComplexAtEachSize, Failure,
                         testing::Combine(testing::Bool(), testing::Values(40, 2000, 20'000)));

TEST(Failures, IncludeAMissingResourceAndAThrownNonException) {
  Game game;
  game.system("heal", [](Health& health) noexcept { ++health.points; });
  game.system("score", [](Resource<const Score>) noexcept {});
  World world{game};
  spawn_numbered(world, 5000);
  const std::uint64_t before = world.hash();
  EXPECT_TRUE(fails([&] { world.step(); }, Code::tick_failed, {"'score'", "no resource Score"}));
  EXPECT_EQ(world.hash(), before);

  Game odd;
  odd.system("odd", [] { throw 4; });  // NOLINT(bugprone-std-exception-baseclass)
  EXPECT_TRUE(fails([&] { World{odd}.step(); }, Code::tick_failed, {"'odd'", "not a std::exception"}));
}

TEST(Failures, InAStartHookLeaveAResetWorldAsItWas) {
  bool armed = false;
  Game game;
  game.on_start([&](World& world) {
    world.spawn(Health{});
    if (armed) throw std::runtime_error{"no"};
  });
  World world{game};
  const Handle entity = world.spawn(Health{5});
  armed = true;
  EXPECT_THROW(world.reset(), std::runtime_error);
  EXPECT_EQ(world.get<Health>(entity).points, 5);
}

/// Counts ticks outside the columns, and shows the count in the `Score` resource.
struct Odometer : SideState {
  int ticks = 0;
  Bytes save() const override { return to_bytes(Score{ticks}); }
};

Game odometer_game(const bool& armed) {
  Game game;
  game.system("count", [](World& world) {
    auto& odometer = static_cast<Odometer&>(world.side_state("odometer", [](const Bytes* saved) {
      auto made = std::make_unique<Odometer>();
      if (saved) made->ticks = from_bytes<Score>(*saved).points;
      return made;
    }));
    world.set_resource(Score{++odometer.ticks});
  });
  game.system("bomb", [&armed] {
    if (armed) throw std::runtime_error{"boom"};
  });
  return game;
}

int next_count(World world) {
  world.step();
  return world.resource<Score>().points;
}

TEST(SideStates, TravelWithExactSnapshotsButNotLightOnes) {
  const bool armed = false;
  World world{odometer_game(armed)};
  world.step();
  const Snapshot exact = world.snapshot();
  EXPECT_EQ(world.light_snapshot().hash(), exact.hash());
  world.step();
  EXPECT_EQ(next_count(world.fork()), 3);
  EXPECT_EQ(next_count(reload(world, odometer_game(armed))), 3);
  EXPECT_EQ(next_count(world.light_snapshot().fork()), 1);
  world.restore(exact);
  EXPECT_EQ(next_count(std::move(world)), 2);
}

TEST(SideStates, NeverKeepHalfATick) {
  for (const bool was_saved : {false, true}) {
    bool armed = false;
    World world{odometer_game(armed)};
    world.step();
    if (was_saved) world.snapshot();
    armed = true;
    EXPECT_THROW(world.step(), TickError);
    armed = false;
    EXPECT_EQ(next_count(std::move(world)), was_saved ? 2 : 1);
  }
}

/// An odometer that can go back a tick, unless it is broken.
struct Undoable : Odometer {
  int kept = 0;
  bool broken = false;
  void keep_tick() noexcept override { kept = ticks; }
  bool undo_tick() override {
    if (broken) throw std::runtime_error{"cannot go back"};
    ticks = kept;
    return true;
  }
};

TEST(SideStates, ThatCanUndoATickAreKept) {
  for (const bool broken : {false, true}) {
    bool armed = false;
    World world{odometer_game(armed)};
    SideState& side = world.side_state("odometer", [](const Bytes*) { return std::make_unique<Undoable>(); });
    static_cast<Undoable&>(side).broken = broken;
    world.step();
    armed = true;
    EXPECT_THROW(world.step(), TickError);
    armed = false;
    EXPECT_EQ(next_count(std::move(world)), broken ? 1 : 2);
  }
}

TEST(SideCaches, FollowTheStartOfATickUntilASystemSettlesIt) {
  using Seen = std::vector<int>;
  const auto look = [](const World& world) {
    world.side_cache<Seen>().push_back(world.settled().resource<Score>().points);
  };
  const auto raise = [](Resource<Score> score) { ++score->points; };
  Game game;
  game.system("raise", raise);
  game.system("look", look);
  game.system("settle", [](World& world) { world.settle(); });
  game.system("raise again", raise);
  game.system("look again", look);
  World world{game};
  world.set_resource(Score{10});
  world.step();
  look(world);
  EXPECT_EQ(world.side_cache<Seen>(), (Seen{10, 11, 12}));
  EXPECT_TRUE(world.fork().side_cache<Seen>().empty());

  world.spawn(Health{1});
  EXPECT_THROW(world.each([&](const Health&) { look(world); }), Error);
  world.reset();
  EXPECT_TRUE(world.side_cache<Seen>().empty());
}

}  // namespace
