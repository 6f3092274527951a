#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <thread>

#include <orrery/host/host.hpp>
#include <orrery/store/store.hpp>

#include "cli/display.hpp"
#include "editor/desk.hpp"
#include "editor/panels/panels.hpp"
#include "editor/play_games.hpp"
#include "editor/ui/picture.hpp"

namespace orrery::editor {
namespace {

using namespace test;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class PanelsDesk : public Desk {
 protected:
  /// All the words on the screen, with a bar after each run.
  std::string screen() {
    std::string all;
    for (const User::Words& words : user->screen()) all += words.text + "|";
    return all;
  }
  Snapshot played() { return editor->panels().played().value().world; }
  const RenderStats& stats() { return editor->context().renderer.stats(); }
  /// The buttons that have no words, by how far they are from the speed.
  enum class Button : std::uint8_t { restart = 1, step, pause };
  void click(Button button, const std::string& speed = "1×") {
    user->click(user->find(speed) - glm::vec2{4 + 26 * static_cast<int>(button), 0});
  }
};

class PlayPanels : public PanelsDesk {
 protected:
  PlayPanels() {
    start({.game = running_game(ticks)});
    scene = &workspace().create();
    runner = add_runner(*scene);
    user->wait();
  }

  int ticks_in(int frames) {
    const int before = *ticks;
    user->wait(frames);
    return *ticks - before;
  }
  std::size_t pictures_in(int frames) {
    std::size_t drawn = 0;
    for (int frame = 0; frame < frames; ++frame) {
      user->wait(1);
      drawn += stats().views;
    }
    return drawn;
  }
  void new_preview() { user->choose("Preview", "New preview"); }
  void choose_view(const std::string& item) {
    user->click("View");
    user->click(item);
  }
  /// Of the preview that is on top.
  TargetId target() {
    TargetId found{};
    for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
      for (const ImDrawCmd& command : list->CmdBuffer) {
        const ImTextureID texture = command.TexRef._TexID;
        if ((texture & target_texture_bit) != 0) found = TargetId{texture ^ target_texture_bit};
      }
    }
    return found;
  }
  /// A store is read on another thread.
  std::string screen_with(const std::string& words) {
    for (int tries = 0; tries < 2000 && !user->sees(words); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
      user->wait(1);
    }
    return screen();
  }

