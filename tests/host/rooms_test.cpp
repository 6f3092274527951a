/// Kinds of room, and what a game says of its players' views.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include <orrery/core/notes.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/views.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Board {
  int size = 1;
  int lives = 1;
};
struct Greeting {
  std::string kind;
};
struct Spot {
  int floor = 0;
  glm::vec2 at{};
  std::vector<float> trail = {};
};

Game hall() {
  Game game;
  add_messages(game);
  game.parameters<Board>();
  annotate<Board>(game, {.role = Role::parameters, .fields = {{.name = "size", .max = 9}}});
  add_room_kind(game, {.name = "lobby"});
  add_room_kind(game, {.name = "duel", .capacity = 2, .parameters = {{"size", "4"}, {"lives", "3"}}});
  game.on_start(
      [](World& world) { world.set_resource(Greeting{room_of(world) ? room_of(world)->kind : "none"}); });
  game.system("ask", [](Events<NewWorld> wishes, Resource<Outbox> outbox) {
    for (const NewWorld& wanted : wishes) create_world(*outbox, wanted);
  });
  return game;
}

std::string summary(const World& world) {
  const RoomState* room = room_of(world);
  const Board& board = world.resource<Board>();
  return world.resource<Greeting>().kind + (room && room->is_private ? " private" : "") +
         (room && room->is_locked ? " locked " : " ") + std::to_string(board.size) +
         std::to_string(board.lives);
}

TEST(RoomKinds, AreCheckedWhenTheyAreAdded) {
  EXPECT_EQ(room_kind_of(Game{}, "").name, "room");
  Game game = hall();
  const auto refuses = [&](const RoomKind& kind, const std::string& why) {
    EXPECT_THAT([&] { add_room_kind(game, kind); }, ThrowsMessage<Error>(HasSubstr(why)));
  };
  refuses({.name = "duel"}, "already there");
  refuses({.name = ""}, "1 to 64");
  refuses({.grace = Seconds{-1}}, "grace must be");
  refuses({.empty_for = Seconds{std::numeric_limits<double>::quiet_NaN()}}, "empty_for must be");
  refuses({.parameters = {{"size", "10"}}}, "at most 9");
  refuses({.options = {"live"}}, "did you mean 'lives'?");
  refuses({.options = {"size", "size"}}, "twice");
  EXPECT_EQ(room_kinds_of(game).size(), 2U);
  EXPECT_EQ(room_kind_of(game, "").name, "lobby");
  EXPECT_THAT([&] { room_kind_of(game, "dual"); }, ThrowsMessage<Error>(HasSubstr("did you mean 'duel'?")));
  const World world{game};
  EXPECT_THROW(add_room_kind(game, {}), Error);
}

TEST(Rooms, StartWithTheirKindAndItsParameters) {
  const Game game = hall();
  const World duel = make_room(game, {"duel", true}, {7, "d", {{"lives", "5"}}, 10});
  EXPECT_EQ(summary(duel), "duel private 45");
  EXPECT_EQ(std::tuple(duel.seed(), duel.name(), duel.tick_rate()), std::tuple(7U, "d", 10));
  EXPECT_EQ(summary(make_room(game, {}, {})), "lobby 11");
  EXPECT_EQ(summary(World{game}), "none 11");
  EXPECT_THAT([&] { make_room(game, {}, {.parameters = {{"size", "10"}}}); },
              ThrowsMessage<Error>(HasSubstr("at most 9")));
  EXPECT_THAT(Scene::of(duel).to_json(), testing::Not(HasSubstr("RoomState")));
}

TEST(Rooms, StayRoomsThroughAResetAndAReloadAndOtherWorldsBecomeNone) {
  Host host{1};
  for (const bool keeps_template : {true, false}) {
    World& duel = host.add("duel", make_room(hall(), {"duel", true}, {.seed = 3, .tick_rate = 10}),
                           {.keeps_template = keeps_template});
    const std::uint64_t fresh = duel.hash();
    duel.patch_resource([](RoomState& room) { room.is_locked = true; });
    host.step();
    host.reload("duel", hall());
    EXPECT_EQ(summary(duel), "duel private locked 43");
    host.reset("duel");
    EXPECT_EQ(summary(duel), "duel private 43");
    EXPECT_EQ(duel.hash(), fresh);
    host.remove("duel");
  }
  const World& plain = host.create("plain", Game{});
  host.reload("plain", hall());
  EXPECT_FALSE(plain.try_resource<RoomState>());
}

