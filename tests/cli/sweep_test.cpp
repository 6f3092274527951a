#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using SweepCommand = ProgramTest;

const std::string heaps = "orrery sweep rocket.glb --vary count=1,3 --set bounce=0.5 --seeds 3 --ticks 20";

TEST_F(SweepCommand, WritesATableASummaryAndAPlotAndResumes) {
  const Outcome first = run(heaps + " --title Heaps");
  EXPECT_EQ(first.status, 0);
  EXPECT_EQ(first.err, "");
  EXPECT_THAT(first.out, AllOf(HasSubstr("height"), HasSubstr("±"), HasSubstr("6 runs in sweep.csv\n")));
  EXPECT_THAT(read_file(folder / "sweep.summary.csv"), testing::StartsWith("count,runs,failed,height mean,"));
  EXPECT_THAT(read_file(folder / "sweep.svg"), HasSubstr(">Heaps<"));

  const Json again = Json::parse(json_of(heaps));
  EXPECT_EQ(again["resumed"], 6);
  EXPECT_EQ(again["variants"][1]["parameters"]["count"], 3);
  EXPECT_GT(again["variants"][1]["measures"]["height"]["sd"], 0);
}

TEST_F(SweepCommand, ARunHasTheHashThatTheRunCommandGives) {
  json_of(heaps);
  const Json alone =
      Json::parse(json_of("orrery run rocket.glb --set count=3 --set bounce=0.5 --seed 2 --ticks 20"));
  EXPECT_THAT(read_file(folder / "sweep.csv"), HasSubstr(alone["worlds"][0]["hash"].get<std::string>()));
}

TEST_F(SweepCommand, ShardsMergeIntoTheFilesOfOneSweep) {
  const std::string warm =
      "ecosystem sweep --vary skill=0.1,0.5 --vary regrowth=12,30 --seeds 3 --ticks 40 --warm-up 5";
  json_of(warm + " --out whole.csv");
  json_of(warm + " --shard 1/2");
  json_of(warm + " --shard 2/2");
  const Outcome half = run(warm + " --merge sweep.shard-1-of-2.csv");
  EXPECT_EQ(half.status, 1);
  EXPECT_THAT(half.err, HasSubstr("lack 6 of 12 runs"));
  json_of(warm + " --merge sweep.shard-1-of-2.csv sweep.shard-2-of-2.csv");
  for (const std::string ending : {".csv", ".summary.csv", ".svg"}) {
    EXPECT_EQ(read_file(folder / ("sweep" + ending)), read_file(folder / ("whole" + ending)));
  }
}

TEST_F(SweepCommand, ASoleShardHasAShardsName) {
  json_of(heaps + " --shard 1/1");
  EXPECT_EQ(Json::parse(json_of(heaps + " --merge sweep.shard-1-of-1.csv"))["missing"], 0);
}

TEST_F(SweepCommand, ShowsTheTimeLeftAndResumesAfterASignalOrAKill) {
  for (const int signal : {SIGINT, SIGKILL}) {
    const std::string command = "fickle sweep --ticks 3000 --out " + std::to_string(signal) + ".csv --seeds ";
    Process process{folder.path(), command + "1000000", {.terminal = true}};
    process.wait_for(" left", 1);
    process.signal(signal);
    const Outcome stopped = process.wait();
    EXPECT_THAT(stopped.err, testing::ContainsRegex("of 1000000 runs, [0-9a-z ]+ left"));
    EXPECT_EQ(stopped.status, signal == SIGINT ? 1 : 128 + SIGKILL);

    const auto rows = std::ranges::count(read_file(folder / (std::to_string(signal) + ".csv")), '\n') - 1;
    const Json resumed = Json::parse(json_of(command + std::to_string(rows + 200)));
    EXPECT_EQ(resumed["resumed"], rows);
    EXPECT_EQ(resumed["variants"][0]["runs"], rows + 200);
  }
}

TEST_F(SweepCommand, AFailedRunIsAFailureButTheRestAreDone) {
  const Outcome outcome = run("fickle sweep --vary throw_at=0,2 --ticks 5 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("run 3 with seed 1: "), HasSubstr("fuel")));
  const Json json = Json::parse(outcome.out);
  EXPECT_EQ(json["missing"], 0);
  EXPECT_EQ(json["variants"][1]["failed"], 1);
}

TEST_F(SweepCommand, WhatIsRefusedChangesNoFile) {
  expect_refusal("orrery sweep rocket.glb --vary cuont=1,2", 2, {"cuont", "count", "orrery sweep --help"});
  expect_refusal("orrery sweep rocket.glb --vary count", 2, {"--vary", "NAME=1,2,5"});
  expect_refusal(heaps + " --shard 2", 2, {"--shard", "I/N"});
  expect_refusal(heaps + " --shard 1/2 --merge a.csv", 2, {"--shard", "--merge"});
  expect_refusal(heaps + " --out rocket.glb", 2, {"--out", ".csv"});
  expect_refusal(heaps + " --out absent/a.csv", 1, {"absent/a.csv", "folder"});
  json_of(heaps);
  expect_refusal(heaps + " --seed 9", 1, {"sweep.csv", "another first seed"});
  expect_refusal(heaps, 1, {"sweep.csv", "space"}, {.max_file_bytes = 100});
}

TEST_F(SweepCommand, TheEcosystemCollapsesUnderHuntersTooPoorOrTooGood) {
  const Json variants = Json::parse(json_of(
      "ecosystem sweep --vary skill=0.02,0.15,1 --set regrowth=12 --seeds 3 --ticks 600"))["variants"];
  EXPECT_EQ(variants[0]["endings"]["foxes died"], 3);
  EXPECT_GT(variants[0]["measures"]["rabbits"]["min"], 100);
  EXPECT_EQ(variants[1]["tick"]["min"], 600);
  EXPECT_GT(variants[1]["measures"]["foxes"]["min"], 0);
  EXPECT_EQ(variants[2]["measures"]["foxes"]["max"], 0);
}

}  // namespace
}  // namespace orrery::test
