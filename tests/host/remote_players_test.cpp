/// Players who come through a server: their sessions, their profiles, and what admins send.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/emit.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>

#include "host/delivery.hpp"
#include "host/player_command.hpp"

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Command = detail::PlayerCommand;

struct Purse {
  std::uint16_t coins = 5;
};
struct Chatter {
  std::vector<std::string> lines = {};
};
struct Flood {
  int depth = 0;
};
struct PlayerLeft {};
struct Steed {
  Entity horse;
};

Value command(Command::Kind kind, const std::string& player, ByteView body = {}) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(body.data());
  return Value::of(
      Command{.kind = kind, .player = player, .name = "Ann", .body = {bytes, bytes + body.size()}});
}

Game inn() {
  Game game;
  game.declare<PlayerLeft>();
  add_profile<Purse>(game);
  on_input<Chatter>(game, [](World& world, Entity player, const Chatter& chatter) {
    emit(world, tell({player}, chatter));
  });
  annotate<Flood>(game, {.fields = {{.name = "depth", .max = 3}}});
  on_admin_input<Flood>(game, [](World& world, const Flood& flood) { world.set_resource(flood); });
  return game;
}

Bytes left_with(const World& world) {
  const auto left = world.events<detail::PlayerLeft>();
  if (left.size() != 1) throw std::runtime_error{"one player should have left"};
  const ByteView profile = std::as_bytes(std::span{left[0].profile});
  return {profile.begin(), profile.end()};
}

Bytes profile_with(std::uint16_t coins) {
  World world{inn()};
  return profile_of(world, world.spawn(Purse{coins}));
}

/// The components that a player with this stored profile starts with, but for the seat.
std::string arrival(const Game& game, ByteView stored, DataLoss loss = DataLoss::refuse) {
  World world{game};
  world.step({player_joins("ann", {}, migrate_profile(game, stored, loss))});
  const Entity ann = find_player(world, "ann");
  std::string text;
  for (const Type* type : world.types_of(ann)) {
    if (type != &type_of<PlayerSeat>()) text += type->name + to_json(*type, world.get(ann, *type));
  }
  return text;
}

TEST(RemotePlayers, KeepTheirEntityWhileTheyAreAway) {
  World world{inn()};
  world.step({command(Command::Kind::connect, "ann"), player_joins("bot")});
  const Entity ann = find_player(world, "ann");
  EXPECT_TRUE(world.get<PlayerSeat>(ann).is_remote);
  EXPECT_EQ(to_json(world.get<PlayerBadge>(ann)), R"({"name":"Ann","is_away":false})");
  EXPECT_THAT(world.game().replicated(), ElementsAre(&type_of<PlayerBadge>()));
  EXPECT_FALSE(world.has<PlayerBadge>(find_player(world, "bot")));

  world.step(
      {command(Command::Kind::drop, "ann"), command(Command::Kind::drop, "nobody"), player_joins("ann")});
  EXPECT_TRUE(world.get<PlayerBadge>(ann).is_away);
  world.step({command(Command::Kind::connect, "ann", profile_with(99))});
  EXPECT_FALSE(world.get<PlayerBadge>(ann).is_away);
  EXPECT_EQ(world.get<Purse>(ann).coins, 5) << "the room's profile is the newer one";

  world.remove<PlayerBadge>(ann);
  world.step(
      {command(Command::Kind::drop, "ann"), command(Command::Kind::connect, "ann"), player_leaves("bot")});
  EXPECT_FALSE(world.has<PlayerBadge>(ann));
  EXPECT_EQ(world.size(), 1U);
  EXPECT_THAT(world.events<detail::PlayerLeft>(), IsEmpty());
}

TEST(RemotePlayers, SendOnlyUtf8AndAreToldEvents) {
  World world{inn()};
  Command good = player_sends("ann", Chatter{{"héllo"}}).as<Command>();
  good.seen_tick = 41;
  world.step({player_joins("ann"), player_sends("ann", Chatter{{"ok", "\xc3("}}), Value::of(good)});
  const Entity ann = find_player(world, "ann");
  EXPECT_EQ(world.get<PlayerSeat>(ann).seen_tick, 41U);
  ASSERT_EQ(world.events<InputRefused>().size(), 1U);
  EXPECT_EQ(world.events<InputRefused>()[0].reason, "Chatter.lines must be UTF-8 text");
  ASSERT_EQ(world.events<ToPlayers>().size(), 1U);
  const ToPlayers& told = world.events<ToPlayers>()[0];
  EXPECT_THAT(told.players, ElementsAre(ann));
  EXPECT_EQ(told.type, "Chatter");
  EXPECT_THAT(detail::read_body(type_of<Chatter>(), told.body).as<Chatter>().lines, ElementsAre("héllo"));
}

