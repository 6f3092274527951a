#include <gmock/gmock.h>

#include <csignal>
#include <format>
#include <optional>

#include "cli/display.hpp"
#include "support/pictures.hpp"

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr const char* scene = R"({
  "resources": {"Camera": {"eye": [0, 2, 8]}},
  "entities": [
    {"components": {"Name": {"text": "Crate"}, "Transform": {"scale": [2, 2, 2]}, "Drawn": {"tint": [1, 0, 0, 1]}}},
    {"components": {"Transform": {"position": [2, 2, 0]}, "Drawn": {"model": "sphere"}, "Body": {}}}]})";

std::size_t red_pixels(const Image& picture) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4)
    count += picture.rgba[i] > 100 + picture.rgba[i + 1];
  return count;
}

class Viewing : public ProgramTest {
 protected:
  void SetUp() override {
    if (const std::string missing = Display::missing_packages(); !missing.empty())
      GTEST_SKIP() << "needs the Debian packages" << missing;
    write_file(folder / "crate.json", scene);
    display.emplace();
  }

  void open(const std::string& command) {
    viewer.emplace(folder.path(), command + " --size 320x240 --for 300", display->surroundings());
    ASSERT_THAT(viewer->first_line(), HasSubstr("Drawing with")) << viewer->wait().err;
    ASSERT_TRUE(eventually([&] { return !(window = display->tool("search --name ^Orrery:")).empty(); }));
    display->tool("windowactivate --sync " + window);
  }

  std::string title() const { return display->tool("getwindowname " + window); }
  std::uint64_t tick() const {
    const std::string now = title();
    return std::stoull(now.substr(now.find("tick ") + 5));
  }
  void expect_title(const std::string& text) const {
    EXPECT_TRUE(eventually([&] { return title().ends_with(text); })) << title() << " is not " << text;
  }
  void press(const std::string& keys) const { display->tool("key " + keys); }
  void point(int x, int y, const std::string& then = "") const {
    display->tool(std::format("mousemove --window {} {} {} {}", window, x, y, then));
  }
  void drag(int button, int x, int y) const {
    point(160, 120, std::format("mousedown {}", button));
    point(x, y, std::format("mouseup {}", button));
  }

  /// Also holds it against the screen.
  Image screenshot() {
    const std::filesystem::path file = folder / std::format("screenshot-{}.png", ++screenshots);
    press("s");
    EXPECT_TRUE(eventually([&] { return exists(file); }));
    Image picture = read_png(file);
    EXPECT_TRUE(eventually([&] { return display->shows(picture); }));
    return picture;
  }

  Outcome quit() {
    press("q");
    Outcome outcome = viewer->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }

  std::optional<Display> display;
  std::optional<Process> viewer;
  std::string window;
  int screenshots = 0;
};

TEST_F(Viewing, PausesStepsAndChangesSpeed) {
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.json --paused"));
  expect_title("w0, tick 0, paused");
  const Image start = screenshot();
  EXPECT_GT(red_pixels(start), 5000);
  press("period period period");
  expect_title("w0, tick 3, paused");
  EXPECT_FALSE(screenshot() == start);

  press("minus minus minus minus minus minus minus");
  expect_title("tick 3, 1/64x, paused");
  press("--delay 1 plus plus plus plus plus plus plus plus plus plus plus plus space");
  expect_title(", 64x");
  EXPECT_TRUE(eventually([&] { return tick() > 4000; }));  // More than a minute holds at the usual speed.
  press("space");
  expect_title("64x, paused");
  const std::uint64_t last = tick();
  EXPECT_THAT(quit().out, HasSubstr(std::to_string(last)));
}

TEST_F(Viewing, OrbitsZoomsAndPans) {
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.json --paused"));
  const Image start = screenshot();
  point(160, 120, "click --repeat 5 --delay 1 5");
  const Image far = screenshot();
  EXPECT_NEAR(static_cast<double>(red_pixels(far)) / static_cast<double>(red_pixels(start)), 0.22, 0.04);
  drag(1, 220, 150);
  const Image turned = screenshot();
  EXPECT_GT(red_pixels(turned), red_pixels(far) * 5 / 4);  // From a corner.
  drag(3, 420, 120);
  EXPECT_EQ(red_pixels(screenshot()), 0);
  press("r");
  EXPECT_TRUE(screenshot() == start);
  quit();
}

TEST_F(Viewing, GoesFromAGridToOneWorldAndNamesWhatIsClicked) {
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.json --paused --worlds 4"));
  expect_title("w0 to w3, tick 0, paused");
  const Image grid = screenshot();
  point(80, 180, "click 1");
  expect_title("w2, tick 0, paused");
  EXPECT_NEAR(red_pixels(screenshot()), red_pixels(grid), 600);
  point(160, 120, "click 1");
  press("Right Right");
  expect_title("w0, tick 0, paused");
  press("Escape");
  expect_title("w0 to w3, tick 0, paused");
  EXPECT_TRUE(screenshot() == grid);
  EXPECT_THAT(quit().out, HasSubstr("\nCrate\n"));
}

