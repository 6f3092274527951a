#include "editor/play/simulation.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/host/players.hpp>

#include "editor/model/commands.hpp"
#include "editor/play_games.hpp"

namespace orrery::editor {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

void run(Simulation& simulation, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) simulation.step();
}

class Play : public testing::Test {
 protected:
  float way(const Simulation& simulation, std::size_t side = 0) const {
    return simulation.world(side).get<Runner>(runner).way;
  }

  TempDir folder;
  Workspace workspace{in_folder(folder, running_game())};
  Document& scene = workspace.create();
  Entity runner = add_runner(scene);
};

TEST_F(Play, RunsAForkAndLeavesTheSceneUntouched) {
  const std::uint64_t hash = scene.world().hash();
  const std::uint64_t revision = scene.revision();
  Simulation simulation{scene};
  run(simulation, 5);
  simulation.set(0, runner, Value::of(Runner{9}), "speed");
  EXPECT_EQ(simulation.world().tick(), 5U);
  EXPECT_EQ(scene.world().hash(), hash);
  EXPECT_EQ(scene.revision(), revision);
}

TEST_F(Play, KeepsToItsSpeedAndPauses) {
  Simulation simulation{scene};
  const auto ticks_in = [&](int frames) {
    const std::uint64_t before = simulation.world().tick();
    for (int frame = 0; frame < frames; ++frame) simulation.advance(Seconds{1.0 / 240});
    return static_cast<double>(simulation.world().tick() - before);
  };
  EXPECT_NEAR(ticks_in(240), 60, 1);
  simulation.set_speed(2);
  EXPECT_NEAR(ticks_in(240), 120, 1);
  simulation.set_speed(0.25);
  EXPECT_NEAR(ticks_in(240), 15, 1);
  simulation.set_paused(true);
  EXPECT_EQ(ticks_in(240), 0);
}

TEST_F(Play, TakesEditsAndTheirUndoingButKeepsWhatTheRulesDid) {
  Simulation simulation{scene};
  run(simulation, 3);
  set_speed(scene, runner, 10);
  simulation.follow();
  EXPECT_EQ(way(simulation), 3);
  run(simulation, 1);
  EXPECT_EQ(way(simulation), 13);
  scene.undo();
  run(simulation, 1);
  EXPECT_EQ(way(simulation), 14);

  const Entity child = add_entity(scene, "Hat", runner);
  simulation.follow();
  EXPECT_EQ(simulation.world().get<Parent>(simulation.counterpart_of(child)).entity, runner);
  erase(scene, std::array{runner});
  simulation.follow();
  EXPECT_EQ(simulation.world().size(), 0U);
}

TEST_F(Play, GoesOnFromAnEarlierTickWithTheEditsMadeSince) {
  Simulation simulation{scene};
  run(simulation, 10);
  set_speed(scene, runner, 10);
  run(simulation, 10);
  simulation.seek(4);
  simulation.follow();
  EXPECT_EQ(way(simulation), 4);
  EXPECT_EQ(simulation.timeline().last_tick(), 20U);
  run(simulation, 1);
  EXPECT_EQ(way(simulation), 14);
  EXPECT_EQ(simulation.timeline().last_tick(), 5U);
}

TEST_F(Play, ThinsOutItsPastToStayWithinItsMemory) {
  scene.edit("Crowd", [](Draft& draft) { draft.world.spawn_many(2000, Runner{}, Transform{}); });
  constexpr std::size_t limit = std::size_t{4} << 20U;
  Simulation simulation{scene, {.limits = {.bytes = limit}}};
  run(simulation, 600);
  const Timeline& timeline = simulation.timeline();
  EXPECT_LE(timeline.bytes(), limit);
  EXPECT_GT(timeline.size(), 10U);
  EXPECT_LE(timeline.size() * 2000 * (sizeof(Runner) + sizeof(Transform)), limit * 11 / 10);

  for (const auto& [wanted, least] : {std::pair{0U, 0U}, {300U, 200U}, {599U, 599U}}) {
    simulation.seek(wanted);
    EXPECT_THAT(simulation.world().tick(), testing::AllOf(testing::Ge(least), testing::Le(wanted)));
    EXPECT_EQ(way(simulation), simulation.world().tick());
  }
}

TEST_F(Play, PausesAtAFailureUntilAnEditMendsIt) {
  Simulation simulation{scene};
  simulation.advance({});
  set_speed(scene, runner, -1);
  simulation.advance(Seconds{0.02});
  EXPECT_THAT(simulation.error(),
              testing::AllOf(HasSubstr("Tick 2"), HasSubstr("'run'"), HasSubstr("backwards")));
  EXPECT_TRUE(simulation.is_paused());
  EXPECT_EQ(simulation.world().tick(), 1U);

  set_speed(scene, runner, 2);
  simulation.follow();
  simulation.advance({});
  EXPECT_THAT(simulation.error(), IsEmpty());
  EXPECT_EQ(way(simulation), 3);
}

