#include <set>

#include <gmock/gmock.h>

#include <orrery/agents/agents.hpp>
#include <orrery/host/players.hpp>
#include <orrery/scene/components.hpp>
#include <orrery/script/script.hpp>

namespace orrery {
namespace {

// The script's own types, as C++ sees them.
struct Bag {
  std::uint8_t berries;
  bool sword;
};
struct Score {
  std::uint32_t points;
};
struct Move {
  float x, z;
};
struct Attack {};
struct Died {
  Entity who;
};
struct Won {
  std::string name;
  std::uint32_t points;
};

struct Career {
  std::uint32_t rounds_won;
};
struct Say {
  std::string words;
};
struct Said {
  std::string name;
  std::string words;
};
struct EndRound {};

constexpr int minute = 1800;
constexpr glm::vec3 counter{0, 1, -11};

class Arena : public testing::Test {
 public:
  Arena() { add_script(game, ORRERY_SOURCE_DIR "/examples/arena"); }

  static void step(World& world, const std::vector<Value>& inputs = {}) {
    world.step(inputs);
    for (const AgentFailed& failure : world.events<AgentFailed>()) ADD_FAILURE() << to_string(failure);
  }

  Value trade(const std::string& player, const std::string& deal) const {
    Value input{game.type("Trade")};
    from_json(R"({"deal": ")" + deal + R"("})", input.type(), input.data());
    return player_sends(player, input);
  }

  /// A world in which these players have just started.
  World with_players(const std::vector<std::string>& players, std::vector<Parameter> parameters = {}) const {
    World world{game, {.seed = 5, .parameters = std::move(parameters)}};
    for (const std::string& player : players) step(world, {player_joins(player, player)});
    return world;
  }

  /// Where the nearest entity with that component is.
  glm::vec3 nearest(const World& world, const std::string& component, glm::vec3 from) const {
    const auto place = [&](Entity entity) { return world.get<Transform>(entity).position; };
    const std::vector<Entity> all = world.entities(game.query({.with = {component}}));
    if (all.empty()) return from;
    return place(
        std::ranges::min(all, {}, [&](Entity entity) { return glm::distance(place(entity), from); }));
  }

  static Value move_to(const std::string& player, glm::vec3 from, glm::vec3 to) {
    const glm::vec3 way = (to - from) / std::max(glm::distance(to, from), 1.0F);
    return player_sends(player, Move{std::clamp(way.x, -1.0F, 1.0F), std::clamp(way.z, -1.0F, 1.0F)});
  }

