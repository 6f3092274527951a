#include <gmock/gmock.h>

#include <random>

#include <orrery/core/notes.hpp>

#include "editor/desk.hpp"
#include "editor/model/commands.hpp"
#include "editor/ui/lens.hpp"

namespace orrery::editor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Hierarchy = Desk;

TEST_F(Hierarchy, SelectsOneSeveralAndARange) {
  start();
  user->click(row("Crate"));
  user->click(row("Lamp"), ctrl);
  EXPECT_THAT(selected(), ElementsAre("Crate", "Lamp"));
  user->click(row("Crate"));
  user->click(row("Lamp"), shift);
  EXPECT_THAT(selected(), ElementsAre("Crate", "Ball", "Lamp"));
  EXPECT_FALSE(user->sees("Bulb"));
  user->press(ImGuiKey_RightArrow);
  user->press(ImGuiKey_DownArrow);
  EXPECT_THAT(selected(), ElementsAre("Bulb"));
}

TEST_F(Hierarchy, RenamesDuplicatesAndDeletes) {
  start();
  const std::uint64_t first = tab().world().hash();
  user->click(row("Crate"));
  user->press(ImGuiKey_F2);
  user->type("Wet ##box %s");
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(selected(), ElementsAre("Wet ##box %s"));
  EXPECT_LT(row("Wet ##box %s").x, 240);
  user->press(ImGuiKey_F2);
  user->type("Never");
  user->press(ImGuiKey_Escape);
  EXPECT_FALSE(named("Never"));

  user->click(row("Lamp"), 0, ImGuiMouseButton_Right);
  user->click("Duplicate");
  EXPECT_EQ(tab().world().size(), 6U);
  user->click(row("Ball"));
  user->press(ImGuiKey_Delete);
  EXPECT_FALSE(user->sees("Ball"));
  for (int step = 0; step < 3; ++step) user->press(ctrl | ImGuiKey_Z);
  EXPECT_EQ(tab().world().hash(), first);
  user->press(ctrl | ImGuiKey_Y);
  EXPECT_TRUE(named("Wet ##box %s"));
}

TEST_F(Hierarchy, ReparentsByDraggingAndRefusesACircle) {
  start();
  user->click(row("Crate"));
  user->click(row("Ball"), ctrl);
  user->drag(row("Ball"), row("Lamp"));
  EXPECT_EQ(get<Parent>("Crate").entity, named("Lamp"));
  EXPECT_EQ(get("Ball").position, glm::vec3(-3, 0, 5));
  user->drag(row("Lamp"), row("Bulb"));
  EXPECT_FALSE(parent_of(tab().world(), named("Lamp")));
  EXPECT_TRUE(editor->context().messages().back().is_error);
  user->drag(row("Bulb"), row("Bulb") + glm::vec2{0, 120});
  EXPECT_FALSE(parent_of(tab().world(), named("Bulb")));
}

TEST_F(Hierarchy, SaysWhatAnEntityWithNoNameIs) {
  test::write_file(folder / "game.lua", R"(component "Poison" {}
    on_start(function(world) world:spawn { Poison = {}, Drawn = {} } world:spawn { Drawn = { model = "quad" } } end))");
  start("game.lua");
  EXPECT_TRUE(user->sees("Poison"));
  EXPECT_LT(row("quad").y, user->find("Library").y);
}

