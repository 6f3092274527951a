/// The commands that work on a store, and what a Lua game says to one.

#include <gmock/gmock.h>

#include <csignal>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* first_version = R"(
component "Score" { name = text(), hp = u8(100), kmh = f32(36), sql_table = "scores" }
event "Hurt" { who = entity() }
on_start(function(world) world:spawn { Score = { name = world.name, hp = 100 + world.seed } } end)
system "wear" { write = "Score", every = 10, each = function(entity, score, _, world)
  score.hp = score.hp - 1
  world:emit("Hurt", { who = entity })
end }
)";

constexpr const char* second_version = R"(
component "Score" { name = text(), luck = i8(-1), points = u32(0, { was = "hp" }), speed = f32(), sql_table = "scores" }
migration "metres" { from = "Score", drops = "Score.kmh", each = function(world, entity, old)
  entity.Score.speed = old.kmh / 3.6
end }
)";

class StoreCommands : public ProgramTest, public testing::WithParamInterface<Backend> {
 public:
  StoreCommands() {
    write_file(folder / "game/game.lua", first_version);
    ran = answer("orrery run game --worlds 2 --ticks 30 --store " + store);
  }

  json answer(const std::string& command) const { return json::parse(json_of(command)); }
  json score(const std::string& options) const {
    return answer("orrery dump " + store + " " + options)["entities"][0]["components"]["Score"];
  }

  std::string store = new_store(GetParam(), folder);
  json ran;
};

INSTANTIATE_TEST_SUITE_P(On, StoreCommands, testing::Values(Backend::sqlite, Backend::postgres),
                         testing::PrintToStringParamName{});

TEST_P(StoreCommands, DumpGivesAnyTickWithNoGame) {
  std::filesystem::remove_all(folder / "game");
  const json last = json::parse(run("orrery dump " + store + " --world w1").out);
  EXPECT_EQ(last["tick"], 30);
  EXPECT_EQ(last["hash"], ran["worlds"][1]["hash"]);
  EXPECT_EQ(score("--world w1 --tick 15"), json::parse(R"({"name":"w1","hp":100,"kmh":36})"));
  expect_refusal("orrery dump " + store + " --world w1 --tick 31", 1, {"no tick 31", "ticks 0 to 30"});
  expect_refusal("orrery dump " + store + " --world w9", 1, {"no world named 'w9'"});
  expect_refusal("orrery dump missing.db --world w0", 1, {"missing.db", "does not exist"});
  expect_refusal("orrery dump " + store, 2, {"--world"});
}

TEST_P(StoreCommands, DumpReplaysToATickThatWasNotKept) {
  json_of("orrery run game --ticks 60 --keep-every 1000 --store " + store);
  EXPECT_EQ(score("--world w0 --tick 45 --game game")["hp"], 96);
  EXPECT_EQ(answer("orrery dump " + store + " --world w0 --tick 45 --game game")["hash"],
            answer("orrery run game --ticks 45")["worlds"][0]["hash"]);
}

TEST_P(StoreCommands, LogSaysWhenAFieldChanged) {
  EXPECT_THAT(run("orrery log " + store + " --world w0 --field Score.hp --tick 11:").out,
              testing::MatchesRegex("20[-0-9]+T[0-9:.]+Z w0 tick 20 change 0v1 Score.hp: 99 -> 98\n"
                                    "20[-0-9]+T[0-9:.]+Z w0 tick 30 change 0v1 Score.hp: 98 -> 97\n"));
  json events = answer("orrery log " + store + " --kind event --entity 0v1 --tick 10")["entries"];
  ASSERT_EQ(events.size(), 2U);
  events[1].erase("time");
  EXPECT_EQ(events[1], json::parse(R"({"world":"w1","epoch":1,"tick":10,"kind":"event","by":[],"entity":"0v1",
                                       "type":"Hurt","field":null,"before":null,"after":{"who":"0v1"}})"));
  for (const char* flag : {"--kind chnage", "--tick 5:2", "--entity 12"})
    expect_refusal("orrery log " + store + " " + flag, 2, {"takes"});
}

TEST_P(StoreCommands, ReplayNamesTheFirstDifference) {
  EXPECT_THAT(run("orrery replay " + store + " --game game").out,
              HasSubstr("w1 epoch 1 (start), ticks 0 to 30: the same"));
  std::string harsher = first_version;
  write_file(folder / "game/game.lua", harsher.replace(harsher.find("- 1"), 3, "- 2"));
  const Outcome outcome = run("orrery replay " + store + " --game game --world w0");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(
      outcome.out,
      HasSubstr("other rules: differs at tick 10: 0v1 Score.hp is 99 in the log, and 98 in the replay"));
}

TEST_P(StoreCommands, RewindBranchesAndTheRunGoesOnFromThere) {
  json_of("orrery rewind " + store + " --world w1 --tick 20 --as old");
  EXPECT_EQ(answer("orrery rewind " + store + " --world w0 --tick 5")["tick"], 5);
  const std::string board = "SELECT world, hp FROM scores ORDER BY world";
  EXPECT_EQ(query(store, board), "old|99;w0|100;w1|98;");
  EXPECT_EQ(answer("orrery run game --worlds 2 --ticks 30 --store " + store), ran);
  json_of("orrery erase " + store + " --world old");
  EXPECT_EQ(query(store, board), "w0|97;w1|98;");
  EXPECT_EQ(answer("orrery replay " + store + " --game game --world w0")["replays"].size(), 2U);
}

