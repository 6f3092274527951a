#include <gmock/gmock.h>
#include <png.h>

#include <csignal>
#include <set>

#include <nlohmann/json.hpp>

#include <orrery/render/tiles.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

using Json = nlohmann::ordered_json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using Running = ProgramTest;

const std::string rockets = "orrery run rocket.glb --set count=8 --worlds 3";

Json worlds_in(const std::string& json) { return Json::parse(json).at("worlds"); }

TEST_F(Running, PrintsOneJsonValueOfTheFixedShape) {
  const Outcome outcome = run(rockets + " --ticks 7 --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  Json json = Json::parse(outcome.out);
  for (Json& world : json.at("worlds")) {
    EXPECT_THAT(world.at("hash").get<std::string>(), MatchesRegex("[0-9a-f]{16}"));
    world["hash"] = "";
  }
  EXPECT_EQ(json, Json::parse(R"({"worlds": [
      {"name": "w0", "tick": 7, "entities": 9, "hash": "", "state": "ok", "error": null},
      {"name": "w1", "tick": 7, "entities": 9, "hash": "", "state": "ok", "error": null},
      {"name": "w2", "tick": 7, "entities": 9, "hash": "", "state": "ok", "error": null}]})"));
}

TEST_F(Running, WorldIHasSeedSPlusI) {
  const Json from_nine = worlds_in(json_of(rockets + " --ticks 5 --seed 9"));
  const Json from_ten = worlds_in(json_of(rockets + " --ticks 5 --seed 010"));
  EXPECT_EQ(from_nine[1]["hash"], from_ten[0]["hash"]);
  EXPECT_EQ(from_nine[2]["hash"], from_ten[1]["hash"]);
  EXPECT_NE(from_nine[0]["hash"], from_nine[1]["hash"]);
}

TEST_F(Running, AResumedRunEndsWithTheHashesOfAStraightOneAtAnyThreadCount) {
  for (const std::string& game : {rockets, std::string{"tumble run --set count=20 --worlds 3"}}) {
    const std::string straight = json_of(game + " --ticks 150 --threads 1");
    EXPECT_EQ(json_of(game + " --ticks 150 --threads 8"), straight);

    const std::string kept = game + " --store " + game.substr(0, game.find(' ')) + ".db";
    json_of(kept + " --ticks 0 --threads 1");
    json_of(kept + " --ticks 45 --threads 8");
    EXPECT_THAT(run(kept + " --ticks 90 --threads 1").out, HasSubstr("3 worlds resumed"));
    EXPECT_EQ(json_of(kept + " --ticks 150 --threads 2"), straight);
    EXPECT_EQ(json_of(kept + " --ticks 10"), straight) << "a world past the tick is left alone";
  }
}

TEST_F(Running, AStoreTakesMoreWorldsAndKeepsThoseThatARunLeavesOut) {
  const std::string game = "orrery run rocket.glb --set count=8";
  json_of(game + " --store a.db --worlds 2 --ticks 30");
  json_of(game + " --store a.db --worlds 1 --ticks 50");
  EXPECT_EQ(json_of(game + " --store a.db --worlds 3 --ticks 60"), json_of(game + " --worlds 3 --ticks 60"));
}

/// Sends the signal once the bar has moved this often. It moves at most ten times a second.
Outcome interrupt(const TempDir& folder, const std::string& command, int moves, int signal) {
  Process process{folder.path(), command + " --ticks 1000000000 --json", {.terminal = true}};
  process.wait_for("tick ", moves);
  process.signal(signal);
  return process.wait();
}

TEST_F(Running, ASignalStopsItCleanlyAndItResumesExactly) {
  const std::string game = "tumble run --set count=20";
  const Outcome stopped = interrupt(folder, game + " --store a.db", 3, SIGINT);
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, AllOf(HasSubstr("stopped by a signal"), HasSubstr("same command")));

  const std::string ticks = " --ticks " + std::to_string(worlds_in(stopped.out)[0]["tick"].get<int>() + 20);
  EXPECT_EQ(json_of(game + " --store a.db" + ticks), json_of(game + ticks));
}

TEST_F(Running, AKilledRunResumesFromItsLastCommit) {
  // By then it has made more commits than may wait for the disk.
  EXPECT_EQ(interrupt(folder, "fickle run --store a.db", 20, SIGKILL).status, 128 + SIGKILL);
  const std::string recovered = json_of("fickle run --store a.db --ticks 0");
  const int tick = worlds_in(recovered)[0]["tick"];
  EXPECT_GT(tick, 0);
  EXPECT_EQ(json_of("fickle run --ticks " + std::to_string(tick)), recovered);
}

