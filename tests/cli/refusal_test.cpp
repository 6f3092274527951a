#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string rockets = "orrery run rocket.glb --set count=3 --ticks 9";
const std::string outputs = " --store old.db --picture old.png";

/// The folder also holds a store and a picture, which no refused command may touch.
class Refusing : public ProgramTest {
 protected:
  Refusing() {
    json_of("orrery run rocket.glb --set count=3 --ticks 2 --store old.db");
    write_file(folder / "old.png", "an earlier picture");
  }
};

using Asking = ProgramTest;

TEST_F(Asking, HelpListsTheCommandsAndTheirFlags) {
  const Outcome help = run("orrery --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, AllOf(HasSubstr("run"), HasSubstr("serve"), HasSubstr("sweep"), HasSubstr("inspect"),
                              HasSubstr("Exit status")));
  const std::string run_help = run("orrery run --help").out;
  for (const char* flag : {"GAME", "--worlds", "--ticks", "--seed", "--threads", "--set", "--store",
                           "--picture", "--json", "--budget", "--usage"}) {
    EXPECT_THAT(run_help, HasSubstr(flag));
  }
  EXPECT_THAT(run("tumble serve --help").out, AllOf(HasSubstr("tumble serve"), HasSubstr("--listen"),
                                                    HasSubstr("--for"), Not(HasSubstr("GAME"))));
}

TEST_F(Asking, VersionIsTheProjects) {
  const Outcome version = run("orrery --version");
  EXPECT_EQ(version.status, 0);
  EXPECT_EQ(version.out, "orrery " ORRERY_VERSION "\n");
}

TEST_F(Refusing, AMissingModel) {
  expect_refusal("orrery run absent.glb" + outputs, 1, {"absent.glb", "does not exist", "check"});
  expect_refusal("orrery serve absent.glb --store new.db", 1, {"absent.glb", "does not exist"});
}

TEST_F(Refusing, ACutModel) {
  const std::string whole = read_file(folder / "rocket.glb");
  for (const std::size_t size : {std::size_t{0}, std::size_t{10}, std::size_t{100}, whole.size() - 1}) {
    write_file(folder / "cut.glb", whole.substr(0, size));
    expect_refusal("orrery run cut.glb" + outputs, 1, {"cut.glb", "again"});
  }
}

TEST_F(Refusing, AFileOfTheWrongKind) {
  write_file(folder / "notes.glb", "milk, eggs\n");
  write_file(folder / "arena/game.lua", "");
  fs::create_directory(folder / "empty");
  expect_refusal("orrery run notes.glb" + outputs, 1, {"notes.glb", "glTF"});
  expect_refusal("orrery run old.db --store new.db", 1, {"old.db", "glTF"});
  expect_refusal("orrery inspect arena", 1, {"'arena' is a Lua game", ".glb"});
  expect_refusal("orrery run empty" + outputs, 1, {"'empty' is a folder", ".glb"});
}

TEST_F(Refusing, WrongUsage) {
  expect_refusal("orrery", 2, {"run, serve, bots, view", "--help"});
  expect_refusal("orrery fly rocket.glb", 2, {"fly", "run, serve, bots, view"});
  expect_refusal("orrery run", 2, {"GAME", "orrery run --help"});
  expect_refusal("tumble run rocket.glb", 2, {"rocket.glb", "tumble run --help"});
  expect_refusal("orrery serve rocket.glb --listen 7477", 2,
                 {"--listen", "HOST:PORT", "orrery serve --help"});
  expect_refusal("orrery serve rocket.glb --for nan", 2, {"--for", "30s", "'nan'"});
  expect_refusal("orrery run rocket.glb --store --json", 2, {"--store", "name of a file"});
  expect_refusal("orrery run rocket.glb --store old.db --picture ./old.db", 2, {"same file", "of its own"});
  expect_refusal("orrery run rocket.glb --picture rocket.glb", 2, {"same file", "of its own"});
}