  Game game;
};

TEST_F(Arena, LivesWithNoPlayers) {
  std::set<std::string> actions;
  std::set<std::string> skies;
  std::size_t deaths = 0;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    World world{game, {.seed = seed}};
    for (int tick = 0; tick < minute; ++tick) {
      step(world);
      deaths += world.events<Died>().size();
      skies.insert(to_json(game.type("Sky"), world.resource(game.type("Sky"))));
      for (const Entity animal : world.entities(game.query({.with = {"Belly"}}))) {
        ASSERT_LT(glm::length(world.get<Transform>(animal).position), 23) << "it has left the arena";
        if (tick % 10 != 0) continue;
        const AgentView view = inspect_agent(world, animal).value();
        for (const auto& planned : view.plan.steps) actions.insert(view.behaviour + " " + planned.action);
      }
    }
  }
  EXPECT_THAT(actions,
              testing::IsSupersetOf({"Rabbit GoToBush", "Rabbit PickBerry", "Rabbit Graze", "Rabbit Eat",
                                     "Rabbit Flee", "Rabbit Roam", "Wolf Chase", "Wolf Bite", "Wolf Eat"}));
  EXPECT_EQ(skies.size(), 3);
  EXPECT_GT(deaths, 10);
}

TEST_F(Arena, RewardsBothThePickerAndTheHunterAndGoesOnAlikeInAFork) {
  World world = with_players({"picker", "hunter"});
  const Entity picker = find_player(world, "picker");
  const Entity hunter = find_player(world, "hunter");
  std::optional<World> fork;
  std::array<std::uint32_t, 2> points{};
  while (world.events<Won>().empty()) {
    const glm::vec3 at = world.get<Transform>(picker).position;
    const glm::vec3 lurking = world.get<Transform>(hunter).position;
    const bool sells = world.get<Bag>(picker).berries >= 4;
    const std::vector inputs{
        move_to("picker", at, sells ? counter : nearest(world, "Ripe", at)), trade("picker", "sell"),
        move_to("hunter", lurking, nearest(world, "Wolf", lurking)), player_sends("hunter", Attack{})};
    points = {world.get<Score>(picker).points, world.get<Score>(hunter).points};
    if (world.tick() == minute / 2) fork = world.fork();
    step(world, inputs);
    if (fork) step(*fork, inputs);
  }
  EXPECT_EQ(world.tick(), minute);
  EXPECT_THAT(points, testing::Each(testing::Gt(10)));
  EXPECT_EQ(world.events<Won>()[0].name, points[0] > points[1] ? "picker" : "hunter");
  EXPECT_EQ(world.get<Score>(picker).points, 0);
  EXPECT_EQ(fork.value().hash(), world.hash());
}

TEST_F(Arena, SellsItsLastSwordOnceAndOnlyAtTheStall) {
  World world = with_players({"ann", "bo"}, {{"bushes", "0"}, {"wolves", "0"}});
  const std::array players{find_player(world, "ann"), find_player(world, "bo")};
  for (const Entity player : players) world.set(player, Bag{3, false});
  world.patch(players[0], [](Transform& transform) { transform.position = {0, 1, 10}; });
  step(world, {trade("ann", "buy_sword")});
  ASSERT_EQ(world.events<InputRefused>().size(), 1);
  EXPECT_EQ(world.events<InputRefused>()[0].reason, "walk up to the stall first");

  for (const Entity player : players)
    world.patch(player, [](Transform& transform) { transform.position = counter; });
  step(world, {trade("ann", "buy_sword"), trade("bo", "buy_sword")});
  EXPECT_EQ(to_json(world.get<Bag>(players[0])), R"({"berries":0,"sword":true})");
  EXPECT_EQ(to_json(world.get<Bag>(players[1])), R"({"berries":3,"sword":false})");
}

TEST_F(Arena, PassesOnChatAndAnAdminEndsTheRoundForItsLeader) {
  World world = with_players({"ann", "bo"});
  const Entity bo = find_player(world, "bo");
  world.set(bo, Score{4});
  step(world, {player_sends("ann", Say{"<b>hi</b>"}), player_sends("bo", Say{std::string(201, 'a')}),
               admin_sends(game, EndRound{})});
  ASSERT_EQ(world.events<Said>().size(), 1);
  EXPECT_EQ(to_json(world.events<Said>()[0]), R"({"name":"ann","words":"<b>hi</b>"})");
  EXPECT_EQ(world.events<InputRefused>().size(), 1);
  ASSERT_EQ(world.events<Won>().size(), 1);
  EXPECT_EQ(world.events<Won>()[0].name, "bo");
  EXPECT_EQ(world.get<Career>(bo).rounds_won, 1);
  EXPECT_EQ(world.get<Career>(find_player(world, "ann")).rounds_won, 0);
}

TEST_F(Arena, StopsAPlayerWhoIsAway) {
  World world = with_players({"ann"});
  const Entity ann = find_player(world, "ann");
  const auto legs = [&] { return to_json(game.type("Legs"), world.get(ann, game.type("Legs"))); };
  const std::string at_rest = legs();
  step(world, {player_sends("ann", Move{1, 0})});
  EXPECT_NE(legs(), at_rest);
  world.set(ann, PlayerBadge{"ann", true});
  step(world);
  EXPECT_EQ(legs(), at_rest);
}

}  // namespace
}  // namespace orrery