TEST_P(StoreCommands, ABranchOfAnyNameCanBeRunAndServed) {
  json_of("orrery rewind " + store + " --world w1 --tick 20 --as old");
  const json worlds =
      answer("orrery run game --world old --world w0 --world old --ticks 50 --store " + store)["worlds"];
  ASSERT_EQ(worlds.size(), 2U);
  EXPECT_EQ(worlds[0]["name"], "old");
  EXPECT_EQ(query(store, "SELECT world, hp FROM scores ORDER BY world"), "old|96;w0|95;w1|98;");
  EXPECT_THAT(run("orrery serve game --listen 127.0.0.1:0 --for 50ms --world old --store " + store).out,
              AllOf(HasSubstr("\nold "), Not(HasSubstr("\nw0 "))));

  expect_refusal("orrery run game --world new --store " + store, 1, {"no world 'new'"});
  expect_refusal("orrery run game --world old --store missing.db", 1, {"does not exist"});
  expect_refusal("orrery run game --world old", 2, {"--store"});
  expect_refusal("orrery run game --world old --worlds 2 --store " + store, 2, {"--worlds"});
  expect_refusal("orrery run game --keep-for 6M --store " + store, 2, {"'6M'"});
}

TEST_P(StoreCommands, MigrateListsAndThenMakesEachChange) {
  std::string careless = second_version;
  write_file(folder / "game/game.lua", careless.erase(careless.find("migration")));
  expect_refusal("orrery migrate " + store + " --game game", 1, {"Score.kmh", "--drop-data"});
  write_file(folder / "game/game.lua", second_version);
  EXPECT_THAT(run("orrery migrate " + store + " --game game --dry-run").out,
              AllOf(HasSubstr("Score.luck was added"), HasSubstr("Score.points was renamed from hp"),
                    HasSubstr("Score.points went from u8 to u32"), HasSubstr("converted by 'metres'"),
                    HasSubstr("Would move 2 worlds")));
  EXPECT_EQ(score("--world w0")["hp"], 97);
  EXPECT_EQ(answer("orrery migrate " + store + " --game game")["worlds"].size(), 2U);
  EXPECT_EQ(score("--world w0"), json::parse(R"({"name":"w0","luck":-1,"points":97,"speed":10})"));
  EXPECT_EQ(score("--world w0 --tick 3")["kmh"], 36);
  EXPECT_EQ(query(store, "SELECT name, points, luck FROM scores ORDER BY points DESC"), "w1|98|-1;w0|97|-1;");
  EXPECT_THAT(run("orrery migrate " + store + " --game game").out, HasSubstr("already"));
  expect_refusal("orrery migrate " + store + " --game rocket.glb", 1, {"was started with"});
}

TEST_P(StoreCommands, AServedStoreIsCopiedAndVerifiedAndRefusesASecondServer) {
  Process server{folder.path(), "orrery serve game --listen 127.0.0.1:0 --for 60 --store " + store};
  server.first_line();
  const std::string copy = new_postgres_store();
  EXPECT_EQ(answer("orrery copy " + store + " " + copy)["worlds"], json::parse(R"(["w0","w1"])"));
  EXPECT_EQ(answer("orrery verify " + store)["problems"], json::array());
  EXPECT_THAT(run("orrery rewind " + store + " --world w0 --tick 1").err,
              testing::ContainsRegex("in use by .*process [0-9]"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
  EXPECT_EQ(answer("orrery run game --ticks 1000 --store " + copy), answer("orrery run game --ticks 1000"));

  query(store, "UPDATE orrery_log SET checksum = 1 WHERE number = 1");
  const Outcome outcome = run("orrery verify " + store);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("commit 1 on shelf 0 has a wrong checksum"));
}

using Stores = ProgramTest;

TEST_F(Stores, ALuaAlarmWakesAWorldThatWasUnloaded) {
  write_file(folder / "game/game.lua", R"(
event "Ring" {}
on_start(function(world) world:set_alarm(2, "Ring") end)
on_message("Ring", function(world) print("rang at tick " .. world.tick) end))");
  Process server{folder.path(),
                 "orrery serve game --listen 127.0.0.1:0 --for 60 --store s.db --unload-after 0.05s"};
  server.wait_for("rang at tick", 1);
  server.signal(SIGTERM);
  const std::string said = server.wait().err;
  EXPECT_LT(std::stoi(said.substr(said.find("rang at tick") + 13)), 100)
      << "It would be 120 if it had gone on ticking";
  expect_refusal("orrery serve game --unload-after 5s", 2, {"--store"});
  expect_refusal("orrery run game --store s.db --keep-for 7", 2, {"7d"});
}

TEST_F(Stores, APasswordIsNeverShownWhereverTheUrlIsPut) {
  const std::string url = "postgres://ann:hunter2@/game?host=" + folder.path().string();
  for (const char* start : {"run rocket.glb --store ", "run rocket.glb --store=", "run rocket.glb ", "run ",
                            "verify ", "", "run rocket.glb --ticks ", "run rocket.glb --stor="}) {
    const Outcome outcome = run("orrery " + (start + url) + " --json");
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter2"))) << start;
  }
  const Outcome kept =
      run("orrery run rocket.glb --ticks 1 --store " + new_postgres_store() + "&password=hunter2");
  EXPECT_THAT(kept.out, AllOf(HasSubstr("Kept in postgres:///postgres"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace orrery::test
