#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include <orrery/core/notes.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/rates.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "host/player_command.hpp"

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Stride {
  int length = 0;
  std::vector<float> wobble = {};
};
struct Shout {};
struct Walked {
  int distance = 0;
};

Game walking_game() {
  Game game;
  annotate<Stride>(game, {.doc = "A step", .fields = {{.name = "length", .min = 0, .max = 9}}});
  on_join(game, [](World& world, Entity player) {
    world.set(player, Walked{});
    world.spawn(Parent{player});
  });
  on_input<Stride>(game, [](World&, Entity, const Stride& stride) {
    return stride.length == 7 ? Refusal{"unlucky"} : Refusal{};
  });
  on_input<Stride>(game, [](World& world, Entity player, const Stride& stride) {
    world.patch(player, [&](Walked& walked) { walked.distance += stride.length; });
  });
  return game;
}

int distance(const World& world, std::string_view id) {
  return world.get<Walked>(find_player(world, id)).distance;
}

std::vector<std::string> refusals(const World& world) {
  std::vector<std::string> lines;
  for (const InputRefused& refused : world.events<InputRefused>())
    lines.push_back(refused.player + " " + std::to_string(refused.number) + ": " + refused.reason);
  return lines;
}

TEST(Players, JoinSendAndLeaveInTheOrderOfTheInputs) {
  Game game = walking_game();
  on_leave(game, [](World& world, Entity player) { world.set_resource(world.get<Walked>(player)); });
  World world{game};
  world.step({player_joins("ann", "Ann"), player_sends("ann", Stride{2}), player_joins("ann", "Other"),
              player_joins("bob"), player_sends("bob", Stride{3}), player_leaves("bob"),
              player_leaves("cy")});
  EXPECT_EQ(distance(world, "ann"), 2);
  EXPECT_EQ(world.get<PlayerSeat>(find_player(world, "ann")).name, "Ann");
  EXPECT_FALSE(find_player(world, "bob"));
  EXPECT_EQ(world.resource<Walked>().distance, 3);
  EXPECT_EQ(world.size(), 2U) << "a player's children leave too";
  EXPECT_THAT(refusals(world), IsEmpty());
}

TEST(Players, ARepeatIsDroppedAndARefusalUsesUpItsNumber) {
  World world{walking_game()};
  world.step({player_joins("ann"), player_sends("ann", Stride{1}, 5), player_sends("ann", Stride{1}, 5),
              player_sends("ann", Stride{7}), player_sends("ann", Stride{1}, 6),
              player_sends("ann", Stride{2})});
  EXPECT_EQ(distance(world, "ann"), 3);
  EXPECT_EQ(world.get<PlayerSeat>(find_player(world, "ann")).last_input, 7U);
  EXPECT_THAT(refusals(world), ElementsAre("ann 6: unlucky"));
}

TEST(Players, BadInputsReachNoRule) {
  const auto damaged = [](std::size_t size) {
    auto command = player_sends("ann", Stride{1}).as<detail::PlayerCommand>();
    command.body.resize(size);
    return Value::of(command);
  };
  const Value other_stride{record_type("Stride", {{"length", type_of<double>()}})};
  World world{walking_game()};
  world.step({player_joins("ann"), player_sends("bob", Stride{1}, 4), player_sends("ann", Shout{}),
              player_sends("ann", Stride{10}), damaged(2), damaged(9), player_sends("ann", other_stride),
              player_sends("ann", Stride{1, {0, std::numeric_limits<float>::infinity()}})});
  EXPECT_EQ(distance(world, "ann"), 0);
  EXPECT_THAT(
      refusals(world),
      ElementsAre(HasSubstr("bob 4: there is no such player"), HasSubstr("no input named 'Shout'"),
                  HasSubstr("Stride.length must be from 0 to 9"), HasSubstr("ann 3: "),
                  HasSubstr("more bytes"), HasSubstr("other fields"), HasSubstr("Stride.wobble cannot be")));
}

TEST(Players, AnEnumeratorMustBeListed) {
  const Type& side = enumeration_type("Side", type_of<std::uint8_t>(), {{"left", 0}, {"right", 1}});
  Value turn{record_type("Turn", {{"side", side}})};
  Game game;
  on_input(game, turn.type(), [](World&, Entity, const void*) { return Refusal{"seen"}; });
  const Value listed = player_sends("ann", turn);
  *static_cast<std::uint8_t*>(turn.data()) = 2;
  World world{game};
  world.step({player_joins("ann"), listed, player_sends("ann", turn)});
  EXPECT_THAT(refusals(world), ElementsAre("ann 1: seen", "ann 2: Turn.side cannot be 2"));
}

TEST(Players, AreFoundAfterRulesAndTransfersHaveMovedThem) {
  Host host{1};
  const Game game = walking_game();
  World& here = host.create("here", game);
  World& there = host.create("there", game);
  for (const char* id : {"ann", "bob", "cy"}) ASSERT_TRUE(host.input("here", player_joins(id)));
  for (const char* id : {"cy", "dee"}) ASSERT_TRUE(host.input("there", player_joins(id)));
  host.step();
  there.despawn(find_player(there, "dee"));
  host.transfer({find_player(here, "ann")}, "here", "there");
  EXPECT_FALSE(find_player(here, "ann"));
  EXPECT_FALSE(find_player(there, "dee"));
  ASSERT_TRUE(find_player(there, "ann"));
  EXPECT_THAT([&] { host.transfer({find_player(here, "cy")}, "here", "there"); },
              ThrowsMessage<Error>(HasSubstr("'cy' is already there")));

  there.step({player_sends("ann", Stride{4}), player_joins("dee"), player_sends("dee", Stride{5})});
  EXPECT_EQ(distance(there, "ann"), 4);
  EXPECT_EQ(distance(there, "dee"), 5);
}

TEST(Players, HooksNoteTheirTypesAndAreFixedWithTheGame) {
  Game game = walking_game();
  EXPECT_THAT(input_types_of(game), ElementsAre(&type_of<Stride>()));
  EXPECT_EQ(notes_of(game, type_of<Stride>())->role, Role::input);
  EXPECT_EQ(notes_of(game, type_of<Stride>())->doc, "A step");
  EXPECT_THROW(on_join(game, nullptr), Error);
  EXPECT_THROW(player_joins(""), Error);
  const World world{game};
  EXPECT_THAT([&] { on_leave(game, [](World&, Entity) {}); }, ThrowsMessage<Error>(HasSubstr("are fixed")));
}

TEST(Rates, AreKeptByTheGameAndMustBeAboveZero) {
  Game game;
  EXPECT_FALSE(rates_of(game).send);
  set_rates(game, {.send = 20});
  EXPECT_THAT([&] { set_rates(game, {.snapshot = 0}); }, ThrowsMessage<Error>(HasSubstr("snapshot rate")));
  EXPECT_THROW(set_rates(game, {.send = std::numeric_limits<double>::quiet_NaN()}), Error);
  EXPECT_EQ(rates_of(game).send, 20);
}

}  // namespace
}  // namespace orrery