TEST_F(Running, AFailedWorldIsReportedAndTheRestGoOn) {
  const Outcome outcome = run("fickle run --worlds 3 --ticks 20 --set throw_at=5 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("a line that the game prints"), HasSubstr("world 'w1' failed")));
  const Json worlds = worlds_in(outcome.out);
  EXPECT_EQ(worlds[1]["state"], "failed");
  EXPECT_EQ(worlds[1]["tick"], 4);
  EXPECT_EQ(worlds[1]["error"], "world 'w1' failed at tick 5 in system 'misbehave': out of \"fuel\" \uFFFD");
  const Json alone = worlds_in(json_of("fickle run --seed 2 --ticks 20 --set throw_at=5"));
  EXPECT_EQ(worlds[2]["hash"], alone[0]["hash"]);
}

TEST_F(Running, AWorldThatCannotStartIsAFailedWorld) {
  const Outcome outcome =
      run("fickle run --worlds 3 --ticks 2 --set fail_to_start=true --picture a.png --json");
  EXPECT_EQ(outcome.status, 1);
  const Json worlds = worlds_in(outcome.out);
  EXPECT_EQ(worlds[1]["error"], "world 'w1' failed to start: no map");
  EXPECT_EQ(worlds[2]["tick"], 2);
  EXPECT_TRUE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(Running, ShowsWhatEachWorldAndSystemCosts) {
  const std::string costs = " +[0-9.]+ k?B +[0-9.]+ k?B +[0-9.]+ [^ ]*s";
  EXPECT_THAT(run(rockets + " --ticks 7").out,
              AllOf(ContainsRegex("\nw2 +7 +9" + costs), ContainsRegex("\ndrag +8" + costs),
                    Not(HasSubstr("in w2"))));
  EXPECT_THAT(run("fickle run --worlds 9 --ticks 2 --usage").out,
              ContainsRegex("system in w8 [^\n]*\ncount +1" + costs));

  const Json usage = worlds_in(json_of(rockets + " --ticks 7 --usage"))[2]["usage"];
  const Json drag = usage["systems"]["drag"];
  EXPECT_EQ(drag["entities"], 8);
  EXPECT_GT(drag["own_bytes"].get<int>() + drag["shared_bytes"].get<int>(), 8 * 40);
  EXPECT_GT(usage["own_bytes"], drag["own_bytes"]);
  EXPECT_GT(drag["tick_seconds"], 0);
  EXPECT_GE(usage["longest_tick_seconds"], usage["tick_seconds"]);
}

TEST_F(Running, AWorldOverABudgetFailsAlone) {
  const std::string growing = "fickle run --worlds 3 --ticks 900 --set grows=true --json --budget ";
  for (const char* budget : {"entities=20", "count:entities=20", "bytes=5kB"}) {
    const Outcome outcome = run(growing + budget + " --budget time=100s");
    EXPECT_EQ(outcome.status, 1);
    const Json worlds = worlds_in(outcome.out);
    EXPECT_THAT(worlds[1]["error"].get<std::string>(), AllOf(HasSubstr("world 'w1'"), HasSubstr("budget")))
        << budget;
    EXPECT_EQ(worlds[2]["tick"], 900);
  }
  EXPECT_EQ(worlds_in(run(growing + "entities=20").out)[1]["entities"], 20);
  EXPECT_EQ(worlds_in(run(growing + "time=0.001us").out)[0]["tick"], 0);
}

TEST_F(Running, AFailedWorldRestartsUpToTheLimitAndItsStoreFollows) {
  const std::string failing =
      "fickle run --worlds 2 --set throw_at=5 --store a.db --json --on-failure restart";
  run(failing + " --ticks 3");
  const Outcome outcome = run(failing + " --ticks 600 --max-restarts 2");
  EXPECT_EQ(outcome.status, 1);
  std::size_t failures = 0;
  for (std::size_t at = 0; (at = outcome.err.find("'w1' failed at tick 5", at + 1)) != std::string::npos;)
    ++failures;
  EXPECT_EQ(failures, 3U);
  EXPECT_EQ(worlds_in(outcome.out)[0]["tick"], 600);
  EXPECT_EQ(worlds_in(run(failing + " --ticks 0").out)[1]["hash"], worlds_in(outcome.out)[1]["hash"]);
}

TEST_F(Running, ShowsProgressOnlyOnATerminal) {
  const Outcome outcome = run(rockets + " --ticks 20", {.terminal = true});
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("100%"), HasSubstr("tick 20")));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("3 worlds at tick 20"), Not(HasSubstr("%"))));
  EXPECT_EQ(run(rockets + " --ticks 20").err, "");
}

TEST_F(Running, DrawsADifferentHeapWholeInEachTile) {
  ASSERT_EQ(run("orrery run rocket.glb --worlds 4 --picture a.png").status, 0);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  ASSERT_TRUE(png_image_begin_read_from_file(&png, (folder / "a.png").c_str()));
  png.format = PNG_FORMAT_RGB;
  std::vector<std::array<std::uint8_t, 3>> pixels(std::size_t{png.width} * png.height);
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));

  const TileGrid grid{4};
  ASSERT_EQ(png.width, grid.width());
  std::set<std::vector<bool>> heaps;
  for (std::size_t world = 0; world < 4; ++world) {
    const Tile tile = grid.tile(world);
    std::vector<bool> heap;
    for (std::uint32_t y = 0; y < tile.height; ++y) {
      for (std::uint32_t x = 0; x < tile.width; ++x) {
        // The floor and its shadows are bluish, and a rocket's trim is not.
        const auto [red, green, blue] = pixels[(tile.y + y) * png.width + tile.x + x];
        heap.push_back(red > blue + 30);
        const bool on_edge = x == 0 || y == 0 || x == tile.width - 1 || y == tile.height - 1;
        ASSERT_FALSE(on_edge && heap.back()) << "the heap of world " << world << " is cut off";
      }
    }
    EXPECT_GT(std::ranges::count(heap, true), heap.size() / 50)
        << "the heap of world " << world << " is tiny";
    heaps.insert(heap);
  }
  EXPECT_EQ(heaps.size(), 4U);
}

}  // namespace
}  // namespace orrery::test
