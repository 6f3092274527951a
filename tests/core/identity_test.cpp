/// A type's identity is its declared name.

#include <dlfcn.h>

#include <algorithm>
#include <random>
#include <thread>

#include "core/fixture.hpp"

namespace ui {
struct Position {
  float x, y, z;
};
struct Label {
  int font;
};
}  // namespace ui

template <>
inline constexpr std::string_view orrery::declared_name<ui::Label> = "UiLabel";

namespace {

template <int Number>
struct Numbered {
  std::array<int, Number + 1> values;
};

constexpr int type_count = 6;

/// Calls `act(Numbered<number>{})`.
template <class Act>
void with_type(int number, Act act) {
  [&]<int... Number>(std::integer_sequence<int, Number...>) {
    ((number == Number ? act(Numbered<Number>{}) : void()), ...);
  }(std::make_integer_sequence<int, type_count>{});
}

/// The same history each time, after meeting the types and their archetypes in an order that `seed` picks.
World world_after_meeting_types(const Game& game, unsigned seed) {
  std::array<int, type_count> order{0, 1, 2, 3, 4, 5};
  std::ranges::shuffle(order, std::mt19937{seed});
  World rehearsal{game};
  for (const int number : order) with_type(number, [&](auto value) { rehearsal.spawn(value, Health{}); });

  World world{game};
  for (int number = 0; number < type_count; ++number) {
    with_type(number, [&](auto value) {
      value.values.back() = number + 10;
      const Handle entity = world.spawn(Health{number}, value);
      EXPECT_EQ(world.get<decltype(value)>(entity).values.back(), number + 10);
    });
  }
  return world;
}

TEST(Identity, DoesNotDependOnTheOrderOrThreadInWhichTypesAreMet) {
  const Game shared;
  std::vector<std::optional<World>> worlds(16);
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (std::size_t at = 0; at < 8; ++at) {
      threads.emplace_back([&, at] {
        worlds[at] = world_after_meeting_types(Game{}, at);
        worlds[at + 8] = world_after_meeting_types(shared, at);
      });
    }
  }
  const std::uint64_t hash = worlds[0]->hash();
  const std::vector<int> visits = healths(*worlds[0]);
  const Bytes bytes = worlds[0]->snapshot().encode();
  for (std::optional<World>& world : worlds) {
    EXPECT_EQ(world->hash(), hash);
    EXPECT_EQ(healths(*world), visits);
    EXPECT_EQ(world->snapshot().encode(), bytes);
    world.reset();
  }
}

TEST(Identity, IsTheSameInALibraryWithHiddenSymbols) {
  void* plugin = dlopen(ORRERY_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(plugin, nullptr) << dlerror();
  const auto swap_health = reinterpret_cast<int (*)(World&, Entity, int)>(dlsym(plugin, "swap_health"));
  const auto read_other = reinterpret_cast<double (*)(World&, Entity)>(dlsym(plugin, "read_other_health"));

  World world{Game{}};
  const Handle entity = world.spawn(Health{7});
  EXPECT_EQ(swap_health(world, entity, 9), 7);
  EXPECT_THAT(healths(world), ElementsAre(9, 7));
  EXPECT_TRUE(fails([&] { read_other(world, entity); }, Code::type_conflict, {"'Health'", "other::Health"}));
}

TEST(Identity, RefusesTwoTypesUnderOneNameAndSaysHowToRenameOne) {
  World world{Game{}};
  const Handle entity = world.spawn(Position{}, Label{"a"});
  const std::uint64_t before = world.hash();
  EXPECT_TRUE(fails([&] { world.set(entity, ui::Position{}); }, Code::type_conflict,
                    {"'Position'", "declared_name<ui::Position>"}));
  EXPECT_EQ(world.hash(), before);

  world.set(entity, ui::Label{4});
  EXPECT_EQ(world.game().type("UiLabel").cpp_name, "ui::Label");
  EXPECT_EQ(world.get<Label>(entity).text, "a");

  World other_game{Game{}};
  EXPECT_EQ(other_game.get<ui::Position>(other_game.spawn(ui::Position{1, 2, 3})).y, 2);
}

TEST(Identity, IgnoresConst) {
  World world{Game{}};
  const Handle entity = world.spawn(Health{1}, Frozen{});
  world.each([](Entity, Without<const Frozen>) { ADD_FAILURE(); });
  EXPECT_EQ(world.get<const Health>(entity).points, 1);
  EXPECT_TRUE(world.lookup<const Health>().has(entity));
}

struct Cache {
  int size = 3;
};

TEST(Identity, KeepsApartServicesThatArePrivateToTwoFiles) {
  void* plugin = dlopen(ORRERY_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(plugin, nullptr) << dlerror();
  World world{Game{}};
  world.provide(std::make_shared<Cache>());
  reinterpret_cast<void (*)(World&)>(dlsym(plugin, "provide_cache"))(world);
  EXPECT_EQ(world.service<const Cache>().size, 3);
}

}  // namespace
