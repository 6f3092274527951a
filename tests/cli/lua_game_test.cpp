#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <orrery/host/controls.hpp>
#include <orrery/host/players.hpp>
#include <orrery/scene/components.hpp>
#include <orrery/script/script.hpp>

#include "cli/counting_game.hpp"
#include "cli/program.hpp"
#include "support/pictures.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class LuaGame : public ProgramTest {
 protected:
  LuaGame() { edit(counting_game()); }
  void edit(const std::string& script) const { write_file(folder / "count/game.lua", script); }
};

TEST_F(LuaGame, IsAFolderOrItsFileAndResumesAsIfUnbroken) {
  const std::string straight = json_of("orrery run count --worlds 2 --ticks 30");
  EXPECT_EQ(json::parse(straight)["worlds"][1]["entities"], 1);
  json_of("orrery run count/game.lua --worlds 2 --ticks 10 --store a.db");
  fs::rename(folder / "count", folder / "moved");
  const Outcome resumed = run("orrery run moved --worlds 2 --ticks 30 --store a.db --json");
  EXPECT_EQ(resumed.out, straight);
  EXPECT_EQ(resumed.err, "");
}

TEST_F(LuaGame, AnEditedScriptResumesItsStoreAlsoForAWorldThatWasLeftOut) {
  json_of("orrery run count --worlds 2 --ticks 10 --store a.db");
  const std::string wider = "total = u32(0, { was = 'count' }), step = u8(100)";
  edit(counting_game(wider, "c.total = c.total + c.step"));
  const Outcome first = run("orrery run count --ticks 12 --store a.db");
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.err,
              AllOf(HasSubstr("the game has changed"), HasSubstr("Counter.total was renamed from count")));
  EXPECT_EQ(run("orrery run count --ticks 13 --store a.db").err, "");

  edit(counting_game(wider, "error('total ' .. c.total)"));
  const json worlds = json::parse(run("orrery run count --worlds 2 --store a.db --json").out)["worlds"];
  EXPECT_THAT(worlds[0]["error"].get<std::string>(), HasSubstr("total 310"));
  EXPECT_THAT(worlds[1]["error"].get<std::string>(), HasSubstr("total 10"));
}

TEST_F(LuaGame, AnEditThatChangesNoTypeKeepsTheSolversState) {
  const std::string heap = R"(physics {}
    on_start(function(world)
      world:spawn { Transform = { scale = vec3(20, 1, 20) }, Body = { motion = "fixed" } }
      for n = 1, 6 do world:spawn { Transform = { position = vec3(n * 0.2, n * 1.1, 0) }, Body = {} } end
    end)
  )";
  edit(heap);
  json_of("orrery run count --ticks 45 --store a.db");
  edit(heap + "-- a remark");
  EXPECT_EQ(json_of("orrery run count --ticks 120 --store a.db"), json_of("orrery run count --ticks 120"));
}

TEST_F(LuaGame, AStoreWhoseDataDoesNotFitIsRefusedAndLeftAsItIs) {
  json_of("orrery run count --ticks 300 --store a.db");
  edit(counting_game("count = u8(0)"));
  expect_refusal("orrery run count --store a.db --drop-data", 1, {"a.db", "'w0'", "Counter.count holds 300"});
  edit(counting_game("other = u8(0)", ""));
  expect_refusal("orrery run count --store a.db", 1, {"no place for Counter.count", "--drop-data"});
  expect_refusal("orrery run rocket.glb --store a.db", 1, {"the Lua game 'count', not the model"});
  EXPECT_THAT(run("orrery run count --store a.db --drop-data").err, HasSubstr("Counter.count was dropped"));
}

TEST_F(LuaGame, ASweepIsNotResumedUnderAnEditedScript) {
  EXPECT_EQ(run("orrery sweep count --seeds 2 --ticks 5").status, 0);
  edit(counting_game() + "-- more\n");
  expect_refusal("orrery sweep count --seeds 2 --ticks 5", 1, {"sweep.csv", "game"});
}

TEST_F(LuaGame, OneWithoutACameraIsFramedAndKeepsItsHash) {
  edit(R"(on_start(function(world)
    world:spawn { Transform = { position = vec3(500, 0, 900) }, Drawn = { tint = vec4(1, 0, 0, 1) } }
  end))");
  EXPECT_EQ(json_of("orrery run count --ticks 1 --picture far.png"), json_of("orrery run count --ticks 1"));
  const Image picture = read_png(folder / "far.png");
  const std::size_t middle = (std::size_t{picture.height} / 2 * picture.width + picture.width / 2) * 4;
  EXPECT_GT(picture.rgba[middle], picture.rgba[middle + 1] + 100);
}