TEST_F(Hierarchy, DrawsOnlyTheRowsInViewOfAHundredThousand) {
  start();
  tab().edit("Crowd", [](Draft& draft) {
    for (int number = 0; number < 100'000; ++number) draft.world.spawn(Name{"Ant " + std::to_string(number)});
  });
  user->wait();
  EXPECT_TRUE(user->sees("100,004 entities"));
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 20'000);
  tab().select(named("Ant 99990"));
  user->wait();
  EXPECT_TRUE(user->sees("Ant 99989"));
  user->press(ctrl | ImGuiKey_F);
  user->type("ant 7777");
  user->click(row("Ant 77775"));
  EXPECT_THAT(selected(), ElementsAre("Ant 77775"));
}

enum class Mood : std::uint8_t { calm, angry };
struct Purse {
  std::int16_t coins = 3;
};
struct Guard {
  std::uint8_t hp = 50;
  double speed = 1.5;
  bool awake = false;
  std::string motto = "halt";
  Mood mood = Mood::calm;
  Entity watches = {};
  AssetId badge = {};
  std::optional<float> debt = {};
  Purse purse = {};
  std::vector<std::int32_t> rounds = {};
};

class Inspector : public Desk {
 protected:
  void SetUp() override {
    Game game;
    add_hierarchy(game);
    annotate<Guard>(game, {.doc = "Keeps watch",
                           .fields = {{.name = "hp", .doc = "What it can take", .min = 1, .max = 100}}});
    start({.game = game, .first = {folder / "yard.json"}}, {1100, 1000});
  }
  void add_guard() {
    user->click("Add a component");
    user->type("gua");
    user->press(ImGuiKey_Enter);
  }
};

TEST_F(Inspector, EditsEveryKindOfField) {
  user->click(row("Crate"));
  add_guard();
  EXPECT_TRUE(user->sees("Keeps watch"));
  user->point(user->find("hp"));
  user->wait(60);
  EXPECT_TRUE(user->sees("What it can take"));
  EXPECT_TRUE(user->sees("at least 1, at most 100"));
  user->fill(user->beside("hp"), "250");
  user->fill(user->beside("speed"), "2.25");
  const float boxes = user->beside("motto").x;
  user->click(glm::vec2{boxes - 8, user->find("awake").y});
  user->click(glm::vec2{boxes - 8, user->find("debt").y});
  user->fill(user->beside("debt"), "7");
  user->fill(user->beside("motto"), "Grüß Gott");
  user->click("calm");
  user->click("angry");
  user->drag(row("Ball"), user->beside("watches"));
  user->click(user->beside("badge"));
  user->click("cylinder");
  user->click("purse");
  user->fill(user->beside("coins"), "-4");
  user->click("rounds");
  user->click("Add");
  user->click("Add");
  user->fill(user->find("0"), "9");
  user->click(user->find("×", 0));

  const Guard wanted{100,  2.25, true, "Grüß Gott", Mood::angry, named("Ball"), shapes::cylinder,
                     7.0F, {-4}, {9}};
  EXPECT_EQ(to_json(get<Guard>("Crate")), to_json(wanted));
  user->fill(user->beside("rotation", 1), "90");
  EXPECT_NEAR((get("Crate").rotation * glm::vec3{0, 0, 1}).x, 1, 1e-5);
}

TEST_F(Inspector, EditsOneFieldOfSeveralEntitiesAndADragIsOneStep) {
  user->click(row("Crate"));
  user->click(row("Ball"), ctrl);
  EXPECT_TRUE(user->sees("—"));
  const glm::vec2 height = user->beside("position", 1);
  user->drag(height, height + glm::vec2{60, 0});
  EXPECT_GT(get("Crate").position.y, 0.2F);
  EXPECT_EQ(get("Ball").position, glm::vec3(-3, get("Crate").position.y, 1));
  EXPECT_EQ(tab().history().size(), 1U);

  add_guard();
  EXPECT_EQ(get<Guard>("Ball").hp, 50);
  user->click(glm::vec2{1100 - 22, user->find("Drawn").y});
  EXPECT_FALSE(tab().world().has<Drawn>(named("Crate")) || tab().world().has<Drawn>(named("Ball")));
}

TEST_F(Inspector, ShowsAComponentThatTheGameDoesNotKnowAsKept) {
  user->click(row("Lamp"));
  EXPECT_TRUE(user->sees("Glow (unknown)"));
  EXPECT_TRUE(user->sees("watts"));
  user->fill(user->beside("position"), "5");
  user->press(ctrl | ImGuiKey_S);
  EXPECT_FALSE(tab().unsaved());
  EXPECT_THAT(test::read_file(folder / "yard.json"), HasSubstr("watts"));
}

class Viewing : public Desk {
 protected:
  void SetUp() override {
    start();
    tab().camera = Camera{};
    user->wait();
  }

  /// The picture's place is read from the triangles that show it.
  Lens lens() {
    for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
      for (const ImDrawCmd& command : list->CmdBuffer) {
        if (command.ElemCount == 0 || command.GetTexID() >> 63U == 0) continue;
        const ImDrawVert* corners = &list->VtxBuffer[list->IdxBuffer[static_cast<int>(command.IdxOffset)]];
        return {*tab().camera,
                {corners[0].pos.x, corners[0].pos.y},
                {corners[2].pos.x - corners[0].pos.x, corners[2].pos.y - corners[0].pos.y}};
      }
    }
    throw std::runtime_error{"no picture is shown"};
  }
  glm::vec2 at(glm::vec3 point) { return lens().to_screen(point).value(); }
  /// Of a handle at the origin, in metres.
  float length() { return 90 * lens().pixel_size({0, 0, 0}); }
};

