#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <orrery/scene/inspect.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

using Json = nlohmann::ordered_json;
using testing::HasSubstr;
using Inspecting = ProgramTest;

TEST_F(Inspecting, GivesAModelsCountsAndBounds) {
  Assets assets;
  const Inspection rocket = inspect(*assets.model(assets.load(folder / "rocket.glb")));
  const Json json = Json::parse(json_of("orrery inspect rocket.glb"));
  EXPECT_EQ(json.size(), 4U);
  EXPECT_EQ(json.at("instances"), rocket.instances);
  EXPECT_EQ(json.at("triangles"), rocket.triangles);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_EQ(json.at("min").at(axis).get<float>(), rocket.bounds.min[axis]);
    EXPECT_EQ(json.at("max").at(axis).get<float>(), rocket.bounds.max[axis]);
  }
  EXPECT_THAT(run("orrery inspect rocket.glb").out,
              HasSubstr("triangles  " + std::to_string(rocket.triangles) + "\n"));
}

TEST_F(Inspecting, RefusesWhatIsNoModelWithOneJsonValue) {
  expect_refusal("orrery inspect", 2, {"FILE", "orrery inspect --help"});
  expect_refusal("orrery inspect .", 1, {"is a folder"});
  const Outcome outcome = run("orrery inspect absent.glb --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::MatchesRegex("\\{\"error\":\"[^\"]*absent.glb[^\"]*\"\\}\n"));
}

}  // namespace
}  // namespace orrery::test
