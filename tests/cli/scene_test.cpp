#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

using Json = nlohmann::ordered_json;
using testing::AllOf;
using testing::HasSubstr;

/// A falling box far from the default camera, which carries a smaller one.
std::string boxes(const std::string& height, const std::string& more = "") {
  return R"({"entities": [{"components": {"Transform": {"position": [900, )" + height +
         R"(, 0], "scale": [2, 2, 2]},
                                          "Drawn": {}, "Body": {})" +
         more + R"(},
                           "children": [{"components": {"Transform": {"position": [0, 1, 0]}, "Drawn": {}}}]}]})";
}

class SceneAsGame : public ProgramTest {
 protected:
  SceneAsGame() { write_file(folder / "boxes.json", boxes("10")); }
};

TEST_F(SceneAsGame, IsInspectedWithItsHierarchy) {
  EXPECT_EQ(Json::parse(json_of("orrery inspect boxes.json")),
            Json::parse(R"({"instances": 2, "triangles": 24, "min": [899, 9, -1], "max": [901, 13, 1]})"));
}

TEST_F(SceneAsGame, RunsAndResumesButNotOnceItHasChanged) {
  const std::string straight = json_of("orrery run boxes.json --ticks 40");
  EXPECT_EQ(Json::parse(straight)["worlds"][0]["entities"], 2);
  json_of("orrery run boxes.json --ticks 15 --store a.db");
  write_file(folder / "copy.scene", "// The same.\r\n" + boxes("10.0"));
  EXPECT_EQ(json_of("orrery run copy.scene --ticks 40 --store a.db"), straight);
  write_file(folder / "boxes.json", boxes("11"));
  expect_refusal("orrery run boxes.json --store a.db", 1, {"the scene 'boxes.json', which has changed"});
}

TEST_F(SceneAsGame, IsFramedIfItHasNoCameraAndFalls) {
  const auto picture = [&](const std::string& ticks) {
    json_of("orrery run boxes.json --picture a.png --ticks " + ticks);
    return read_file(folder / "a.png");
  };
  const std::string start = picture("0");
  EXPECT_NE(start, picture("30"));
  write_file(folder / "boxes.json", boxes("10", R"(, "Camera": {"active": false})"));
  EXPECT_EQ(picture("0"), start);
}

TEST_F(SceneAsGame, IsServedAndSwept) {
  const Outcome served = run("orrery serve boxes.json --listen 127.0.0.1:0 --for 0.1");
  EXPECT_EQ(served.status, 0);
  EXPECT_THAT(served.err, testing::Not(testing::HasSubstr("warning")));
  EXPECT_EQ(Json::parse(
                json_of("orrery sweep boxes.json --ticks 5"))["variants"][0]["measures"]["entities"]["mean"],
            2);
}

TEST_F(SceneAsGame, AMistakeInItIsNamed) {
  write_file(folder / "odd.json", boxes("10", R"(, "Helth": {})"));
  const Outcome warned = run("orrery run odd.json --ticks 1");
  EXPECT_EQ(warned.status, 0);
  EXPECT_THAT(warned.err, AllOf(HasSubstr("odd.json"), HasSubstr("Helth")));
  write_file(folder / "bad.json", boxes("\"high\""));
  expect_refusal("orrery run bad.json --store a.db", 1, {"bad.json", "position", "high"});
  expect_refusal("orrery run boxes.json --set count=3", 2, {"no parameters"});
}

}  // namespace
}  // namespace orrery::test