TEST_F(Refusing, ABadFlag) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"--wrolds 3", {"--wrolds", "--help"}},
      {"--worlds 0", {"--worlds", "from 1 to", "'0'"}},
      {"--worlds 99999999999999999999", {"--worlds", "from 1 to 1000000"}},
      {"--worlds 100000", {"--picture", "fewer worlds"}},
      {"--worlds 2 --worlds 3", {"--worlds"}},
      {"--ticks -5", {"--ticks", "'-5'"}},
      {"--ticks 1,000", {"--ticks", "whole number", "'1,000'"}},
      {"--threads many", {"--threads", "'many'"}},
      {"--seed 18446744073709551615 --worlds 2", {"--seed", "smaller"}},
      {"--budget speed=3", {"--budget", "entities=N", "'speed=3'"}},
      {"--budget time=5", {"--budget", "unit", "'5'"}},
      {"--budget bytes=-1MB", {"--budget", "above 0"}},
      {"--budget entities=1.000", {"--budget", "'1.000'"}},
      {"--on-failure retry", {"--on-failure", "restart", "'retry'"}},
      {"--max-restarts 2", {"--on-failure restart"}},
      {"--set count", {"--set", "KEY=VALUE"}},
      {"--set cuont=3", {"--set", "cuont", "count"}},
      {"--set count=lots", {"--set", "count", "lots"}},
  };
  for (const auto& [flags, words] : cases) {
    expect_refusal("orrery run rocket.glb" + outputs + " " + flags, 2, words);
  }
  expect_refusal("orrery run rocket.glb --store new.db --set bounce=2", 2, {"bounce must be from 0 to 1"});
  expect_refusal(rockets + " --store old.db --budget darg:time=1s", 2, {"--budget", "'darg'", "drag"});
}

TEST_F(Refusing, WithJsonTheErrorIsOneJsonValueToo) {
  for (const char* command : {"orrery run absent.glb --json", "orrery run rocket.glb --nothing --json"}) {
    EXPECT_THAT(run(command).out, testing::MatchesRegex(R"(\{"worlds":\[\],"error":"[^"]+"\})"
                                                        "\n"));
  }
}

TEST_F(Refusing, AnUnwritableStore) {
  expect_refusal(rockets + " --picture old.png --store absent/new.db", 1, {"absent/new.db", "folder"});
  fs::create_directory(folder / "locked");
  fs::permissions(folder / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  expect_refusal(rockets + " --store locked", 1, {"locked", "folder"});
  expect_refusal(rockets + " --store locked/new.db", 1, {"locked/new.db", "permission"});
  fs::permissions(folder / "old.db", fs::perms::owner_read);
  expect_refusal(rockets + outputs, 1, {"old.db", "permission"});
}

TEST_F(Refusing, AFullDisk) {
  expect_refusal(rockets + " --store old.db", 1, {"old.db", "space"}, {.max_file_bytes = 1000});
}

TEST_F(Refusing, AStoreThatIsCutOrOfTheWrongKind) {
  expect_refusal(rockets + " --store old.png", 1, {"old.png", "not a SQLite database", "a new file"});
  fs::resize_file(folder / "old.db", fs::file_size(folder / "old.db") / 2);
  expect_refusal(rockets + outputs, 1, {"old.db", "backup"});
}

TEST_F(Refusing, AStoreThatWasStartedAnotherWay) {
  expect_refusal(rockets + outputs + " --seed 4", 1, {"old.db", "seed 0, not 4", "--seed 0"});
  expect_refusal(rockets + outputs + " --set bounce=1", 1, {"old.db", "\"bounce\":0", "--set"});
  expect_refusal("tumble run" + outputs, 1, {"old.db", "'rocket.glb', not the C++ game 'tumble'"});
  json_of("tumble run --ticks 1 --store tumble.db");
  expect_refusal("fickle run --store tumble.db", 1, {"'tumble', not the C++ game 'fickle'"});
}

TEST_F(Refusing, AnUnwritablePictureBeforeAnyWork) {
  expect_refusal(rockets + " --store old.db --picture absent/new.png", 1,
                 {"absent/new.png", "make the folder"});
  fs::permissions(folder / "old.png", fs::perms::owner_read);
  expect_refusal(rockets + outputs, 1, {"old.png", "may write to"});
}

TEST_F(Refusing, AMachineWithNoGraphicsDriver) {
  const Surroundings no_driver{.environment = {"VK_DRIVER_FILES=absent.json"}};
  expect_refusal(rockets + outputs, 1, {"graphics driver", "lavapipe"}, no_driver);
  EXPECT_EQ(run(rockets, no_driver).status, 0) << "only a picture needs one";
}

}  // namespace
}  // namespace orrery::test