  std::shared_ptr<std::atomic<int>> ticks = std::make_shared<std::atomic<int>>();
  Document* scene = nullptr;
  Entity runner;
};

TEST_F(PlayPanels, TheToolbarPlaysPausesStepsScrubsAndStops) {
  const std::uint64_t hash = scene->world().hash();
  user->click("Play");
  EXPECT_NEAR(ticks_in(10), 10, 1);
  user->click("1×");
  user->click("1/2×");
  EXPECT_NEAR(ticks_in(10), 5, 1);

  user->press(ImGuiKey_F6);
  const std::uint64_t paused_at = played().tick();
  user->click("1/2×");
  user->click("1×");
  click(Button::step);
  user->press(ImGuiKey_F7);
  EXPECT_EQ(played().tick(), paused_at + 2);

  user->click("·");
  const std::uint64_t middle = played().tick();
  EXPECT_NEAR(middle, static_cast<double>(paused_at + 2) / 2, 4);
  click(Button::pause);
  EXPECT_NEAR(played().tick(), middle + 5, 2);
  click(Button::restart);
  EXPECT_LT(played().tick(), 8U);

  user->click("Stop");
  EXPECT_FALSE(editor->panels().played());
  EXPECT_EQ(scene->world().hash(), hash);
}

TEST_F(PlayPanels, APlayRunsOnlyWhileItIsSeenAndEndsWithItsTab) {
  user->press(ImGuiKey_F5);
  Document& other = workspace().create();
  EXPECT_EQ(ticks_in(5), 0);
  workspace().activate(*scene);
  new_preview();
  workspace().activate(other);
  EXPECT_NEAR(ticks_in(5), 5, 1);
  workspace().close(*scene);
  EXPECT_EQ(ticks_in(5), 0);
  EXPECT_FALSE(user->sees("Preview 1"));
}

TEST_F(PlayPanels, PreviewsFollowEditsEachWithItsOwnCamera) {
  new_preview();
  new_preview();
  workspace().create();
  user->wait();
  EXPECT_EQ(pictures_in(2), 0U);
  add_runner(*scene);
  EXPECT_EQ(pictures_in(2), 2U);

  user->point(user->find("Run") + glm::vec2{100, 100});
  ImGui::GetIO().AddMouseWheelEvent(0, 1);
  EXPECT_EQ(pictures_in(3), 1U);

  user->click("Run");
  set_speed(*scene, runner, -1);
  user->wait();
  EXPECT_THAT(screen(), HasSubstr("backwards"));
}

TEST_F(PlayPanels, ALowerQualityOrRateDrawsLess) {
  new_preview();
  user->click("Run");
  EXPECT_EQ(pictures_in(6), 6U);
  const std::size_t with_shadows = stats().draws;
  Renderer& renderer = editor->context().renderer;
  const std::uint32_t full_width = renderer.read(target()).width;
  choose_view("Low");
  EXPECT_EQ(renderer.read(target()).width, full_width / 2);
  EXPECT_LT(stats().draws, with_shadows);

  choose_view("1 a second");
  const auto start = Renderer::Clock::now();
  const auto drawn = static_cast<double>(pictures_in(30));
  EXPECT_LE(drawn, Seconds{Renderer::Clock::now() - start}.count() + 2);
}

TEST_F(PlayPanels, AHiddenPreviewNeitherTicksNorUploadsNorDraws) {
  new_preview();
  user->click("Run");
  const glm::vec2 title = user->find("Preview 1");
  workspace().create();
  // The viewport of the empty tab is the only other picture, and does not change.
  const auto expect_no_work = [&] {
    user->wait();
    const int before = *ticks;
    for (int frame = 0; frame < 5; ++frame) {
      add_runner(*scene);
      EXPECT_EQ(pictures_in(1), 0U);
      EXPECT_LE(stats().worlds_synced, 1U);
      EXPECT_EQ(stats().bytes_uploaded, 0U);
    }
    EXPECT_EQ(*ticks, before);
    user->wait(5);
    EXPECT_FALSE(editor->frame(0.25));
  };
  user->choose("Preview", "Preview 1");
  expect_no_work();
  const std::size_t instances = stats().instances;
  user->choose("Preview", "Preview 1");
  EXPECT_NEAR(ticks_in(5), 5, 1);
  EXPECT_EQ(stats().instances, instances + 5);

  user->double_click(title);
  ASSERT_FALSE(user->sees("A/B"));
  expect_no_work();
}

TEST_F(PlayPanels, APreviewInAWindowOfItsOwnRunsUnlessThatIsMinimised) {
  if (const std::string missing = Display::missing_packages(); !missing.empty()) GTEST_SKIP() << missing;
  unsetenv("DISPLAY");
  new_preview();
  user->click("Run");
  choose_view("In a window of its own");
  EXPECT_THAT(editor->context().messages().back().text, HasSubstr("no display"));

  const Display display;
  setenv("DISPLAY", display.surroundings().environment.front().substr(sizeof "DISPLAY").c_str(), 1);
  choose_view("In a window of its own");
  const std::string window = display.tool("search --sync --name Preview");
  EXPECT_EQ(pictures_in(3), 3U);
  display.tool("windowminimize --sync " + window);
  EXPECT_TRUE(eventually([&] { return ticks_in(2) == 0; }));
  EXPECT_EQ(pictures_in(3), 0U);
  display.tool("windowactivate --sync " + window);
  EXPECT_TRUE(eventually([&] { return ticks_in(2) > 0; }));
  display.tool("key space");
  EXPECT_TRUE(eventually([&] { return ticks_in(2) == 0; }));
  display.tool("key alt+F4");
  EXPECT_TRUE(eventually([&] { return ticks_in(1) == 0 && !user->sees("of its own"); }));
  editor.reset();
  unsetenv("DISPLAY");
}

TEST_F(PlayPanels, AParameterTypedOnSideBShowsInThePlot) {
  new_preview();
  user->click("Run");
  click(Button::pause);
  user->choose("A/B", "Fork into A and B");
  const auto way = [&](int side) {
    const glm::vec2 place = user->beside("way", side);
    for (const User::Words& words : user->screen())
      if ((words.start + words.end) / 2.0F == place) return std::stoi(words.text.substr(2));
    return -1;
  };
  const int before = way(0);
  EXPECT_GT(before, 0);
  EXPECT_EQ(way(1), before);

  user->fill(user->beside("push"), "20");
  EXPECT_THAT(scene->selection(), testing::IsEmpty());
  click(Button::step);
  EXPECT_EQ(way(0), before + 1);
  EXPECT_EQ(way(1), before + 21);
  EXPECT_THAT(screen(), HasSubstr("push = 20"));
  user->click(user->find("way") + glm::vec2{10, 50});
  EXPECT_EQ(way(1), before);
}

TEST_F(PlayPanels, TheWorldsPanelShowsCostsAndErrors) {
  user->press(ImGuiKey_F5);
  user->choose("Preview", "Worlds");
  EXPECT_THAT(screen(),
              AllOf(HasSubstr("Play: Untitled"), ContainsRegex(R"(running\|)"), ContainsRegex("[0-9] KiB"),
                    HasSubstr("|run|"), ContainsRegex("[0-9] ms"), ContainsRegex("[0-9]%")));
  write_file(folder / "cut.json", "{\"entities\": [");
  workspace().open(folder / "cut.json");
  workspace().finish_loading();
  user->wait(20);
  EXPECT_THAT(screen(), AllOf(HasSubstr("|hidden|"), HasSubstr("|failed|")));
}

TEST_F(PlayPanels, AStoredWorldIsFollowedAndScrubbed) {
  Host host{1};
  Store store{folder / "game.db", host, workspace().game()};
  host.create("meadow", workspace().game()).spawn(Runner{}, Transform{}, Drawn{});
  host.step_until(20);
  store.flush();
  user->choose("File", "Open a stored world");
  user->click("/game.db");
  user->click("Open");
  EXPECT_THAT(screen_with("Tick 20,"), AllOf(HasSubstr("Tick 20, 1 entity"), HasSubstr("read-only")));
  host.step_until(40);
  store.flush();
  EXPECT_THAT(screen_with("Tick 40,"), HasSubstr("Tick 40,"));

  user->click("Tick 40");
  EXPECT_THAT(screen_with("Tick 20,"), HasSubstr("Tick 20,"));
  user->click(user->find("Newest") + glm::vec2{95, 200});
  user->fill(user->beside("way"), "7");
  EXPECT_THAT(screen(), AllOf(HasSubstr("|Runner|"), ContainsRegex(R"(\|20(\.0*)?\|)")));
}

TEST_F(PlayPanels, AStoresPasswordIsNeverShown) {
  user->choose("File", "Open a stored world");
  const std::string location = "postgres://ann:hunter2@/game?host=" + folder.path().string();
  ImGui::GetIO().AddInputCharactersUTF8(location.c_str());
  user->wait(1);
  EXPECT_THAT(screen(), Not(HasSubstr("hunter2")));
  user->wait();
  EXPECT_THAT(screen(), AllOf(HasSubstr("postgres://ann@/game"), Not(HasSubstr("hunter2"))));
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(screen_with("socket"), AllOf(HasSubstr("socket"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(ImGui::SaveIniSettingsToMemory(), Not(HasSubstr("ann@")));
}

class LuaPanels : public PanelsDesk {
 protected:
  Entity add(const std::string& component) {
    tab().edit("Add", [&](Draft& draft) {
      draft.selection = {draft.world.spawn_values(std::array{Value{workspace().game().type(component)}})};
    });
    return tab().selection().at(0);
  }
};

TEST_F(LuaPanels, TheGameGetsItsKeysClicksAndText) {
  start(lua_game(folder, R"(
    component "Pad" { x = f32(), jumps = u32(), hit = bool(), words = text() }
    input "Move" { x = f32() }
    input "Jump" {}
    input "Poke" { what = entity() }
    input "Say" { words = text() }
    controls {
      { "Move", label = "Walk", axes = { x = { negative = "left", positive = "d" } } },
      { "Jump", keys = { "space", "numpad_0", "shift", "[" } },
      { "Poke", keys = "right_click", target = "what" },
      { "Say", text = "words" },
    }
    scene { { Transform = { scale = 3 }, Drawn = {} } }
    on_join(function(_, player) player.Pad = {} end)
    on_input("Move", function(_, player, move) player.Pad.x = move.x end)
    on_input("Jump", function(_, player) player.Pad.jumps = player.Pad.jumps + 1 end)
    on_input("Poke", function(_, player, poke) player.Pad.hit = poke.what.Drawn ~= nil end)
    on_input("Say", function(_, player, say) player.Pad.words = say.words end))"));
  user->click("Play");
  EXPECT_THAT(screen(), ContainsRegex("Left D.*Walk"));
  for (const ImGuiKey key : {ImGuiKey_Space, ImGuiKey_Keypad0, ImGuiKey_LeftShift, ImGuiKey_LeftBracket})
    user->press(key);
  user->press(ImGuiKey_Enter);
  user->type("a b");
  user->press(ImGuiKey_Space);
  user->press(ImGuiKey_Enter);
  user->click({500, 360}, 0, ImGuiMouseButton_Right);
  ImGui::GetIO().AddKeyEvent(ImGuiKey_LeftArrow, true);
  user->wait();
  EXPECT_EQ(first(played(), "Pad"), R"({"x":-1.0,"jumps":4,"hit":true,"words":"a b"})");
}

TEST_F(LuaPanels, AFailureShowsItsLineAndStopsItsOwnTabUntilTheFileIsMended) {
  const std::string source = "component 'Mine' {}\nsystem 'burst' { read = 'Mine', each = function() ";
  start(lua_game(folder, source + "error('bang') end }"));
  Document& sound = workspace().create();
  user->press(ImGuiKey_F5);
  Document& mined = workspace().create();
  add("Mine");
  user->press(ImGuiKey_F5);
  EXPECT_THAT(screen(), ContainsRegex("game.lua:2.*bang"));

  workspace().activate(sound);
  const std::uint64_t tick = played().tick();
  user->wait();
  EXPECT_FALSE(user->sees("bang"));
  EXPECT_GT(played().tick(), tick);

  workspace().activate(mined);
  write_file(folder / "game/game.lua", source + "end }");
  for (int tries = 0; tries < 2000 && played().tick() == 0; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
    user->wait(1);
  }
  EXPECT_GT(played().tick(), 0U);
  EXPECT_FALSE(user->sees("bang"));
}

TEST_F(LuaPanels, TheInspectorShowsAnAgentsMailboxGoalAndPlan) {
  start(lua_game(folder, R"(signal "Nudge" { n = u32() }
    action "Fetch" { effects = { "has_wood" }, seconds = 60 }
    action "Burn" { needs = { "has_wood" }, effects = { "warm" } }
    agent "Camper" {
      state = { has_wood = bool(), warm = bool() },
      goals = { { "keep warm", wants = { "warm" } } }, actions = { "Fetch", "Burn" },
      on_start = function(self) self:send(self.entity, "Nudge", { n = 7 }) end,
      on = { Nudge = function(self, nudge) self:send(self.entity, "Nudge", { n = nudge.n }) end },
    }
    agent "Grump" { on_start = function() error("go away") end }
    on_start(function(world) world:spawn { Grump = {} } end))"));
  workspace().create();
  user->press(ImGuiKey_F5);
  const Entity camper = add("Camper");
  user->wait();
  ASSERT_NE(editor->panels().in_play(camper), camper);
  EXPECT_EQ(editor->panels().in_scene(editor->panels().in_play(camper)), camper);
  EXPECT_FALSE(editor->panels().in_scene(camper));
  EXPECT_THAT(screen(), AllOf(HasSubstr("keep warm"), HasSubstr("1. Fetch (now)"), HasSubstr("2. Burn"),
                              ContainsRegex("Nudge ..n.: ?7. from"), ContainsRegex("game.lua:10")));
}

}  // namespace
}  // namespace orrery::editor