TEST_F(Viewing, ClicksSelectWhatIsDrawnThere) {
  user->click(at({-3, 0.2F, 1}));
  EXPECT_THAT(selected(), ElementsAre("Ball"));
  user->click(at({0, 0.2F, -4}), ctrl);
  EXPECT_THAT(selected(), ElementsAre("Ball", "Bulb"));
  EXPECT_TRUE(user->sees("Bulb"));
  user->click(at({2, 0, 2}));  // Where two lines of the grid cross.
  EXPECT_THAT(selected(), IsEmpty());
}

TEST_F(Viewing, OrbitsPansZoomsAndFrames) {
  const glm::vec2 middle = at({0, 0, 0});
  const float distance = glm::length(Camera{}.eye);
  user->drag(middle, middle + glm::vec2{80, 0}, ImGuiMouseButton_Right);
  EXPECT_LT(tab().camera->eye.x, 5);
  EXPECT_NEAR(glm::length(tab().camera->eye), distance, 1e-3);
  user->scroll(middle, 2);
  EXPECT_LT(glm::length(tab().camera->eye), 0.8F * distance);
  user->drag(middle, middle + glm::vec2{100, 0}, ImGuiMouseButton_Middle);
  EXPECT_NEAR(at({0, 0, 0}).x, middle.x + 100, 1);
  user->click(row("Lamp"));
  user->press(ImGuiKey_F);
  EXPECT_EQ(tab().camera->target, glm::vec3(0, 0, -4));
  EXPECT_FALSE(tab().unsaved());
}

TEST_F(Viewing, HandlesMoveAndADragIsOneStep) {
  user->click(row("Crate"));
  const glm::vec3 grip{0.8F * length(), 0, 0};
  user->drag(at(grip), at(grip + glm::vec3{1.3F, 0, 0}));
  EXPECT_NEAR(get("Crate").position.x, 1.3, 0.03);
  EXPECT_EQ(get("Crate").position.y, 0);
  EXPECT_EQ(tab().history().size(), 1U);
  user->press(ctrl | ImGuiKey_Z);

  user->start_drag(at(grip), at(3.0F * grip));
  EXPECT_GT(get("Crate").position.x, 1);
  user->press(ImGuiKey_Escape);
  user->release();
  EXPECT_FALSE(tab().unsaved());
  EXPECT_THAT(selected(), ElementsAre("Crate"));

  user->click("Snap");
  const glm::vec3 square = 0.33F * length() * glm::vec3{1, 0, 1};
  user->drag(at(square), at(square + glm::vec3{1.1F, 0, -0.6F}));
  EXPECT_EQ(get("Crate").position, glm::vec3(1, 0, -0.5F));
}

TEST_F(Viewing, AHandleDragsWhileAFieldIsBeingTypedIn) {
  user->click(row("Crate"));
  user->click(user->find("Crate"));
  user->type("s");
  ASSERT_TRUE(tab().in_gesture());
  const Entity crate = tab().selection().at(0);
  const glm::vec3 grip{0.8F * length(), 0, 0};
  user->drag(at(grip), at(grip + glm::vec3{1.3F, 0, 0}));
  EXPECT_NEAR(tab().world().get<Transform>(crate).position.x, 1.3, 0.03);
  EXPECT_EQ(tab().history().size(), 2U);
}

TEST_F(Viewing, TheCameraComesBackFromAnEntityThatWasTooFarAway) {
  user->click(row("Crate"));
  move(tab(), tab().selection(), glm::vec3{1e12F});
  user->press(ImGuiKey_F);
  user->press(ctrl | ImGuiKey_Z);
  user->press(ImGuiKey_F);
  EXPECT_EQ(tab().camera->target, glm::vec3(0));
  EXPECT_NEAR(glm::length(tab().camera->eye), 5, 4);
}

