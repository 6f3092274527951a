#include <gmock/gmock.h>

#include <chrono>

#include "editor/desk.hpp"
#include "editor/model/commands.hpp"
#include "editor/model/start.hpp"

namespace orrery::editor {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Tabs : public Desk {
 protected:
  void open(const std::string& name) {
    user->press(ctrl | ImGuiKey_O);
    user->type(name);
    user->press(ImGuiKey_Enter);
    workspace().finish_loading();
    user->wait();
  }
  void rename_crate(const std::string& name) {
    rename(tab(), named("Crate"), name);
    user->wait();
  }
  std::string file(const std::string& name = "yard.json") { return test::read_file(folder / name); }
  bool comes_to_see(const std::string& text) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (!user->sees(text) && std::chrono::steady_clock::now() < end) user->wait();
    return user->sees(text);
  }
};

TEST_F(Tabs, ASceneThatFailsAffectsItsOwnTabOnly) {
  test::write_file(folder / "torn.json", "{\n\"entities\": [}");
  start();
  open("missing.json");
  EXPECT_TRUE(user->sees("There is no file of that name"));
  user->double_click(user->find("torn.json"));
  EXPECT_TRUE(comes_to_see("torn.json could not be opened"));
  user->click("yard.json");
  EXPECT_TRUE(user->sees("Crate"));
  user->press(ctrl | ImGuiKey_Tab);
  test::write_file(folder / "torn.json", R"({"entities": [{"name": "Mended"}]})");
  user->click("Try again");
  EXPECT_TRUE(comes_to_see("Mended"));
}

TEST_F(Tabs, CutsAndPastesIntoANewSceneAndFindsItAmongTheRecent) {
  start();
  user->click(row("Lamp"));
  user->press(ctrl | ImGuiKey_X);
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("Bulb"));
  EXPECT_THAT(editor->title(), StartsWith("yard.json*"));
  user->press(ctrl | ImGuiKey_N);
  user->press(ctrl | ImGuiKey_V);
  EXPECT_TRUE(named("Lamp/Bulb"));

  user->press(ctrl | ImGuiKey_S);
  user->type("street");
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(file("street.json"), HasSubstr("Bulb"));
  user->press(ctrl | ImGuiKey_W);
  EXPECT_EQ(workspace().documents().size(), 1U);
  user->choose("File", "Open recent");
  user->click("street.json");
  EXPECT_EQ(tab().title(), "street.json");
}

TEST_F(Tabs, AShortcutCountsEvenIfCtrlIsLetGoWithinTheFrame) {
  start();
  rename_crate("Chest");
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, true);
  user->wait();
  io.AddKeyEvent(ImGuiKey_S, true);
  io.AddKeyEvent(ImGuiMod_Ctrl, false);
  io.AddKeyEvent(ImGuiKey_S, false);
  user->wait();
  EXPECT_THAT(file(), HasSubstr("Chest"));
}

TEST_F(Tabs, ClosingAsksFirst) {
  start();
  rename_crate("Chest");
  user->press(ctrl | ImGuiKey_W);
  user->press(ImGuiKey_Escape);
  EXPECT_TRUE(tab().unsaved());
  user->press(ctrl | ImGuiKey_W);
  user->click("Don't save");
  EXPECT_TRUE(user->sees("No scene is open"));
  EXPECT_EQ(file(), yard);

  open("yard.json");
  rename_crate("Chest");
  user->press(ctrl | ImGuiKey_W);
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(file(), HasSubstr("Chest"));
  EXPECT_EQ(workspace().active(), nullptr);
}

TEST_F(Tabs, ClosingAsksIfTheFileHasBeenDeleted) {
  start();
  std::filesystem::remove(folder / "yard.json");
  user->press(ctrl | ImGuiKey_W);
  EXPECT_TRUE(user->sees("no longer on the disk"));
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(file(), HasSubstr("Crate"));
  EXPECT_EQ(workspace().active(), nullptr);
}

TEST_F(Tabs, QuittingWaitsUntilEveryTabIsSaved) {
  start();
  rename_crate("Chest");
  add_entity(workspace().create(), "Fresh");
  editor->quit();
  user->wait();
  user->click("Save all");
  EXPECT_THAT(file(), HasSubstr("Chest"));
  user->type("yard.json/inside");
  user->press(ImGuiKey_Enter);
  EXPECT_TRUE(user->sees("Not saved"));
  user->click("OK");
  EXPECT_FALSE(editor->has_quit());

  test::write_file(folder / "other.json", "{}");
  user->press(ctrl | ImGuiKey_Q);
  user->click("Save all");
  user->type("other");
  user->press(ImGuiKey_Enter);
  user->press(ImGuiKey_Enter);
  EXPECT_EQ(file("other.json"), "{}");
  user->click("Replace");
  EXPECT_THAT(file("other.json"), HasSubstr("Fresh"));
  EXPECT_TRUE(editor->has_quit());
}

TEST_F(Tabs, UnsavedWorkIsOfferedUntilItIsTakenOrGivenUp) {
  start();
  rename_crate("Chest");
  start();
  user->press(ImGuiKey_Escape);
  EXPECT_TRUE(named("Crate"));
  start();
  user->click("Recover");
  EXPECT_TRUE(comes_to_see("Chest"));
  EXPECT_TRUE(tab().unsaved());
  user->press(ctrl | ImGuiKey_Q);
  user->click("Don't save");
  EXPECT_TRUE(editor->has_quit());
  start();
  EXPECT_FALSE(user->sees("Recover"));
}

