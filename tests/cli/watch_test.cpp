#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include <nlohmann/json.hpp>

#include <orrery/net/client.hpp>

#include "cli/counting_game.hpp"
#include "cli/program.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// Shows in a failure, under this word, that the counter has counted every tick.
std::string telling_game(const std::string& word, const std::string& fields = "count = u32(0)") {
  return counting_game(fields, "error('" + word + " ' .. tick.number - c.count)");
}

class Watching : public ProgramTest {
 protected:
  Watching() { save(counting_game()); }

  /// As most editors do, so the program never meets half a file.
  void save(const std::string& script, const std::string& file = "count/game.lua") const {
    write_file(folder / "draft", script);
    fs::create_directories((folder / file).parent_path());
    fs::rename(folder / "draft", folder / file);
  }
  void start(const std::string& command) {
    program.emplace(folder.path(), command + " --watch --json");
    program->wait_for("watching", 1);
  }
  void save_and_reload(const std::string& script, const std::string& file = "count/game.lua") {
    save(script, file);
    program->wait_for("reloaded the game", ++reloads);
  }
  Outcome stop() {
    program->signal(SIGINT);
    return program->wait();
  }

  std::optional<Process> program;
  int reloads = 0;
};

TEST_F(Watching, KeepsItsWorldsThroughGoodBrokenAndFailingEdits) {
  start("orrery run count --worlds 2");
  save("component 'Counter' {");
  program->wait_for("game.lua:1:", 1);
  save_and_reload(telling_game("lag"));
  program->wait_for("lag 1", 2);
  save_and_reload(counting_game());
  save_and_reload(telling_game("still", "extra = f32(1), count = i64(0)"));
  program->wait_for("still 1", 2);
  save_and_reload(counting_game("extra = f32(1), count = i64(0)"));

  const Outcome outcome = stop();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("the old rules go on"));
  EXPECT_THAT(outcome.err, HasSubstr("Counter.count went from u32 to i64"));
  EXPECT_EQ(json::parse(outcome.out)["worlds"][1]["entities"], 1);
}

TEST_F(Watching, AnEditWhoseDataDoesNotFitLeavesTheOldRules) {
  save(counting_game("count = u32(0), big = u32(999)"));
  start("orrery run count");
  save(telling_game("narrow", "count = u32(0), big = u8(0)"));
  program->wait_for("Counter.big holds 999", 1);
  save(telling_game("dropped"));
  program->wait_for("--drop-data", 1);
  save("");
  program->wait_for("no place for Counter,", 1);
  save_and_reload(telling_game("kept", "count = u32(0), big = u16(0)"));
  program->wait_for("kept 1", 1);
  const Outcome outcome = stop();
  EXPECT_THAT(outcome.err, HasSubstr("kept 1"));
  EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("narrow|dropped 1")));
}

TEST_F(Watching, FollowsAFileThatIsWrittenInPlaceOrComesLater) {
  start("orrery run count");
  const std::string script = "require 'parts.more'\n" + counting_game();
  std::ofstream file{folder / "count/game.lua"};
  file << script.substr(0, 30) << std::flush;
  program->wait_for("the old rules go on", 1);
  file << script.substr(30) << std::flush;
  program->wait_for("parts", 1);
  save_and_reload("component 'Late' {}", "count/parts/more.lua");
  save_and_reload("system 'tell' { read = { 'Counter' }, each = function() error('from the part') end }",
                  "count/parts/more.lua");
  program->wait_for("from the part", 1);
  EXPECT_THAT(stop().out, HasSubstr("from the part"));
}

TEST_F(Watching, AWorldThatCouldNotStartTriesAgain) {
  save(counting_game() + "on_start(function() error('no ground') end)");
  start("orrery run count --ticks 5 --store a.db");
  save(counting_game());
  const Outcome outcome = program->wait();
  EXPECT_THAT(outcome.err, HasSubstr("no ground"));
  EXPECT_EQ(outcome.out, json_of("orrery run count --ticks 5"));
  EXPECT_EQ(json_of("orrery run count --ticks 9 --store a.db"), json_of("orrery run count --ticks 9"));
}

TEST_F(Watching, ItsStoreResumesUnderTheLastScript) {
  json_of("orrery run count --ticks 7 --store a.db");
  start("orrery run count --store a.db");
  save_and_reload(counting_game("count = u64(0), extra = bool(true)"));
  const Outcome outcome = stop();
  const Outcome resumed = run("orrery run count --ticks 0 --store a.db --json");
  EXPECT_EQ(resumed.out, outcome.out);
  EXPECT_EQ(resumed.err, "");
}

TEST_F(Watching, AGameOfCppAndLuaIsServedThroughAnEdit) {
  save("on_start(function(world) world:spawn('Smith') end)", "rules.lua");
  program.emplace(folder.path(), "colony serve --watch --listen 127.0.0.1:0 --for 300");
  const std::string line = program->first_line();
  Client client{parse_address(line.substr(line.find("ws://")))};
  const auto settler = [&] {
    const Game mirrored = client.world().game();
    const Type& type = mirrored.type("Settler");
    return to_json(type, client.world().get(client.mirror().local_id({0, 1}), type));
  };
  const std::string young = settler();
  save("system 'age' { write = { 'Settler' }, each = function(_, settler) settler.age = 99 end }",
       "rules.lua");
  while (settler() == young) ASSERT_TRUE(client.update(60s));
  EXPECT_THAT(settler(), HasSubstr("\"age\":99"));
  EXPECT_EQ(stop().status, 0);
}

TEST_F(Watching, NeedsAScript) {
  expect_refusal("orrery run rocket.glb --watch --store a.db", 2, {"--watch needs a Lua script"});
  expect_refusal("tumble serve --watch", 2, {"--watch needs a Lua script"});
}

}  // namespace
}  // namespace orrery::test
