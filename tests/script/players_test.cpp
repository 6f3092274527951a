/// Rooms, profiles, views, controls and admins, as a script declares them.

#include <future>

#include <orrery/core/notes.hpp>
#include <orrery/host/controls.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/views.hpp>
#include <orrery/scene/components.hpp>

#include "fixture.hpp"
#include "host/player_description.hpp"

namespace orrery::test {
namespace {

using testing::IsEmpty;

Value value_of(const Game& game, const std::string& type, const std::string& json = "{}") {
  Value value{game.type(type)};
  from_json(json, value.type(), value.data());
  return value;
}

TEST(LuaRooms, HaveTheirOptionsAndRulesReadAndLockThem) {
  const Game game = load(R"(
room "lobby" {}
room "duel" {
  doc = "For two.", capacity = 2, spectators = 0, when_empty = "erase", empty_for = 1.5, grace = 0,
  parameters = { map = "ice", lives = 3 }, options = "map", made_by_clients = false,
}
parameters { lives = u8(1), map = enum { "sand", "ice" } }
resource "Seen" { kind = text(), lives = u8() }
on_start(function(world) world.Seen = { kind = world.RoomState.kind, lives = world.parameters.lives } end)
on_join(function(world) world.RoomState.is_locked = world:count("PlayerSeat") == 2 end))");
  const RoomKind duel = room_kind_of(game, "duel");
  EXPECT_EQ(std::tuple(duel.doc, duel.capacity, duel.spectators, duel.when_empty, duel.empty_for.count(),
                       duel.grace.count(), duel.made_by_clients),
            std::tuple("For two.", 2U, 0U, WhenEmpty::erase, 1.5, 0, false));
  EXPECT_THAT(duel.options, ElementsAre("map"));
  EXPECT_TRUE(room_kind_of(game, "").made_by_clients);

  World room = make_room(game, {"duel"}, {});
  World plain{game};
  EXPECT_EQ(resource(room, "Seen"), R"({"kind":"duel","lives":3})");
  EXPECT_EQ(resource(plain, "Seen"), R"({"kind":"","lives":1})");
  for (World* world : {&room, &plain}) {
    world->step({player_joins("ann"), player_joins("bo")});
    EXPECT_TRUE(world->resource<RoomState>().is_locked);
  }
  EXPECT_FALSE(room_of(plain));
  EXPECT_THAT(run("world.RoomState = { is_locked = true }"), HasSubstr("kind is fixed"));
  EXPECT_THAT(run("world.RoomState.kind = 'duel'"), HasSubstr("kind is fixed"));
}

TEST(LuaRooms, AreMadeByRulesWhichMovePlayersThere) {
  const std::string kinds = "room 'lobby' {} room 'duel' {}";
  const Game game = load(kinds + R"(
profile "Wallet" { coins = u32(5) }
on_join(function(world, player)
  world:create_world("ring", { kind = "duel", is_private = true })
  world:move_to_world(player, "ring")
end))");
  Host host{1};
  host.add("hall", make_room(game, {}, {}));
  EXPECT_TRUE(host.input("hall", player_joins("ann")));
  ASSERT_THAT(host.step(), IsEmpty());
  ASSERT_TRUE(host.find("ring"));
  EXPECT_EQ(resource(*host.find("ring"), "RoomState"),
            R"({"kind":"duel","is_private":true,"is_locked":false})");
  EXPECT_THAT(components(*host.find("ring"), "Wallet"), ElementsAre(R"({"coins":5})"));
  EXPECT_THAT(run("world:create_world('a', { kind = 'dual' })", kinds), HasSubstr("did you mean 'duel'?"));
  EXPECT_THAT(run("world:create_world('a', { is_private = 'no' })"), HasSubstr("true or false"));
}

TEST(LuaPlayers, LeaveCommonNamesToTheGame) {
  EXPECT_EQ(
      run("local room, view = world:spawn { Room = {}, Player = {}, Owner = {} }, 1 world:emit('PlayerLeft')",
          "room 'a' {} component 'Room' { n = u8() } component 'Player' {} component 'Owner' {} "
          "event 'PlayerLeft' {}"),
      "");
  EXPECT_THAT(mistakes_in("room 'a' {} component 'OwnedBy' { n = u8() }"),
              ElementsAre(HasSubstr("use the engine's OwnedBy")));
}

TEST(LuaProfiles, AreNewComponentsOrDeclaredOnesAndMigrate) {
  const Game old = load(R"(
profile "Wallet" { coins = u32(5), seen_by = "owner" }
profile "Rank"
component "Rank" { level = u8(1) }
on_join(function(_, player) player.Wallet.coins = player.Wallet.coins + player.Rank.level end))");
  EXPECT_EQ(notes_of(old, old.type("Wallet"))->seen_by, SeenBy::owner);
  World before{old};
  before.step({player_joins("ann")});

  const Game game = load(R"(
profile "Wallet" { pence = u32() }
migration "pence" {
  from = "Wallet", drops = { "Wallet.coins", "Rank" },
  each = function(_, player, old) player.Wallet.pence = old.coins * 100 end,
})");
  World after{game};
  after.step(
      {player_joins("ann", {}, migrate_profile(game, profile_of(before, find_player(before, "ann"))))});
  EXPECT_THAT(components(after, "Wallet"), ElementsAre(R"({"pence":600})"));
}

TEST(LuaViews, SetADistanceAPlaceAndPrecisions) {
  const Game game = load(R"(
component "Spot" { at = vec2(0, 0, { precision = 0.5 }), heat = f32(0, { max = 9 }), seen_by = "all" }
prefab "Rock" { Transform = {} }
view { distance = 20, place = "Spot", precision = { ["Transform.position"] = 0.01, ["Spot.heat"] = 0.25 } })");
  EXPECT_EQ(view_limits_of(game).distance, 20);
  EXPECT_EQ(view_limits_of(game).place, &game.type("Spot"));
  const TypeNotes& spot = *notes_of(game, game.type("Spot"));
  EXPECT_EQ(spot.field("at")->precision, 0.5);
  EXPECT_EQ(spot.field("heat")->precision, 0.25);
  EXPECT_EQ(spot.field("heat")->max, 9);
  EXPECT_EQ(notes_of(game, type_of<Transform>())->field("position")->precision, 0.01);
  EXPECT_THAT(game.replicated(), testing::Contains(&type_of<Transform>()));
}

TEST(LuaViews, RulesReadASnapshotOnAnyThread) {
  const Game game = load(R"(
component "Card" { is_up = bool() }
view_rule("Card", function(world, player, card) return card.Card.is_up or card.OwnedBy.player == player end)
view_rule("Card", function(world, player, card) card.Card.is_up = true end)
on_join(function(world, player) world:spawn { Card = {}, OwnedBy = { player = player } } end))");
  World world{game};
  world.step({player_joins("ann"), player_joins("bo")});
  const Snapshot now = world.light_snapshot();
  const Entity ann = find_player(now, "ann");
  const Entity card = now.entities(game.query({.with = {"Card"}})).at(0);
  const std::vector<ViewRule> rules = view_limits_of(game).rules;
  ASSERT_EQ(rules.size(), 2U);
  EXPECT_EQ(rules[0].component, &game.type("Card"));
  std::vector<std::future<int>> seen;
  for (const Entity player : {ann, find_player(now, "bo"), Entity{}}) {
    seen.push_back(std::async(std::launch::async, [&, player] {
      int times = 0;
      for (int look = 0; look < 200; ++look) times += rules[0].sees(now, player, card);
      return times;
    }));
  }
  step(world, 5);
  EXPECT_THAT((std::vector{seen[0].get(), seen[1].get(), seen[2].get()}), ElementsAre(200, 0, 0));
  EXPECT_THAT(error_of([&] { rules[1].sees(now, ann, card); }),
              AllOf(HasSubstr("game.lua:3"), HasSubstr("only read")));
}

TEST(LuaPlayers, AreToldEventsByHooksAndAgents) {
  const Game game = load(R"(
event "Hint" { n = u8(), seen_by = "owner" }
agent "Guide" { on_start = function(self)
  self:tell(self.entity, "Hint", { n = 2 })
  self.world:tell(self.world:all("PlayerSeat"), "Hint", { n = 3 })
end }
on_join(function(world, player)
  if player.PlayerSeat.id == "bo" then return end
  player.Guide = {}
  world:tell(player, "Hint", { n = 1 })
end))");
  World world{game};
  world.step({player_joins("ann"), player_joins("bo")});
  std::vector<std::string> told;
  for (const ToPlayers& event : world.events<ToPlayers>())
    told.push_back(event.type + std::to_string(event.body.at(0)) + " to " +
                   std::to_string(event.players.size()));
  EXPECT_THAT(told, ElementsAre("Hint1 to 1", "Hint2 to 1", "Hint3 to 2"));
  EXPECT_THAT(run("local name = 'Secret' world:tell({}, name)", "event 'Secret' {}"),
              HasSubstr("only the server sees"));
  EXPECT_THAT(run("world:tell(nil, 'Hint')", "event 'Hint' { seen_by = 'all' }"), HasSubstr("whom to tell"));
}

TEST(LuaAdmins, SendWhatNoPlayerCan) {
  const Game game = load(R"(
resource "Water" { depth = u8() }
admin_input "Flood" { depth = u8(0, { max = 3 }) }
admin_input "Drain" {}
on_admin_input("Flood", function(world, flood) world.Water.depth = flood.depth end))");
  World world{game};
  world.step({admin_sends(game, value_of(game, "Flood", R"({"depth": 2})")), player_joins("ann"),
              player_sends("ann", value_of(game, "Flood"))});
  EXPECT_EQ(resource(world, "Water"), R"({"depth":2})");
  EXPECT_EQ(world.events<InputRefused>().size(), 1U);
  ASSERT_EQ(scripts_of(game)[0].warnings.size(), 1U);
  EXPECT_THAT(scripts_of(game)[0].warnings[0].message, HasSubstr(R"(add on_admin_input("Drain")"));
}

TEST(LuaWarnings, NameEachActionAndHookThatNothingUses) {
  const Game game = load(R"(
action "Nap" {} action "Eat" {} agent "Cat" { actions = "Eat" }
function on_update(world) end
function on_begin(world) end on_start(on_begin)
function on_join(world, player) end)");
  std::vector<std::string> warnings;
  const Script script = scripts_of(game)[0];
  warnings.reserve(script.warnings.size());
  for (const Mistake& warning : script.warnings) warnings.push_back(to_string(warning));
  EXPECT_THAT(warnings, testing::UnorderedElementsAre(HasSubstr("game.lua:1: no agent has the action 'Nap'"),
                                                      HasSubstr("game.lua:2: nothing calls 'on_update'"),
                                                      HasSubstr("game.lua:4: nothing calls 'on_join'")));
}

TEST(LuaControls, ReachThePage) {
  const Game game = load(R"(
controls {
  { "Act", axes = { x = { negative = "a", positive = { "d", "right" } } } },
  { "Act", label = "Cast", keys = "click", every = 0.5, values = { spell = "ice" }, point = "at", target = "on" },
  { "Act", text = "words" },
  score = "Score.points", camera = "follow",
}
component "Score" { points = u32(), seen_by = "all" }
input "Act" { x = i8(), spell = enum { "fire", "ice" }, at = vec2(), on = entity(), words = text() }
on_input("Act", function() end))");
  EXPECT_THAT(
      describe_for_players(game),
      AllOf(HasSubstr(R"("axes":[{"field":"x","negative":["KeyA"],"positive":["KeyD","ArrowRight"]}])"),
            HasSubstr(R"("label":"Cast","keys":["Mouse0"],"values":{"spell":"ice"},"axes":[],"point":"at")"),
            HasSubstr(R"("target":"on","text":"","every":0.5)"), HasSubstr(R"("text":"words")"),
            HasSubstr(R"("score":{"component":"Score","field":"points"},"camera":"follow")")));
}

TEST(LuaPlayers, EachMistakeIsReportedOnceWithItsLine) {
  const std::string known =
      "parameters { lives = u8(1, { max = 9 }) } component 'Score' { points = u32() } event 'Secret' {} "
      "input 'Move' { x = f32() } on_input('Move', function() end) input 'Idle' {} admin_input 'Flood' {}\n";
  const std::pair<const char*, const char*> cases[] = {
      {"room 'a' { capacty = 2 }", "did you mean 'capacity'?"},
      {"room 'a' { capacity = 0 }", "from 1 to"},
      {"room 'a' { when_empty = 'delete' }", "'erase'"},
      {"room 'a' { grace = -1 }", "grace must be from 0"},
      {"room 'a' { parameters = { lives = 10 } }", "lives"},
      {"room 'a' { options = { 'live' } }", "did you mean 'lives'?"},
      {"room { capacity = 2 }", "needs a name"},
      {"profile 'Pet' { dog = entity() }", "holds an entity"},
      {"profile 'Scor'", "did you mean 'Score'?"},
      {"resource 'Pot' { seen_by = 'owner' }", "has no owner"},
      {"component 'Heat' { n = u8(0, { precision = 1 }) }", "holds no floats"},
      {"view { distance = 0 }", "above 0"},
      {"view { place = 'Score' }", "needs a `distance`"},
      {"view { distance = 1, place = 'Score' }", "two or three floats"},
      {"view { precision = { Transform = 1 } }", "a component and its field"},
      {"view { precision = { ['Transform.postion'] = 1 } }", "did you mean 'position'?"},
      {"view { precision = { ['Transform.position'] = 0 } }", "above 0"},
      {"view_rule('Secret', function() end)", "is an event, not a component"},
      {"view_rule(function() end)", "needs a component"},
      {"on_join(function(world, player) world:tell(player, 'Secret') end)", "only the server sees Secret"},
      {"on_input('Flood', function() end)", "no player may send"},
      {"on_admin_input('Idle', function() end)", "declare it with admin_input"},
      {"on_admin_input('Flood', function(_, flood) print(flood.depth) end)", "no field 'depth'"},
      {"controls { 'Move' }", "starts with an input's name"},
      {"controls { { 'Mvoe', keys = 'w' } }", "did you mean 'Move'?"},
      {"controls { { 'Move', keys = 'spase' } }", "did you mean 'Space'?"},
      {"controls { { 'Move', key = 'w' } }", "did you mean 'keys'?"},
      {"controls { { 'Move', axes = { x = { 'a', 'd' } } } }", "negative"},
      {"controls { { 'Move', keys = 'w', values = { x = 'far' } } }", "Move.x"},
      {"controls { { 'Idle', keys = 'w' } }", "no rule takes"},
      {"controls { { 'Flood', keys = 'w' } }", "players have no such input"},
      {"controls { score = 'Score.points' }", "no player sees Score"},
      {"controls { camera = 'folow' }", "did you mean 'follow'?"}};
  for (const auto& [lua, message] : cases)
    EXPECT_THAT(mistakes_in(known + lua), ElementsAre(AllOf(StartsWith("game.lua:2: "), HasSubstr(message))))
        << lua;
  EXPECT_THAT(mistakes_in("room 'a' { options = 'lives' }"), ElementsAre(HasSubstr("the game has none")));
}

}  // namespace
}  // namespace orrery::test
