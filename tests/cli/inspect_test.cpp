#include <gmock/gmock.h>

#include <sstream>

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

TEST_F(Inspecting, AgreesWithTheFiguresOfTheSampleModels) {
  const auto table = shared_file("gltf/expected.tsv");
  if (!table) GTEST_SKIP() << "gltf/expected.tsv is absent";
  std::filesystem::create_directory_symlink(table->parent_path(), folder / "samples");
  std::istringstream rows{read_file(*table)};
  std::string line;
  std::getline(rows, line);
  int checked = 0;
  for (; std::getline(rows, line); ++checked) {
    SCOPED_TRACE(line);
    std::istringstream row{line};
    std::string file;
    int scene = 0;
    Inspection wanted;
    ASSERT_TRUE(row >> file >> scene >> wanted.nodes >> wanted.instances >> wanted.triangles >>
                wanted.mirrored);
    const Json json = Json::parse(json_of("orrery inspect samples/" + file));
    EXPECT_EQ(json.at("instances"), wanted.instances);
    EXPECT_EQ(json.at("triangles"), wanted.triangles);
    for (const char* corner : {"min", "max"}) {
      for (const double found : json.at(corner)) {
        double bound = 0;
        ASSERT_TRUE(row >> bound);
        EXPECT_NEAR(found, bound, 1e-5 * (1 + std::abs(bound)));
      }
    }
    Assets assets;
    const Inspection model = inspect(*assets.model(assets.load(table->parent_path() / file)));
    EXPECT_EQ(model.nodes, wanted.nodes);
    EXPECT_EQ(model.mirrored, wanted.mirrored);
  }
  EXPECT_GT(checked, 0);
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
