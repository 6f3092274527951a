#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <orrery/net/client.hpp>

#include "cli/display.hpp"
#include "server/plain_socket.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using Colony = ProgramTest;

const std::string colony = "colony run --set found_at=40";

TEST_F(Colony, WorldsThatRulesMakeAreSteppedAndReported) {
  std::vector<std::string> lines;
  const json result = json::parse(json_of(colony + " --ticks 90"));
  for (const json& world : result["worlds"])
    lines.push_back(json{world["name"], world["tick"], world["entities"]}.dump());
  EXPECT_THAT(lines, ElementsAre(R"(["w0",90,0])", R"(["outpost",50,1])", R"(["w7",50,0])"));
}

TEST_F(Colony, TheyResumeWithTheHashesOfAStraightRunWhereverItStops) {
  const std::string straight = json_of(colony + " --ticks 90");
  for (const char* ticks : {"39", "40", "41", "57"}) json_of(colony + " --store a.db --ticks " + ticks);
  EXPECT_EQ(json_of(colony + " --store a.db --ticks 90 --threads 1"), straight);
}

TEST_F(Colony, RulesCannotTakeTheNameOfAStoredWorldThatIsLeftOut) {
  json_of(colony + " --store a.db --worlds 8 --ticks 1");
  EXPECT_THAT(json_of(colony + " --store a.db --ticks 50"),
              testing::AllOf(HasSubstr("outpost"), testing::Not(HasSubstr("w7"))));
}

TEST_F(Colony, ARunDoesNotOutrunSlowWork) {
  EXPECT_EQ(json::parse(json_of("colony run --set thirsty=true --ticks 3000"))["worlds"][0]["entities"], 2);
}

TEST_F(Colony, TheyAreServed) {
  Process server{folder.path(), "colony serve --set found_at=2 --listen 127.0.0.1:0 --for 300"};
  const std::string line = server.first_line();
  const Address address = parse_address(line.substr(line.find("ws://")));
  ASSERT_TRUE(
      eventually([&] { return http_get(address.port, "/metrics").find("outpost") != std::string::npos; }));
  EXPECT_EQ(Client(address, {.want = Join::Want::named, .room = "outpost", .spectates = true}).world().size(),
            1U);
}

TEST_F(Colony, AParameterOutsideItsRangeIsWrongUsage) {
  expect_refusal("colony run --set found_at=1001 --store a.db", 2,
                 {"--set", "found_at must be at most 1000"});
}

TEST_F(Colony, AgentsFailuresAreWarningsAndOnlyTheFirstAreShown) {
  const Outcome outcome = run("colony run --set clumsy=true --worlds 3 --ticks 200");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("world 'w[0-2]', tick 2: agent 'Juggler'.*dropped a ball"));
  EXPECT_THAT(outcome.err, HasSubstr("more agents have failed"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 21);
}

}  // namespace
}  // namespace orrery::test