TEST_F(Play, TwoSidesStayInStepAndDifferOnlyByWhatWasSet) {
  Simulation simulation{scene};
  run(simulation, 2);
  simulation.split();
  run(simulation, 2);
  EXPECT_EQ(simulation.world(0).hash(), simulation.world(1).hash());

  EXPECT_THROW(simulation.set(1, {}, Value::of(Wind{101}), "push"), Error);
  simulation.set(1, {}, Value::of(Wind{2}), "push");
  simulation.set(0, runner, Value::of(Runner{0, 4}), "speed");
  run(simulation, 3);
  EXPECT_EQ(simulation.world(1).tick(), 7U);
  const auto samples = simulation.measure_log().samples();
  EXPECT_EQ(samples.front().tick, 2U);
  EXPECT_THAT(samples.back().values, ElementsAre(ElementsAre(4, 13)));

  simulation.restart();
  run(simulation, 1);
  EXPECT_EQ(way(simulation, 0), 1);
  EXPECT_EQ(way(simulation, 1), 3);
  simulation.keep_only(1);
  EXPECT_EQ(simulation.sides(), 1U);
  EXPECT_EQ(way(simulation), 3);
}

TEST_F(Play, AFailureOnOneSideHoldsBothAtOneTick) {
  Simulation simulation{scene};
  simulation.split();
  simulation.set(1, runner, Value::of(Runner{-1}), "speed");
  run(simulation, 1);
  EXPECT_THAT(simulation.error(), HasSubstr("side B"));
  simulation.set(1, runner, Value::of(Runner{1}), "speed");
  run(simulation, 1);
  EXPECT_EQ(simulation.world(0).tick(), 1U);
  EXPECT_EQ(simulation.world(0).hash(), simulation.world(1).hash());
}

TEST_F(Play, MeasuresOfALongRunTakeBoundedRoom) {
  Simulation simulation{scene, {.limits = {.moments = 16}}};
  simulation.split();
  run(simulation, 5001);
  const auto samples = simulation.measure_log().samples();
  EXPECT_LE(samples.size(), MeasureLog::most_samples);
  EXPECT_EQ(samples.front().tick, 0U);
  EXPECT_EQ(samples.back().tick, 5001U);
  for (const MeasureLog::Sample& sample : samples) ASSERT_EQ(sample.values[0][1], sample.tick);
}

TEST(PlayedArena, ComesToTheSameStateFromAnEarlierTick) {
  const TempDir folder;
  WorkspaceOptions options = WorkspaceOptions::of(ORRERY_SOURCE_DIR "/examples/arena");
  options.state_folder = folder.path();
  Workspace workspace{options};
  workspace.finish_loading();
  Simulation simulation{*workspace.active(), {.has_player = true}};
  run(simulation, 90);
  ASSERT_THAT(simulation.error(), IsEmpty());
  const std::uint64_t hash = simulation.world().hash();
  simulation.seek(40);
  run(simulation, 50);
  EXPECT_EQ(simulation.world().hash(), hash);
}

