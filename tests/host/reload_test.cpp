#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/notes.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::ThrowsMessage;

struct Odometer {
  int total = 0;
};
struct Boost {
  int amount = 0;
};
struct Postbag {
  std::vector<std::string> lines;
};

const Type& small_fuel = record_type("Fuel", {{"litres", type_of<std::uint8_t>(), "7"}});
const Type& large_fuel =
    record_type("Fuel", {{"litres", type_of<int>(), "300"}, {"grade", type_of<int>(), "95"}});

/// Each tick sends a `fuel` to the world "depot".
Game driving_game(const Type& fuel, int speed) {
  Game game;
  add_messages(game);
  game.declare(fuel);
  game.on_start([&fuel](World& world) {
    world.set_resource(Odometer{});
    world.set_resource(Postbag{});
    world.set(world.spawn(), Value{fuel});
  });
  game.system("drive", [speed](Events<Boost> boosts, Resource<Odometer> odometer) {
    if (speed < 0) throw std::runtime_error{"no reverse gear"};
    odometer->total += speed;
    for (const Boost& boost : boosts) odometer->total += boost.amount;
  });
  game.system("post", [&fuel](World& world, Events<Message> messages) {
    for (const Message& message : messages) {
      const std::optional<Value> sent = message.read(fuel);
      world.patch_resource([&](Postbag& bag) {
        bag.lines.push_back(std::to_string(message.number) +
                            (sent ? to_json(fuel, sent->data()) : message.type));
      });
    }
    if (world.name() != "depot")
      world.patch_resource([&](Outbox& outbox) { outbox.send("depot", Value{fuel}); });
  });
  on_input(game, fuel, [&fuel](World& world, Entity player, const void* input) {
    world.set(player, Value{fuel, input});
    return Refusal{};
  });
  return game;
}

class Reload : public testing::Test {
 protected:
  Host host{2};
  Game first = driving_game(small_fuel, 1);
  World& road = host.add("road", World{first}, {.labels = {"moving"}, .max_waiting = 3});
  World& depot = host.create("depot", first);
};

TEST_F(Reload, WorldsGoOnUnderTheNewRulesWithAllThatWaited) {
  const Handle marker = road.spawn();
  road.provide(std::make_shared<int>(4));
  host.step();
  ASSERT_TRUE(host.input("road", Boost{100}));
  ASSERT_TRUE(host.input("road", player_joins("ann")));
  ASSERT_TRUE(host.input("road", player_sends("ann", Value{small_fuel})));

  const Game second = driving_game(large_fuel, 10);
  EXPECT_THAT(host.reload(all_worlds, second), SizeIs(2));
  EXPECT_EQ(host.find("road"), &road);
  EXPECT_EQ(road.game(), second);
  EXPECT_TRUE(road.alive(marker));
  EXPECT_EQ(road.service<int>(), 4);
  EXPECT_THAT(host.names(labelled("moving")), ElementsAre("road"));
  EXPECT_FALSE(host.input("road", Boost{})) << "three still wait";

  EXPECT_THAT(host.step_until(3), IsEmpty());
  EXPECT_EQ(road.resource<Odometer>().total, 121);
  EXPECT_EQ(to_json(large_fuel, road.get(find_player(road, "ann"), large_fuel)),
            R"({"litres":7,"grade":95})");
  EXPECT_THAT(depot.resource<Postbag>().lines,
              ElementsAre(R"(1{"litres":7,"grade":95})", R"(2{"litres":300,"grade":95})"));

  host.reset("road");
  EXPECT_EQ(road.game(), second);
  EXPECT_EQ(to_json(large_fuel, road.get(Entity{0, 1}, large_fuel)), R"({"litres":7,"grade":95})")
      << "its template";
}

TEST_F(Reload, TheSameRulesGiveTheHashesOfAnUnbrokenRun) {
  Host unbroken{1};
  for (const char* name : {"road", "depot"}) unbroken.create(name, first);
  unbroken.step_until(6);
  host.step_until(3);
  EXPECT_THAT(host.reload(all_worlds, driving_game(small_fuel, 1)), IsEmpty());
  host.step_until(6);
  for (const World& world : host.worlds()) EXPECT_EQ(world.hash(), unbroken.find(world.name())->hash());
}