TEST_F(LuaGame, CheckListsEveryMistakeAndRunsNothing) {
  edit(counting_game() + "on_start(function() error('it ran') end)\n");
  const Outcome clean = run("orrery check count");
  EXPECT_EQ(clean.status, 0);
  EXPECT_THAT(clean.out, HasSubstr("No mistakes"));
  EXPECT_EQ(json_of("orrery check count"), "{\"errors\":[],\"warnings\":[]}\n");

  edit(
      "component 'Health' { hp = u16(1) }\n"
      "prefab 'Goblin' { Helth = {} }\n"
      "prefab 'Troll' { Health = { hpp = 3 } }\n"
      "system 'heal' { write = { 'Health' }, after = { 'nothing' }, each = function() end }\n");
  const Outcome outcome = run("orrery check count --json");
  EXPECT_EQ(outcome.status, 1);
  const json result = json::parse(outcome.out);
  std::vector<int> lines;
  for (const json& error : result["errors"]) lines.push_back(error["line"]);
  EXPECT_THAT(lines, testing::ElementsAre(2, 3, 4));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("game.lua:3: "), HasSubstr("found 3 mistakes")));
  expect_refusal("orrery run count --store a.db", 1, {"game.lua:2: ", "game.lua:3: "});
  expect_refusal("orrery check absent.lua", 1, {"absent.lua"});
}

TEST_F(LuaGame, CheckListsEveryMistakeInTheScheduleOfACppGame) {
  EXPECT_EQ(run("colony check").status, 0);
  expect_refusal("colony check", 1,
                 {"unknown stage 'sistems'", "against 'eet'", "wait for each other", "found 3 mistakes"},
                 {.environment = {"COLONY_DISORDER=1"}});
  write_file(folder / "rules.lua", "prefab 'Elder' { Settler = { aeg = 90 } }");
  expect_refusal("colony check", 1, {"rules.lua:1: ", "'age'"});
}

using NewCommand = ProgramTest;

TEST_F(NewCommand, WritesAGameThatChecksRunsAndDraws) {
  ASSERT_EQ(run("orrery new games/first").status, 0);
  EXPECT_LT(std::ranges::count(read_file(folder / "games/first/game.lua"), '\n'), 65);
  EXPECT_EQ(json::parse(read_file(folder / "games/first/.luarc.json"))["runtime.version"], "Lua 5.4");
  EXPECT_EQ(json_of("orrery check games/first"), "{\"errors\":[],\"warnings\":[]}\n");
  json_of("orrery run games/first --ticks 1 --picture early.png");
  json_of("orrery run games/first --ticks 40 --picture late.png");
  EXPECT_NE(read_file(folder / "early.png"), read_file(folder / "late.png"));

  const std::string annotations = read_file(folder / "games/first/schema/game.d.lua");
  EXPECT_EQ(run("orrery schema games/first/game.lua").status, 0);
  EXPECT_EQ(read_file(folder / "games/first/schema/game.d.lua"), annotations);
  EXPECT_THAT(read_file(folder / "games/first/schema/reference.md"), testing::StartsWith("# first\n"));
}

TEST_F(NewCommand, ItsPlayerJoinsSteersAndScores) {
  ASSERT_EQ(run("orrery new first").status, 0);
  Game game;
  add_script(game, folder / "first");
  Value steer{*input_types_of(game).at(0)};
  from_json(R"({"x": 1})", steer.type(), steer.data());
  World world{game};
  world.step({player_joins("ann"), player_sends("ann", steer)});
  EXPECT_GT(world.get<Transform>(find_player(world, "ann")).position.x, 0);
  EXPECT_EQ(controls_of(game).bindings.at(0).input, steer.type().name);

  const Entity ship = find_player(world, "ann");
  const Entity planet = world.entities(game.query({.with = {"Orbit"}})).at(0);
  while (world.tick() < 60) {
    world.set(ship, world.get<Transform>(planet));
    world.step();
  }
  const Type& score = game.type(controls_of(game).score.value().component);
  EXPECT_EQ(to_json(score, world.get(ship, score)), R"({"points":2})");
}

TEST_F(NewCommand, NeverOverwritesAndLeavesNothingHalfMade) {
  write_file(folder / "mine/game.lua", "-- mine");
  write_file(folder / "tuned/.luarc.json", "{}");
  expect_refusal("orrery new mine", 1, {"mine/game.lua", "already exists"});
  expect_refusal("orrery new tuned", 1, {".luarc.json", "already exists"});
  expect_refusal("orrery new rocket.glb", 1, {"rocket.glb"});
  expect_refusal("orrery new full", 1, {"cannot write", "space"}, {.max_file_bytes = 100});
  expect_refusal("colony new other", 2, {"no command 'new'"});
}

TEST_F(NewCommand, ItsNameStaysText) {
  const std::string name = "[[it's\"$(x)";
  EXPECT_THAT(run("orrery new " + name).out, HasSubstr(R"x(view '[[it'\''s"$(x)' --watch)x"));
  EXPECT_THAT(read_file(folder / name / "game.lua"), testing::StartsWith("-- " + name + "\n"));
  EXPECT_THAT(json_of("orrery run " + name + " --ticks 1"), Not(HasSubstr("failed")));
}

}  // namespace
}  // namespace orrery::test
