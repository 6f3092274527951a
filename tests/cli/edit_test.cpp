#include <gmock/gmock.h>

#include <csignal>
#include <format>
#include <numeric>
#include <optional>

#include <glm/vec2.hpp>
#include <nlohmann/json.hpp>

#include "cli/display.hpp"

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr const char* yard = R"({
  "resources": {"Camera": {"eye": [0, 0, 8]}},
  "entities": [{"name": "Crate", "components": {"Transform": {}, "Drawn": {"tint": [1, 0, 1, 1], "unlit": true}, "Body": {}},
                "children": [{"name": "Label", "components": {"Transform": {}}}]}]})";
constexpr const char* street = R"({"entities": [{"name": "Road", "components": {"Transform": {}}}]})";

using Colour = std::array<int, 3>;
constexpr Colour crate_colour{255, 0, 255};
constexpr Colour dialog_colour{0x27, 0x2B, 0x33};
constexpr Colour x_handle_colour{240, 62, 62};

class Editing : public ProgramTest {
 protected:
  void SetUp() override {
    if (const std::string missing = Display::missing_packages(); !missing.empty())
      GTEST_SKIP() << "needs the Debian packages" << missing;
    write_file(folder / "yard.json", yard);
    write_file(folder / "street.json", street);
    display.emplace();
  }

  /// Returns the window, once it has the keys.
  std::string open(std::optional<Process>& process, const std::string& command, const std::string& title) {
    Surroundings surroundings = display->surroundings();
    surroundings.environment.push_back("XDG_STATE_HOME=" + (folder / ".state").string());
    process.emplace(folder.path(), command + " --size 780x540", surroundings);
    std::string found;
    EXPECT_TRUE(eventually(
        [&] { return !(found = display->tool("search --name ^" + title + ".-.*Orrery")).empty(); }));
    activate(found);
    return found;
  }
  void activate(const std::string& chosen) { display->tool("windowactivate --sync " + (window = chosen)); }

  /// The title starts with the tab's name and state.
  [[nodiscard]] testing::AssertionResult comes_to(const std::string& state) const {
    std::string title;
    if (eventually(
            [&] { return (title = display->tool("getwindowname " + window)).starts_with(state + " - "); }))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the title is " << title;
  }
  void press(const std::string& keys) const { display->tool("key " + keys); }