TEST(Rooms, ThatRulesMakeAreOfTheNamedKindOrElseOfTheAskers) {
  const Game game = hall();
  Host host{1};
  host.add("duel", make_room(game, {"duel", true}, {.parameters = {{"size", "8"}}}));
  host.create("plain", game, {.parameters = {{"size", "2"}}});
  const auto made = [&](const char* asker, const NewWorld& wanted) {
    EXPECT_TRUE(host.input(asker, wanted));
    EXPECT_THAT(host.step(), IsEmpty());
    const World* world = host.find(wanted.name);
    return world ? summary(*world) : "nothing";
  };
  EXPECT_EQ(made("duel", {.name = "a"}), "duel 83");
  EXPECT_EQ(made("duel", {.name = "b", .parameters = {{"lives", "6"}}, .kind = "lobby"}), "lobby 16");
  EXPECT_EQ(made("plain", {.name = "c"}), "none 21");
  EXPECT_EQ(made("plain", {.name = "d", .kind = "duel", .is_private = true}), "duel private 43");
  EXPECT_EQ(made("plain", {.name = "e", .is_private = true}), "lobby private 21");
  EXPECT_EQ(made("plain", {.name = "f", .kind = "attic"}), "nothing");
}

TEST(Views, TheNearestOwnerOnTheWayUpDecides) {
  World world{hall()};
  const Entity ann = world.spawn(PlayerSeat{"ann", "Ann"});
  const Entity bo = world.spawn(PlayerSeat{"bo", "Bo"});
  const Entity bag = world.spawn(Parent{ann});
  const Entity loan = world.spawn(Parent{bag}, OwnedBy{bo});
  const Entity gem = world.spawn(Parent{loan});
  EXPECT_EQ(owner_of(world, ann), ann);
  EXPECT_EQ(owner_of(world, bag), ann);
  EXPECT_EQ(owner_of(world.snapshot(), gem), bo);
  world.despawn(bo);
  EXPECT_FALSE(owner_of(world, gem));
  world.set(bag, Parent{bag});
  EXPECT_FALSE(owner_of(world, bag));
}

TEST(Views, NeedADistanceAPlaceAndAPrecisionThatMeanSomething) {
  Game game;
  EXPECT_THAT([&] { set_view_distance(game, 0); }, ThrowsMessage<Error>(HasSubstr("above 0")));
  EXPECT_THAT([&] { set_view_distance(game, 1, &type_of<Board>()); },
              ThrowsMessage<Error>(HasSubstr("floats")));
  EXPECT_THROW(add_view_rule(game, {&type_of<Spot>(), nullptr}), Error);
  EXPECT_FALSE(view_limits_of(game).distance);
  set_view_distance(game, 5, &type_of<Spot>());
  EXPECT_EQ(view_limits_of(game).distance, 5);
  EXPECT_EQ(view_limits_of(game).place, &type_of<Spot>());

  const auto round = [&](const std::string& field, double precision) {
    annotate<Spot>(game, {.fields = {{.name = field, .precision = precision}}});
  };
  for (const char* field : {"floor", "trail"})
    EXPECT_THAT([&] { round(field, 1); }, ThrowsMessage<Error>(HasSubstr("holds no floats")));
  for (const double precision : {0.0, -1.0, std::numeric_limits<double>::infinity()})
    EXPECT_THAT([&] { round("at", precision); }, ThrowsMessage<Error>(HasSubstr("above 0")));
  game.replicate<Transform>();
  annotate<Transform>(game, {.fields = {{.name = "position", .precision = 0.01}}});
  EXPECT_THAT(game.replicated(), testing::ElementsAre(&type_of<Transform>()));
}

}  // namespace
}  // namespace orrery