TEST_F(Viewing, SurvivesResizingAndMinimising) {
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.json --worlds 3"));
  for (int side = 1; side < 400; side += 21)
    display->tool(std::format("windowsize {} {} {}", window, side, 401 - side));
  display->tool("windowminimize --sync " + window);
  const std::uint64_t minimised_at = tick();
  EXPECT_TRUE(eventually([&] { return tick() > minimised_at + 20; }));
  display->tool(
      std::format("windowactivate --sync {0} windowsize --sync {0} 500 300 windowmove {0} 20 40", window));
  press("space");
  expect_title("paused");
  const Image picture = screenshot();
  EXPECT_EQ(picture.width, 500);
  EXPECT_EQ(picture.height, 300);
  EXPECT_GT(red_pixels(picture), 5000);

  // While it is paused nothing is drawn, and yet the picture comes back.
  display->tool("windowminimize --sync " + window);
  EXPECT_TRUE(eventually([&] { return !display->shows(picture); }));
  display->tool("windowactivate --sync " + window);
  EXPECT_TRUE(eventually([&] { return display->shows(picture); }));
  quit();
}

TEST_F(Viewing, ClosingTheWindowKeepsTheWorldsInTheirStore) {
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.json --paused --store kept.db"));
  press("period period");
  expect_title("tick 2, paused");
  press("alt+F4");
  EXPECT_EQ(viewer->wait().status, 0);
  EXPECT_EQ(json_of("orrery run crate.json --store kept.db --ticks 0"),
            json_of("orrery run crate.json --ticks 2"));
}

TEST_F(Viewing, AGameWithAComputePassEndsAfterItsTime) {
  const Outcome outcome =
      run("swarm view --set sprites=500 --size 160x120 --for 0.5", display->surroundings());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Viewing, ShowsWorldsThatRulesMake) {
  ASSERT_NO_FATAL_FAILURE(open("colony view --set found_at=1 --paused"));
  press("period");
  expect_title("w0, tick 1, paused");
  press("g");
  expect_title("w0 to outpost, tick 1, paused");
  quit();
}

TEST_F(Viewing, ACameraInACircleOfParentsIsAFaultAndTheStoreIsStillClosed) {
  const Outcome outcome =
      run("colony view --set tangled=true --size 160x120 --for 0.2 --store kept.db", display->surroundings());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("not everything could be drawn"));
  EXPECT_THAT(outcome.out, HasSubstr("Kept in kept.db"));
}

TEST_F(Viewing, FramesALuaGameAndShowsItsEdits) {
  const std::string crate = R"(on_start(function(world)
    world:spawn { Transform = { position = vec3(500, 0, 0) }, Drawn = { tint = vec4(1, 0, 0, 1) } }
  end)
)";
  write_file(folder / "crate.lua", crate);
  ASSERT_NO_FATAL_FAILURE(open("orrery view crate.lua --watch --paused"));
  EXPECT_GT(red_pixels(screenshot()), 5000);
  write_file(
      folder / "draft",
      crate + "system 'paint' { write = { 'Drawn' }, each = function(_, d) d.tint = vec4(0, 1, 0, 1) end }");
  std::filesystem::rename(folder / "draft", folder / "crate.lua");
  viewer->wait_for("reloaded the game", 1);
  press("period");
  expect_title("tick 1, paused");
  EXPECT_EQ(red_pixels(screenshot()), 0);
  quit();
}

using ViewingNothing = ProgramTest;

TEST_F(ViewingNothing, WithNoDisplayItSaysToUseAPicture) {
  expect_refusal("orrery view rocket.glb --store new.db", 1, {"no display", "--picture"}, {{"DISPLAY="}});
  for (const char* size : {"0x5", "640", "640x480x3", "9000x9000"})
    expect_refusal(std::string{"orrery view rocket.glb --size "} + size, 2, {"--size", size}, {{"DISPLAY="}});
}

TEST_F(ViewingNothing, AShaderErrorIsNamedAndTheRunAndItsPictureGoOn) {
  const Outcome outcome =
      run("fickle run --worlds 2 --ticks 5 --picture p.png --store kept.db", {{"FICKLE_SHADER=1"}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("fickle.wgsl:3:"));
  EXPECT_THAT(outcome.out, HasSubstr("2 worlds at tick 5"));
  EXPECT_GT(read_png(folder / "p.png").width, 0);
  EXPECT_THAT(json_of("fickle run --ticks 0 --store kept.db"), HasSubstr("\"tick\":5"));
}

TEST_F(ViewingNothing, APictureShowsWhatAGamesPassesDidAtEveryTick) {
  for (const char* ticks : {"0", "30"})
    json_of(std::format("swarm run --set sprites=300 --set balls=0 --ticks {0} --picture {0}.png", ticks));
  EXPECT_FALSE(read_png(folder / "0.png") == read_png(folder / "30.png"));
}

}  // namespace
}  // namespace orrery::test