TEST(AdminInputs, ComeOnlyFromAdminsAndWithinTheirRanges) {
  Game game = inn();
  EXPECT_THAT([&] { on_input<Flood>(game, [](World&, Entity, const Flood&) {}); },
              ThrowsMessage<Error>(HasSubstr("both players and admins")));
  EXPECT_THAT(admin_input_types_of(game), ElementsAre(&type_of<Flood>()));
  EXPECT_THAT([&] { admin_sends(game, Flood{4}); }, ThrowsMessage<Error>(HasSubstr("at most 3")));
  EXPECT_THAT([&] { admin_sends(game, Chatter{}); }, ThrowsMessage<Error>(HasSubstr("no admin input named")));

  World world{game};
  Command too_deep = admin_sends(game, Flood{}).as<Command>();
  too_deep.body = detail::body_of(Flood{4});
  world.step(
      {admin_sends(game, Flood{2}), Value::of(too_deep), player_joins("ann"), player_sends("ann", Flood{1})});
  EXPECT_EQ(world.resource<Flood>().depth, 2);
  EXPECT_EQ(world.events<InputRefused>().size(), 2U);
}

TEST(Profiles, AreThereBeforeTheJoinHooksAndSavedAfterTheLeaveHooks) {
  Game game = inn();
  const auto double_coins = [](World& world, Entity player) {
    world.patch(player, [](Purse& purse) { purse.coins *= 2; });
  };
  on_join(game, double_coins);
  on_leave(game, double_coins);
  on_leave(game, [](World& world, Entity player) { world.despawn(player); });
  World world{game};
  world.step({command(Command::Kind::connect, "ann"), player_leaves("ann")});
  EXPECT_EQ(left_with(world), profile_with(20));
  world.step({command(Command::Kind::connect, "ann", profile_with(20)), player_leaves("ann")});
  EXPECT_EQ(left_with(world), profile_with(80));
}

TEST(Profiles, HoldOnlyWhatMeansTheSameInAnotherRoom) {
  Game game;
  EXPECT_THAT([&] { add_profile<Steed>(game); }, ThrowsMessage<Error>(HasSubstr("holds an entity")));
  EXPECT_THAT([&] { add_profile<PlayerSeat>(game); }, ThrowsMessage<Error>(HasSubstr("each room")));
  EXPECT_THAT([&] { add_profile(game, record_type("Glow", {{"heat", type_of<float>()}}, true)); },
              ThrowsMessage<Error>(HasSubstr("unsaved")));
  World world{game};
  EXPECT_THAT(profile_of(world, world.spawn(Purse{})), IsEmpty());
}

TEST(Profiles, MigrateByNameAndAreNeverCutSilently) {
  const auto game_with = [](const std::string& name, const std::vector<FieldDeclaration>& fields,
                            TypeNotes notes = {}) {
    Game game;
    annotate(game, record_type(name, fields), std::move(notes));
    add_profile(game, game.type(name));
    return game;
  };
  const Bytes stored = profile_with(300);
  const Game renamed =
      game_with("Wallet", {{"gems", type_of<int>(), "7"}, {"gold", type_of<std::uint32_t>()}},
                {.was = "Purse", .fields = {{.name = "gold", .was = "coins"}}});
  EXPECT_EQ(arrival(renamed, stored), R"(Wallet{"gems":7,"gold":300})");
  EXPECT_EQ(arrival(renamed, {}), R"(Wallet{"gems":7,"gold":0})");
  EXPECT_EQ(migrate_profile(inn(), stored), stored);

  EXPECT_THAT([&] { arrival(game_with("Purse", {{"coins", type_of<std::uint8_t>()}}), stored); },
              ThrowsMessage<Error>(HasSubstr("300")));
  const Game other = game_with("Rank", {{"level", type_of<int>()}});
  EXPECT_THAT([&] { arrival(other, stored); }, ThrowsMessage<Error>(HasSubstr("Purse")));
  other.declare<Purse>();
  EXPECT_THAT([&] { arrival(other, stored); },
              ThrowsMessage<Error>(HasSubstr("no part of the game's profile")));
  EXPECT_EQ(arrival(other, stored, DataLoss::allow), R"(Rank{"level":0})");

  World world{renamed};
  world.step({player_joins("ann", {}, stored)});
  EXPECT_EQ(world.size(), 0U);
  ASSERT_EQ(world.events<InputRefused>().size(), 1U);
  EXPECT_THAT(world.events<InputRefused>()[0].reason, HasSubstr("another version"));
  for (std::size_t size = 1; size < stored.size(); ++size)
    EXPECT_THROW(migrate_profile(inn(), ByteView{stored}.first(size)), Error) << size;
}

TEST(Profiles, TakeEachMigrationStepOnceAlsoWhileTheirJoinWaits) {
  Game game = inn();
  add_migration(
      game,
      {.name = "pennies", .from = "Purse", .convert = [](World& world, Entity player, const OldValue& old) {
         world.set(player, Purse{static_cast<std::uint16_t>(old.get<int>("coins") * 100)});
       }});
  EXPECT_EQ(arrival(game, migrate_profile(game, profile_with(3))), R"(Purse{"coins":300})");

  Host host{1};
  const World& world = host.create("inn", inn());
  EXPECT_TRUE(host.input("inn", command(Command::Kind::connect, "ann", profile_with(4))));
  host.reload("inn", game);
  ASSERT_THAT(host.step(), IsEmpty());
  EXPECT_EQ(world.get<Purse>(find_player(world, "ann")).coins, 400);
}

}  // namespace
}  // namespace orrery