TEST_F(Viewing, HandlesRotateAndScaleInSteps) {
  user->click(row("Crate"));
  user->click("Snap");
  user->press(ImGuiKey_R);
  const glm::vec3 grip{0, 0.8F * length(), 0};
  user->drag(at(grip), at(2.05F * grip));
  EXPECT_EQ(get("Crate").scale, glm::vec3(1, 2, 1));
  user->drag(at({0, 0, 0}), at({0, 0, 0}) - glm::vec2{88, 0});
  EXPECT_EQ(get("Crate").scale, glm::vec3(0.5F, 1, 0.5F));

  user->press(ImGuiKey_E);
  const float side = 0.6F * length();
  user->drag(at({side, 0, side}), at({side, 0, -side}));
  EXPECT_NEAR(glm::degrees(glm::angle(get("Crate").rotation)), 90, 1e-3);
  EXPECT_NEAR(glm::axis(get("Crate").rotation).y, 1, 1e-5);

  user->press(ctrl | ImGuiKey_Z);
  user->press(ImGuiKey_1);
  user->drag(at({0, 0, 0}) + glm::vec2{25, 0}, at({0, 0, 0}) + glm::vec2{65, 0});  // The ring's edge.
  EXPECT_NEAR((get("Crate").rotation * glm::vec3{0, 0, 1}).x, 0.5, 1e-5);
}

TEST_F(Viewing, PlacesShapesAndASelectionThatWasSavedAsAPrefab) {
  user->click("Snap");
  user->drag(user->find("cylinder"), at({2, 0, 1}));
  EXPECT_EQ(tab().world().get<Transform>(tab().selection().at(0)).position, glm::vec3(2, 0.5F, 1));
  user->drag(user->find("sphere"), at({0, 0.5F, 0}));
  EXPECT_EQ(tab().world().get<Transform>(tab().selection().at(0)).position, glm::vec3(0, 1, 0));

  user->click(row("Lamp"));
  user->choose("Edit", "Save as a prefab");
  user->type("parts/lamp");
  user->press(ImGuiKey_Enter);
  EXPECT_THAT(test::read_file(folder / "parts/lamp.json"), HasSubstr("Bulb"));
  user->double_click(user->find("parts/lamp.json", 0));
  EXPECT_EQ(tab().world().size(), 8U);
  EXPECT_TRUE(user->sees("An instance of"));
}

TEST_F(Viewing, PlayingShowsThePlayedValuesAndLeavesTheScene) {
  user->click(row("Ball"));
  user->click("Add a component");
  user->click("Body");
  const std::uint64_t edited = tab().world().hash();
  user->press(ImGuiKey_F5);
  user->wait(20);
  EXPECT_THAT(editor->title(), HasSubstr("(playing)"));
  EXPECT_TRUE(user->sees("-0.")) << "it has begun to fall";
  user->click("Edited");
  EXPECT_FALSE(user->sees("-0."));
  user->press(ImGuiKey_F5);
  EXPECT_EQ(tab().world().hash(), edited);
}

TEST_F(Viewing, RandomClicksDragsAndKeysCanAllBeUndone) {
  const std::uint64_t first = tab().world().hash();
  std::mt19937 random(std::max(GTEST_FLAG_GET(random_seed), 1));
  const std::vector<ImGuiKeyChord> keys{
      ctrl | ImGuiKey_D, ctrl | ImGuiKey_X, ctrl | ImGuiKey_V, ctrl | ImGuiKey_Z,
      ctrl | ImGuiKey_A, ImGuiKey_Delete,   ImGuiKey_F2,       ImGuiKey_Enter,
      ImGuiKey_Escape,   ImGuiKey_Tab,      ImGuiKey_W,        ImGuiKey_E,
      ImGuiKey_R,        ImGuiKey_F,        ImGuiKey_5,        ImGuiKey_7};
  const auto somewhere = [&] {
    const std::vector<User::Words> all = user->screen();
    const glm::vec2 words = all[random() % all.size()].start + 3.0F;
    const glm::vec2 point = random() % 4 == 0 ? glm::vec2{400 + random() % 200, 280 + random() % 200} : words;
    return glm::max(point, {0, 60});  // Below the menus and the tabs.
  };
  for (int action = 0; action < 80; ++action) {
    const glm::vec2 point = somewhere();
    switch (random() % 6) {
      case 0:
        user->drag(point, somewhere());
        break;
      case 1:
        user->double_click(point);
        break;
      case 2:
        user->type(std::vector{"0", "-3", "1e30", "é##%n"}[random() % 4]);
        break;
      case 3:
        user->press(keys[random() % keys.size()]);
        break;
      default:
        user->click(point);
    }
  }
  EXPECT_GT(tab().history().size(), 0U);
  tab().end_gesture();
  while (tab().can_undo()) tab().undo();
  EXPECT_EQ(tab().world().hash(), first);
}

}  // namespace
}  // namespace orrery::editor