TEST_F(Tabs, AFileThatChangedOnDiskIsNotOverwrittenSilently) {
  start();
  rename_crate("Chest");
  const std::string theirs = R"({"entities": [{"name": "Theirs"}]})";
  test::write_file(folder / "yard.json", theirs);
  user->press(ctrl | ImGuiKey_S);
  user->click("Cancel");
  EXPECT_EQ(file(), theirs);
  ASSERT_TRUE(comes_to_see("yard.json has changed on disk"));
  user->click("Load it");
  EXPECT_TRUE(named("Theirs"));
  user->press(ctrl | ImGuiKey_Z);

  test::write_file(folder / "yard.json", theirs + "\n");
  user->press(ctrl | ImGuiKey_S);
  user->click("Overwrite");
  EXPECT_THAT(file(), HasSubstr("Chest"));
}

TEST_F(Tabs, SavingAsksBeforeItDropsComments) {
  const std::string noted =
      R"({"entities": [{"name": "Crate"}, {"name": "\"a//b"}]} // Keep the gate clear.)";
  test::write_file(folder / "yard.json", noted);
  start();
  rename_crate("Chest");
  user->press(ctrl | ImGuiKey_S);
  user->click("Cancel");
  EXPECT_EQ(file(), noted);
  user->press(ctrl | ImGuiKey_S);
  user->click("Drop and save");
  EXPECT_THAT(file(), HasSubstr("Chest"));
  add_entity(tab(), "Gate");
  user->press(ctrl | ImGuiKey_S);
  EXPECT_FALSE(tab().unsaved()) << "slashes in text are no comment";
}

TEST_F(Tabs, AGamesStartCanHaveItsHooksRunAgain) {
  test::write_file(folder / "game.lua", "on_start(function(world) world:spawn { Name = 'Imp' } end)");
  start("game.lua");
  EXPECT_EQ(runnable(tab()).size(), 1U);
  user->click("Run the hooks too");
  EXPECT_EQ(runnable(tab()).size(), 2U);
}

TEST_F(Tabs, ComparesWithTheSavedFileAndWithAnotherTab) {
  test::write_file(folder / "copy.json", yard);
  start();
  move(tab(), std::vector{named("Ball")}, {0, 7, 0});
  rename_crate("Chest");
  user->choose("Compare", "With the saved file");
  EXPECT_TRUE(user->sees("2 differences"));
  user->click(user->beside("Transform.position"));
  EXPECT_EQ(get("Ball").position.y, 0);
  EXPECT_TRUE(user->sees("1 difference"));
  user->click("Stop comparing");

  open("copy.json");
  user->choose("Compare", "With yard.json");
  user->point({800, 200});
  ImGui::GetIO().AddMouseWheelEvent(0, 1);
  user->wait(2);
  EXPECT_EQ(editor->context().renderer.stats().views, 2U) << "one camera moves both pictures";
  user->click(user->find("Take this one", 1));
  EXPECT_TRUE(user->sees("The two are the same"));
  EXPECT_EQ(tab().title(), "yard.json");
  user->press(ctrl | ImGuiKey_Z);
  user->click(user->find("Take all", 0));
  EXPECT_EQ(tab().title(), "copy.json");
  EXPECT_TRUE(named("Chest"));
}

TEST_F(Tabs, AMistakeInLuaShowsItsFileAndLineUntilItIsMended) {
  test::write_file(folder / "game.lua", "component 'Health' { hp = u16(5) }\n");
  start("game.lua");
  test::write_file(folder / "game.lua",
                   "component 'Health' { hp = u16(5) }\n\nprefab 'Imp' { Helth = {} }\n");
  EXPECT_TRUE(comes_to_see("game.lua:3:"));
  test::write_file(folder / "game.lua", "component 'Health' { hp = u16(5) }\nprefab 'Imp' { Health = {} }\n");
  EXPECT_TRUE(comes_to_see("Reloaded the game"));
  EXPECT_FALSE(user->sees("game.lua:3:"));
  user->double_click(user->find("Imp"));
  EXPECT_TRUE(user->sees("hp"));
}

TEST_F(Tabs, TheLayoutIsRememberedAndFollowsTheDisplaysScale) {
  start();
  const glm::vec2 first = user->find("Move");
  user->drag({242, 300}, {302, 300});
  EXPECT_NEAR(user->find("Move").x, first.x + 60, 1);
  start();
  EXPECT_NEAR(user->find("Move").x, first.x + 60, 1);
  const glm::vec2 heading = user->find("Hierarchy");
  user->display_scale = 2;
  user->wait();
  EXPECT_NEAR(user->find("Hierarchy").y, 2 * heading.y, 6);

  user.reset();
  editor.reset();
  test::write_file(folder / ".state/layout.json", "{\"hierarchy_width\": ");
  start();
  EXPECT_EQ(user->find("Move"), first);
}

TEST_F(Tabs, AnIdleEditorSleepsAndHiddenTabsAreNotDrawn) {
  start();
  const RenderStats& stats = editor->context().renderer.stats();
  const std::size_t instances = stats.instances;
  Document& first = tab();
  for (int more = 0; more < 5; ++more) {
    place(workspace().create(), {.name = "box"});
    user->wait();
  }
  workspace().activate(first);
  user->wait(10);
  EXPECT_FALSE(editor->frame(0.25));
  EXPECT_EQ(stats.views, 0U);
  EXPECT_EQ(stats.instances, instances);
  ImGui::GetIO().AddMousePosEvent(5, 5);
  EXPECT_TRUE(editor->frame(0.25));
}

}  // namespace
}  // namespace orrery::editor