TEST_F(Reload, OneWorldThatDoesNotFitLeavesAllAsTheyWere) {
  host.create("tanker", driving_game(large_fuel, 1));
  EXPECT_THAT(
      [&] { host.reload(all_worlds, driving_game(small_fuel, 2), DataLoss::allow); },
      ThrowsMessage<Error>(HasSubstr("world 'tanker' to the new game: entity 0v1: Fuel.litres holds 300")));
  host.destroy("tanker");
  host.configure("depot", [](WorldSettings& settings) { settings.system_budgets["drive"].entities = 5; });
  EXPECT_THAT([&] { host.reload(all_worlds, Game{}, DataLoss::allow); },
              ThrowsMessage<Error>(HasSubstr("'drive'")));
  EXPECT_EQ(road.game(), first);
  EXPECT_THAT(host.step(), IsEmpty());
  EXPECT_EQ(road.resource<Odometer>().total, 1);
}

TEST_F(Reload, AFailedWorldTriesAgainAndAPausedOneStaysPaused) {
  host.pause("depot");
  host.reload(all_worlds, driving_game(small_fuel, -1));
  ASSERT_TRUE(host.input("road", Boost{100}));
  EXPECT_THAT(host.step(), SizeIs(1));
  host.reload(all_worlds, driving_game(small_fuel, 2));
  EXPECT_THAT(host.step(), IsEmpty());
  EXPECT_EQ(road.resource<Odometer>().total, 102);
  EXPECT_EQ(host.status("depot").state, WorldState::paused);
}

TEST_F(Reload, AWorldMayLeaveTheBusAndComeBack) {
  host.step();
  Game deaf;
  deaf.declare(small_fuel);
  host.reload("depot", deaf);
  host.step();
  host.reload("depot", first);
  host.step_until(4);
  EXPECT_THAT(road.resource<Postbag>().lines, ElementsAre("0Undelivered", "0Undelivered"));
  EXPECT_THAT(depot.resource<Postbag>().lines, ElementsAre(R"(3{"litres":7})"));
}

TEST_F(Reload, AnInputOfATypeThatIsGoneIsDroppedOnlyIfTheCallerSaysSo) {
  ASSERT_TRUE(host.input("road", Value{record_type("Wave", {})}));
  const Game second = driving_game(small_fuel, 1);
  EXPECT_THAT([&] { host.reload("road", second); }, ThrowsMessage<Error>(HasSubstr("no Wave")));
  EXPECT_THAT(
      host.reload("road", second, DataLoss::allow),
      ElementsAre(MigrationChange{MigrationChange::Kind::dropped, "each Wave that waited as an input"}));
  EXPECT_EQ(host.status("road").waiting, 0U);
}

TEST_F(Reload, AssetsComeAlong) {
  const auto assets = std::make_shared<Assets>();
  first.provide(assets);
  const AssetId paint = assets->add_material({});
  const Entity wall = road.spawn(Drawn{.material = AssetId{paint.value}});
  host.reload("road", driving_game(large_fuel, 1));
  EXPECT_EQ(road.game().service<Assets>(), assets);

  Game with_its_own = driving_game(large_fuel, 1);
  with_its_own.provide(std::make_shared<Assets>());
  host.reload("road", with_its_own);
  EXPECT_EQ(road.service<Assets>().material(road.get<Drawn>(wall).material), assets->material(paint));
}

TEST_F(Reload, TheHostsBookkeepingStaysOutOfScenes) {
  ASSERT_TRUE(host.input("road", player_joins("ann")));
  host.step();
  const std::string scene = Scene::of(road).to_json();
  EXPECT_THAT(scene, HasSubstr("Odometer"));
  EXPECT_THAT(scene, Not(testing::ContainsRegex("Bus|PlayerIndex")));
}

}  // namespace
}  // namespace orrery
