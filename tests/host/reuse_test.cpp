/// Worlds that are used again or destroyed, and entities that change worlds.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include <orrery/host/host.hpp>
#include <orrery/host/pool.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/hierarchy.hpp>

namespace {
thread_local std::size_t allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(static_cast<std::size_t>(alignment), sizeof memory), size) != 0)
    throw std::bad_alloc{};
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t to) noexcept { operator delete(memory, to); }
#ifndef __SANITIZE_ADDRESS__  // It pairs these with forms of its own.
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
void operator delete(void* memory) noexcept { operator delete(memory, std::align_val_t{16}); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
#endif

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Fuse {
  std::int32_t ticks = 0;
};
struct Follows {
  Entity target;
};
struct Bang {};

/// Stands where a solver's bodies do.
struct Bodies : SideState {
  explicit Bodies(const Bytes* saved) : count(saved ? saved->size() : 0) {}
  Bytes save() const override { return Bytes(count); }
  std::size_t count;
  std::shared_ptr<int> life = std::make_shared<int>();
};

Bodies& bodies_of(World& world) {
  return static_cast<Bodies&>(
      world.side_state("bodies", [](const Bytes* saved) { return std::make_unique<Bodies>(saved); }));
}

TEST(Pool, LeavesNothingOfTheLastUse) {
  Game game;
  game.system("burn", [](Fuse& fuse, Emit<Bang> emit) {
    if (--fuse.ticks == 0) emit({});
  });
  World start{game};
  const Entity kept = start.spawn(Fuse{3});
  bodies_of(start).count = 1;
  Pool pool{start.snapshot()};

  Handle last{kept, 1};
  for (int use = 0; use < 1000; ++use) {
    const std::size_t before = allocations;
    World world = pool.take();
    ASSERT_TRUE(use == 0 || allocations == before);
    ASSERT_EQ(world.hash(), start.hash());
    ASSERT_TRUE(world.events<Bang>().empty() && world.name().empty());
    ASSERT_EQ(bodies_of(world).count++, 1U);
    ASSERT_THROW(world.service<int>(), Error);

    const Handle spawned = world.spawn(Fuse{9});
    ASSERT_FALSE(world.alive(last));
    last = spawned;
    world.rename("match");
    world.provide(std::make_shared<int>());
    for (int tick = 0; tick < 3; ++tick) world.step();
    ASSERT_EQ(world.events<Bang>().size(), 1U);
    const std::size_t played = allocations;
    pool.give_back(std::move(world));
    ASSERT_TRUE(use == 0 || allocations == played);
  }
  EXPECT_EQ(pool.ready(), 1U);
  EXPECT_THAT([&] { pool.give_back(World{Game{}}); }, ThrowsMessage<Error>(HasSubstr("another game")));
}

#ifndef __SANITIZE_ADDRESS__  // There, blocks are never reused.
TEST(Pool, PlayAllocatesNothingAfterWarmUp) {
  Game game;
  game.system("burn", [](Fuse& fuse) { --fuse.ticks; });
  World start{game};
  start.spawn_many(100, Fuse{});
  Pool pool{start.snapshot(), 1};
  std::size_t warm = 0;
  for (int use = 0; use < 1000; ++use) {
    if (use == 2) warm = allocations;
    World world = pool.take();
    for (int tick = 0; tick < 50; ++tick) {
      world.spawn(Fuse{});
      world.step();
    }
    pool.give_back(std::move(world));
  }
  EXPECT_GT(warm, 0U);
  EXPECT_EQ(allocations, warm);
}
#endif

TEST(Destroying, FreesServicesAssetsAndBodies) {
  Assets assets;
  Host host;
  World made{Game{}};
  made.spawn(Drawn{assets.load(ORRERY_SOURCE_DIR "/examples/models/rocket.glb")});
  World& world = host.add("a", std::move(made));
  auto service = std::make_shared<int>();
  world.provide(service);
  const std::weak_ptr<int> bodies = bodies_of(world).life;
  host.step();
  EXPECT_EQ(assets.usage().files, 1U);

  host.destroy("a");
  EXPECT_EQ(service.use_count(), 1);
  EXPECT_TRUE(bodies.expired());
  EXPECT_EQ(assets.usage().files, 0U);
}

class Transferring : public testing::Test {
 protected:
  Transferring() {
    set_parent(home, rider, ship);
    set_parent(home, hat, rider);
  }

  Host host;
  World& home = host.create("home", Game{});
  World& away = host.create("away", Game{});
  Handle ship = home.spawn(Transform{{10, 0, 0}});
  Handle rider = home.spawn(Name{"Ann"}, Transform{{1, 0, 0}}, Fuse{7}, Follows{ship}, Bang{});
  Handle hat = home.spawn(Name{"Hat"}, Follows{rider});
};

TEST_F(Transferring, MovesATreeToAWorldThatHasSeenNoneOfItsTypes) {
  away.spawn_many(5, Camera{});
  const std::vector<Handle> arrived = host.transfer({rider}, "home", "away");
  ASSERT_EQ(arrived.size(), 1U);
  const Handle ann = arrived[0];
  EXPECT_EQ(away.get<Name>(ann).text, "Ann");
  EXPECT_EQ(away.get<Transform>(ann).position.x, 11);
  EXPECT_EQ(away.get<Fuse>(ann).ticks, 7);
  EXPECT_TRUE(away.has<Bang>(ann));
  EXPECT_FALSE(away.get<Follows>(ann).target) << "the ship stayed";
  EXPECT_EQ(away.get<Follows>(find_named(away, "Ann/Hat")).target, Entity{ann});

  EXPECT_FALSE(home.alive(rider) || home.alive(hat));
  EXPECT_FALSE(home.has<Children>(ship));
}

TEST_F(Transferring, ACopyLeavesTheSourceAsItWas) {
  const std::uint64_t before = home.hash();
  host.transfer({ship}, "home", "away", Transfer::copy);
  EXPECT_EQ(home.hash(), before);
  EXPECT_EQ(away.size(), 3U);
  host.transfer({rider}, "home", "home", Transfer::copy);
  EXPECT_EQ(home.get<Children>(ship).entities.size(), 2U);
}

TEST_F(Transferring, ARefusalChangesNeitherWorld) {
  const Game other;
  other.declare(record_type("Fuse", {{"length", type_of<double>()}}));
  const World& clashing = host.create("clashing", other);
  host.configure("away", [](WorldSettings& settings) { settings.budget.entities = 1; });
  const auto hashes = [&] { return std::array{home.hash(), away.hash(), clashing.hash()}; };
  const auto before = hashes();
  const auto expect_refusal = [&](const std::vector<Handle>& roots, const char* to, const char* why) {
    EXPECT_THAT([&] { host.transfer(roots, "home", to); }, ThrowsMessage<Error>(HasSubstr(why)));
    EXPECT_EQ(hashes(), before);
  };
  expect_refusal({rider}, "away", "to 'away': 2 entities are over the budget of 1");
  expect_refusal({rider}, "clashing", "Fuse");
  expect_refusal({hat, Entity{99, 1}}, "away", "not alive");
  expect_refusal({hat, hat}, "away", "twice");
  expect_refusal({hat}, "home", "that they are in");

  host.create("failed", Game{}, {}, {.budget = {.entities = 5}}).spawn_many(6, Bang{});
  host.step("failed");
  expect_refusal({hat}, "failed", "to 'failed': it has failed");
}

}  // namespace
}  // namespace orrery
