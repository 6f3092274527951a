/// Every copy of a component is destroyed once.

#include <memory>
#include <set>
#include <stdexcept>

#include "core/fixture.hpp"

namespace {

std::set<const void*> live_witnesses;
int copies_until_failure = -1;

/// Owns heap memory, and knows which of its kind exist.
class Witness {
 public:
  explicit Witness(int number = 0) : number_(std::make_unique<int>(number)) { arrive(); }
  Witness(const Witness& other) : number_(std::make_unique<int>(other.number())) {
    if (copies_until_failure-- == 0) throw std::runtime_error{"no more copies"};
    arrive();
  }
  Witness(Witness&& other) noexcept : number_(std::move(other.number_)) { arrive(); }
  Witness& operator=(const Witness&) = delete;
  ~Witness() { EXPECT_EQ(live_witnesses.erase(this), 1U); }

  int number() const { return *number_; }

 private:
  void arrive() { EXPECT_TRUE(live_witnesses.insert(this).second); }

  std::unique_ptr<int> number_;
};

}  // namespace

template <>
inline constexpr bool orrery::unsaved<Witness> = true;

namespace {

class Lifetimes : public testing::Test {
  void TearDown() override {
    copies_until_failure = -1;
    EXPECT_THAT(live_witnesses, IsEmpty());
  }
};

TEST_F(Lifetimes, HoldThroughEveryWayThatAValueTravels) {
  Game game;
  game.system("arm", [](Entity entity, const Health& health, Commands& commands, Without<Witness>) {
    commands.set(entity, Witness{health.points});
    commands.spawn(Witness{-1}, Frozen{});
  });
  game.system("bomb", [](const Score&) { throw std::runtime_error{"boom"}; });
  World world{game};
  const std::vector<Entity> ids = spawn_numbered(world, 10);

  const Handle bomb = world.spawn(Score{});
  EXPECT_THROW(world.step(), TickError);
  EXPECT_EQ(live_witnesses.size(), 0U);
  world.despawn(bomb);
  world.step();
  EXPECT_EQ(live_witnesses.size(), 20U);

  world.despawn_all(game.query<With<Frozen>>());
  world.despawn(ids[0]);
  world.remove<Witness>(ids[1]);
  world.set(ids[2], Label{});
  world.set(ids[3], Witness{3});
  EXPECT_EQ(live_witnesses.size(), 8U);
  world.each(
      [](const Health& health, const Witness& witness) { EXPECT_EQ(witness.number(), health.points); });

  World fork = world.fork();
  EXPECT_EQ(live_witnesses.size(), 8U);
  fork.despawn(ids[4]);
  EXPECT_EQ(live_witnesses.size(), 14U);
  orrery::copy(std::span{ids}.last(2), fork, world);
  fork.reset();
  EXPECT_EQ(live_witnesses.size(), 10U);

  const auto cancelled = [&](const Health&) {
    world.spawn(Witness{});
    throw std::runtime_error{"stop"};
  };
  EXPECT_THROW(world.each(cancelled), std::runtime_error);
  world.set_all(game.query<With<Health>>(), Witness{5});
  world.set_resource(Witness{6});
  world.set_resource(Witness{7});
  EXPECT_EQ(live_witnesses.size(), world.size() + 1);
  world.reset();
  EXPECT_EQ(live_witnesses.size(), 0U);
}

TEST_F(Lifetimes, HoldWhenOneSystemAddsToWhatAnotherDespawns) {
  for (const bool adds_first : {true, false}) {
    Game game;
    const auto add = [](Entity entity, With<Health>, Commands& commands) {
      commands.set(entity, Witness{1});
    };
    if (adds_first) game.system("add", add);
    game.system("kill", [](Entity entity, With<Health>, Commands& commands) { commands.despawn(entity); });
    game.system("spawn", [](Commands& commands) { commands.spawn(Score{7}); }).after("kill");
    const Entity victim{0, 1};
    if (!adds_first) game.system("add", [victim](Commands& commands) { commands.set(victim, Witness{1}); });
    World world{game};
    ASSERT_EQ(world.spawn(Health{}), victim);
    world.step();

    const Entity newcomer{0, 2};
    EXPECT_THAT(everyone(world), ElementsAre(newcomer));
    EXPECT_THAT(world.types_of(newcomer), ElementsAre(&type_of<Score>()));
    EXPECT_THAT(live_witnesses, IsEmpty());
    const std::vector<DroppedCommands> dropped = world.dropped_commands();
    ASSERT_EQ(dropped.size(), adds_first ? 0U : 1U);
    if (adds_first) continue;
    EXPECT_EQ(dropped[0].system, "add");
    EXPECT_EQ(dropped[0].count, 1U);
  }
}

TEST_F(Lifetimes, HoldWhicheverCopyThrowsAndTheWorldIsAsItWas) {
  const Game game;
  using Change = std::function<void(World&, const std::vector<Entity>&)>;
  const std::vector<Change> changes = {[](World& world, auto&) { world.spawn(Witness{}, Health{}); },
                                       [](World& world, auto&) { world.spawn_many(3, Witness{}, Health{}); },
                                       [](World& world, auto& ids) { world.despawn(ids[0]); },
                                       [](World& world, auto& ids) { world.despawn_many(ids); },
                                       [](World& world, auto& ids) { world.set(ids[0], Frozen{}); },
                                       [](World& world, auto& ids) { world.set_many(ids, Witness{}); },
                                       [&](World& world, auto&) { world.set_all(game.query<>(), Witness{}); },
                                       [&](World& world, auto&) { world.remove_all<Frozen>(game.query<>()); },
                                       [](World& world, auto& ids) { orrery::copy(ids, world, world); }};
  for (const Change& change : changes) {
    bool threw = true;
    for (int allowed = 0; threw; ++allowed) {
      World world{game};
      std::vector<Entity> ids = world.spawn_many(3, Witness{}, Health{});
      ids.push_back(world.spawn(Witness{}, Health{}, Frozen{}));
      ids.push_back(world.spawn(Health{}));
      const Snapshot before = world.snapshot();
      copies_until_failure = allowed;
      try {
        change(world, ids);
        threw = false;
        EXPECT_GT(allowed, 0);
      } catch (const std::runtime_error&) {
        ASSERT_EQ(world.hash(), before.hash()) << &change - changes.data() << " after " << allowed;
      }
      copies_until_failure = -1;
    }
  }
}

TEST_F(Lifetimes, InBulkCopyOnlyWhatIsGiven) {
  World world{Game{}};
  const std::vector<Entity> ids = world.spawn_many(1000, Witness{});
  copies_until_failure = 20;
  world.spawn_many(2, Witness{});
  orrery::copy({ids[0]}, world, world);
  world.set_many({ids[1], ids[2]}, Witness{});
  world.set_many({ids[3]}, Frozen{});
  world.despawn_many({ids[4]});
  EXPECT_EQ(world.size(), 1002U);
}

}  // namespace