TEST(PlayedLua, TheControlsSendInputsAndThePlayerHearsBack) {
  const TempDir folder;
  Workspace workspace{lua_game(folder, R"(
    component "Pad" { x = f32(), shots = u32(), at = vec2(), seen_by = "all" }
    input "Move" { x = f32() }
    input "Fire" { at = vec2() }
    input "Say" { words = text() }
    event "Said" { words = text(), seen_by = "all" }
    controls {
      { "Move", axes = { x = { negative = "a", positive = "d" } } },
      { "Fire", keys = "click", point = "at", every = 0.05 },
      { "Say", text = "words" },
      score = "Pad.shots", camera = "follow",
    }
    scene { Camera = { eye = { 0, 5, 5 } } }
    on_join(function(_, player) player.Pad, player.Transform = {}, { position = { 7, 0, 0 } } end)
    on_input("Move", function(_, player, move) player.Pad.x = move.x end)
    on_input("Fire", function(_, player, fire) player.Pad.shots, player.Pad.at = player.Pad.shots + 1, fire.at end)
    on_input("Say", function(world, _, say)
      if say.words == "boo" then return "too loud" end
      world:emit("Said", { words = say.words })
    end))")};
  Simulation simulation{workspace.create(), {.has_player = true}};
  LocalPlayer& player = *simulation.player();
  run(simulation, 1);
  player.set_key("KeyD", true);
  player.aim({glm::vec3{2, 0, 3}});
  player.set_key("Mouse0", true);
  run(simulation, 7);
  EXPECT_EQ(first(simulation.world(), "Pad"), R"({"x":1.0,"shots":3,"at":[2.0,3.0]})");
  EXPECT_EQ(player.score(simulation.world()), "3");
  EXPECT_EQ(simulation.player_camera()->eye, glm::vec3(7, 5, 5));

  // The world of that tick still thinks that the key is held.
  player.release_all();
  simulation.seek(3);
  run(simulation, 1);
  EXPECT_THAT(first(simulation.world(), "Pad"), HasSubstr(R"("x":0.0,)"));

  for (const char* words : {"hello", "boo"}) {
    player.set_key("Enter", true);
    ASSERT_NE(player.asking(), nullptr);
    player.answer(words);
    run(simulation, 1);
  }
  EXPECT_THAT(simulation.feed().notices(),
              ElementsAre(Field(&Notice::text, "Said: hello"), Field(&Notice::text, "too loud")));
}

TEST(PlayedLua, GoesOnUnderReloadedRulesAlsoFromItsPast) {
  const auto source = [](const std::string& fields, const std::string& rule) {
    return "component 'Count' { " + fields +
           " }\non_start(function(world) world:spawn { Count = {} } end)\n" +
           "system 'add' { write = 'Count', each = function(_, count) " + rule + " end }\n";
  };
  const TempDir folder;
  const WorkspaceOptions options = lua_game(folder, source("n = u32()", "count.n = count.n + 1"));
  Workspace workspace{options};
  Simulation simulation{workspace.create()};
  const auto reload = [&](const std::string& fields, const std::string& rule) {
    write_file(folder / "game/game.lua", source(fields, rule));
    workspace.reload(options.make());
    simulation.follow();
  };
  run(simulation, 5);
  reload("n = u32()", "error('not yet')");
  run(simulation, 1);
  EXPECT_THAT(simulation.error(), testing::AllOf(HasSubstr("game.lua:3"), HasSubstr("not yet")));

  reload("n = u32(), by = u32(100)", "count.n = count.n + count.by");
  EXPECT_THAT(simulation.error(), IsEmpty());
  run(simulation, 1);
  EXPECT_EQ(first(simulation.world(), "Count"), R"({"n":105,"by":100})");
  simulation.seek(2);
  run(simulation, 1);
  EXPECT_EQ(first(simulation.world(), "Count"), R"({"n":102,"by":100})");
}

TEST(PlayedLua, KeepsTrackOfEntitiesThatAReloadRenumbers) {
  const std::string rules =
      "\nparameters { by = u32(1) }\n"
      "system 'add' { write = 'Count', each = function(_, c, _, world) c.n = c.n + world.parameters.by end }";
  const TempDir folder;
  const WorkspaceOptions options = lua_game(folder, "component 'Count' { n = u32() }" + rules);
  Workspace workspace{options};
  Document& scene = workspace.create();
  const auto add = [&](const std::string& name, const std::string& n) {
    const std::array added{add_entity(scene, name)};
    add_component(scene, added, workspace.game().type("Count"));
    set_field_json(scene, added, workspace.game().type("Count"), "n", n);
    return added;
  };
  const auto gone = add("Gone", "0");
  const Entity earlier = add("Ann", "100")[0];
  add("Bob", "200");
  erase(scene, gone);
  Simulation simulation{scene};
  const auto count_of = [&](const std::string& name) {
    const Type& type = workspace.game().type("Count");
    return to_json(type, simulation.world().get(find_named(simulation.world(), name), type));
  };
  run(simulation, 5);

  write_file(folder / "game/game.lua", "component 'Count' { n = u32(), tag = u8() }" + rules);
  workspace.reload(options.make());
  const Entity ann = find_named(scene.world(), "Ann");
  ASSERT_NE(ann, earlier);
  run(simulation, 1);
  set_field_json(scene, std::array{ann}, workspace.game().type("Count"), "tag", "7");
  run(simulation, 1);
  EXPECT_EQ(count_of("Ann"), R"({"n":107,"tag":7})");
  EXPECT_EQ(count_of("Bob"), R"({"n":207,"tag":0})");
  EXPECT_EQ(simulation.original_of(earlier), ann);

  scene.undo();
  scene.undo();
  run(simulation, 1);
  EXPECT_EQ(count_of("Gone"), R"({"n":1,"tag":0})");
  EXPECT_EQ(count_of("Ann"), R"({"n":108,"tag":0})");
  EXPECT_EQ(count_of("Bob"), R"({"n":208,"tag":0})");
}

TEST(PlayedLua, AStartHookThatFailsIsItsError) {
  const TempDir folder;
  Workspace workspace{
      lua_game(folder, "component 'Bad' {}\non_start(function(world) assert(world:count('Bad') == 0) end)")};
  Document& scene = workspace.create();
  scene.edit("Add", [&](Draft& draft) {
    draft.world.spawn_values(std::array{Value{workspace.game().type("Bad")}});
  });
  Simulation simulation{scene};
  EXPECT_THAT(simulation.error(), HasSubstr("game.lua:2"));
  scene.undo();
  simulation.follow();
  simulation.advance({});
  EXPECT_THAT(simulation.error(), IsEmpty());
  EXPECT_EQ(simulation.world().tick(), 1U);
}

}  // namespace
}  // namespace orrery::editor