  std::vector<glm::ivec2> pixels_of(Colour colour) const {
    const auto is_near = [](int wanted, int seen) { return std::abs(seen - wanted) < 3; };
    const Image screen = display->screen();
    std::vector<glm::ivec2> pixels;
    for (std::size_t at = 0; at < screen.rgba.size() / 4; ++at) {
      if (std::equal(colour.begin(), colour.end(), &screen.rgba[4 * at], is_near))
        pixels.emplace_back(at % screen.width, at / screen.width);
    }
    return pixels;
  }
  /// The middle of what has a colour, once the screen shows some.
  glm::ivec2 find(Colour colour) const {
    std::vector<glm::ivec2> pixels;
    EXPECT_TRUE(eventually([&] { return (pixels = pixels_of(colour)).size() > 50; }));
    return std::accumulate(pixels.begin(), pixels.end(), glm::ivec2{0}) / std::max<int>(pixels.size(), 1);
  }
  bool shows_dialog() const { return pixels_of(dialog_colour).size() > 10'000; }
  /// Waits for a dialog, types and presses Enter.
  void answer(const std::string& text = "") const {
    ASSERT_TRUE(eventually([&] { return shows_dialog(); }));
    if (!text.empty()) display->tool("type " + text);
    press("Return");
    ASSERT_TRUE(eventually([&] { return !shows_dialog(); }));
  }
  void select_crate() const {
    const glm::ivec2 crate = find(crate_colour);
    display->tool(std::format("mousemove {} {} click 1", crate.x, crate.y));
    find(x_handle_colour);
  }

  std::optional<Display> display;
  std::optional<Process> editor;
  std::string window;
};

TEST_F(Editing, MovesByAHandlePastesIntoAnotherTabUndoesPlaysAndSaves) {
  open(editor, "orrery edit street.json", "street.json");
  press("ctrl+o");
  answer("yard.json");
  ASSERT_TRUE(comes_to("yard.json"));

  select_crate();
  const glm::ivec2 handle = find(x_handle_colour);
  const int crate_x = find(crate_colour).x;
  display->tool(std::format("mousemove {} {} mousedown 1 mousemove_relative 60 9", handle.x, handle.y));
  ASSERT_TRUE(eventually([&] { return find(crate_colour).x > crate_x + 50; }));
  display->tool("mouseup 1");
  ASSERT_TRUE(comes_to("yard.json*"));

  press("ctrl+c ctrl+Tab");
  ASSERT_TRUE(comes_to("street.json"));
  press("ctrl+v");
  ASSERT_TRUE(comes_to("street.json*"));
  press("ctrl+z");
  ASSERT_TRUE(comes_to("street.json"));
  press("ctrl+shift+z F5");
  ASSERT_TRUE(comes_to("street.json* (playing)"));
  press("F7 F7 F5");
  ASSERT_TRUE(comes_to("street.json*"));
  press("ctrl+s");
  ASSERT_TRUE(comes_to("street.json"));

  const nlohmann::json entities = nlohmann::json::parse(read_file(folder / "street.json"))["entities"];
  ASSERT_EQ(entities.size(), 3U) << entities;
  EXPECT_EQ(entities[1]["name"], "Crate");
  EXPECT_EQ(entities[2]["name"], "Label");
  EXPECT_EQ(entities[2]["parent"], entities[1]["id"]);
  const nlohmann::json position = entities[1]["components"]["Transform"]["position"];
  EXPECT_NEAR(position[0].get<double>(), 0.8, 0.15);  // The picture is 5 m and about 390 pixels high.
  EXPECT_EQ(position[1], 0) << "it fell in play alone";

  // The whole drag is one step in the tab where it was made.
  press("ctrl+Tab");
  ASSERT_TRUE(comes_to("yard.json*"));
  press("ctrl+z");
  ASSERT_TRUE(comes_to("yard.json"));
  press("ctrl+q");
  EXPECT_EQ(editor->wait().status, 0);
  EXPECT_EQ(read_file(folder / "yard.json"), yard);
}

TEST_F(Editing, PastesBetweenTwoEditorsAndLosesNothingToASignalOrToClosing) {
  std::optional<Process> source;
  write_file(folder / "elsewhere/yard.json", yard);  // So that its unsaved work is another game's.
  open(source, "orrery edit elsewhere/yard.json", "yard.json");
  select_crate();
  press("ctrl+x");
  ASSERT_TRUE(comes_to("yard.json*"));
  open(editor, "orrery edit street.json", "street.json");
  press("ctrl+v");
  ASSERT_TRUE(comes_to("street.json*"));
  editor->signal(SIGTERM);
  const Outcome stopped = editor->wait();
  EXPECT_EQ(stopped.status, 0);
  EXPECT_THAT(stopped.err, HasSubstr("the next start will offer"));
  EXPECT_EQ(read_file(folder / "street.json"), street);

  source.reset();
  open(editor, "orrery edit street.json", "street.json");
  answer();
  ASSERT_TRUE(comes_to("street.json*"));
  press("alt+F4");
  answer();
  EXPECT_EQ(editor->wait().status, 0);
  EXPECT_THAT(read_file(folder / "street.json"), HasSubstr("Crate"));
}

TEST_F(Editing, OpensAModelAndACppGame) {
  for (const auto& [command, component] :
       {std::pair{"orrery edit rocket.glb", "rocket.glb"}, {"tumble edit", "Body"}}) {
    open(editor, command, "[^(]*");
    press("ctrl+s");
    answer("saved");
    ASSERT_TRUE(comes_to("saved.json"));
    EXPECT_THAT(read_file(folder / "saved.json"), HasSubstr(component));
    press("ctrl+q");
    EXPECT_EQ(editor->wait().status, 0);
    std::filesystem::remove(folder / "saved.json");
  }
}

using EditRefusal = ProgramTest;

TEST_F(EditRefusal, NamesAMissingDisplayAndABrokenGame) {
  const Surroundings bare{{"DISPLAY=", "XDG_STATE_HOME=" + (folder / "state").string()}};
  write_file(folder / "game.lua", "\ncomponent {");
  expect_refusal("orrery edit rocket.glb", 1, {"no display"}, bare);
  expect_refusal("orrery edit game.lua", 1, {"game.lua:2"}, bare);
  expect_refusal("orrery edit", 2, {"GAME"}, bare);
}

}  // namespace
}  // namespace orrery::test
