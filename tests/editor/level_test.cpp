/// Making a level of a Lua game from a model.

#include <gmock/gmock.h>

#include <orrery/physics/physics.hpp>

#include "editor/desk.hpp"
#include "editor/model/start.hpp"

namespace orrery::editor {
namespace {

using testing::HasSubstr;

class Level : public Desk {
 protected:
  void start_game(const std::string& lua) {
    std::filesystem::copy(ORRERY_SOURCE_DIR "/examples/models/rocket.glb", folder.path());
    test::write_file(folder / "game.lua", lua);
    start("game.lua");
  }

  void add(const char* name, const Type& type) { add_component(tab(), std::vector{named(name)}, type); }
  std::string message() { return editor->context().messages().back().text; }
};

TEST_F(Level, TheViewMovesToAModelOnlyIfItIsOutOfScale) {
  start_game("");
  const Camera usual = *tab().camera;
  user->double_click(user->find("rocket.glb"));
  EXPECT_EQ(tab().camera->eye, usual.eye);

  for (const float distance : {0.05F, 5000.0F}) {
    tab().camera = Camera{.eye = {0, 0, distance}};
    user->wait(30);
    user->double_click(user->find("rocket.glb", 0));
    EXPECT_NEAR(glm::distance(tab().camera->eye, tab().camera->target), 10, 9);
    EXPECT_THAT(message(), HasSubstr("m long"));
  }
}

TEST_F(Level, SaysThatBodiesNeedPhysics) {
  start_game("");
  add_entity(tab(), "Gate");
  user->wait();
  user->click("Add a component");
  user->type("Body");
  EXPECT_TRUE(user->sees("nothing of that name"));
  EXPECT_TRUE(user->sees("For bodies"));
}

TEST_F(Level, ANewBodyFitsWhatIsDrawn) {
  start_game("physics {}");
  place(tab(), {LibraryItem::Kind::shape, "plane"});
  scale(tab(), std::vector{named("Plane")}, {20, 1, 20});
  place(tab(), {LibraryItem::Kind::shape, "sphere"}, {5, 2, 0});
  place(tab(), {LibraryItem::Kind::model, "rocket.glb", folder / "rocket.glb"}, {0, 3, 0});
  for (const char* name : {"Plane", "Sphere", "rocket"}) add(name, type_of<Body>());
  EXPECT_EQ(get<Body>("Sphere").collider, Collider::sphere);
  EXPECT_EQ(get<Body>("rocket").collider, Collider::hull);
  EXPECT_EQ(get<Body>("rocket").model, get<Drawn>("rocket").model);

  World world = runnable(tab());
  while (world.tick() < 120) world.step();
  EXPECT_NEAR(world.get<Transform>(named("Sphere")).position.y, 0.5, 0.03);
}

TEST_F(Level, TheScenesCameraStartsAsTheViewports) {
  start_game("");
  tab().camera = Camera{.eye = {1, 2, 3}};
  add_component(tab(), std::vector{Entity{}}, type_of<Camera>());
  EXPECT_EQ(tab().world().resource<Camera>().eye, glm::vec3(1, 2, 3));
}

TEST_F(Level, SavingANewSceneSaysHowTheGameGetsIt) {
  start_game("");
  user->press(ctrl | ImGuiKey_S);
  user->type("levels/den");
  user->press(ImGuiKey_Enter);
  EXPECT_TRUE(std::filesystem::exists(folder / "levels/den.json"));
  EXPECT_THAT(message(), HasSubstr(R"(scene "levels/den.json")"));
}

TEST_F(Level, SavingKeepsASchemaAndAsksBeforeItDropsComments) {
  test::write_file(folder / "yard.json",
                   "// Mine\n"
                   R"({"$schema": "schema/scene.schema.json", "entities": []})");
  start();
  const auto file = [&] { return test::read_file(folder / "yard.json"); };
  add_entity(tab(), "Gate");
  user->press(ctrl | ImGuiKey_S);
  EXPECT_THAT(file(), HasSubstr("Mine"));
  user->click("Drop and save");
  add_entity(tab(), "Well");
  user->press(ctrl | ImGuiKey_S);
  EXPECT_THAT(file(), HasSubstr(R"("$schema": "schema/scene.schema.json")"));
  EXPECT_EQ(Scene::load(workspace().game(), folder / "yard.json").size(), 2);
}

}  // namespace
}  // namespace orrery::editor
