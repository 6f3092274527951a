#include <sys/resource.h>

#include <csignal>
#include <format>

#include <orrery/scene/assets.hpp>
#include <orrery/scene/compare.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/scene/scene_load.hpp>
#include <orrery/scene/transforms.hpp>

#include "core/fixture.hpp"
#include "support/files.hpp"

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view street = R"({
  "resources": {"Score": {"points": 3}},
  "prefabs": {
    "Pair": {"children": [{"id": "left", "prefab": "Lamp"}, {"id": "right", "prefab": "Lamp",
             "overrides": {"Bulb": {"components": {"Health": {"points": 7}}}}}]},
    "Lamp": {"name": "Lamp", "components": {"Transform": {"scale": [2, 2, 2]}, "Follows": {"target": "Bulb"}},
             "children": [{"name": "Bulb", "components": {"Transform": {"position": [0, 3, 0]}, "Health": {"points": 1}},
                           "children": [{"name": "Moth", "components": {"Follows": {"target": "."}}}]}]}
  },
  "entities": [
    {"id": "guard", "components": {"Follows": {"target": "gate/right/Bulb"}, "Weather": {"rain": [1.50, "a"]}}},
    {"id": "gate", "prefab": "Pair", "overrides": {"left/Bulb": null, "right": {"name": "Right"}}},
    {"id": "corner", "prefab": "Lamp", "components": {"Transform": {"position": [5, 0, 0]}, "Follows": null}}
  ]
})";

class Scenes : public testing::Test {
 public:
  Scenes() {
    for (const Type* type : {&type_of<Health>(), &type_of<Follows>(), &type_of<Score>(), &type_of<Label>()}) {
      game.declare(*type);
    }
  }
  Scene parse(std::string_view json) const { return Scene::parse(game, json, dir.path()); }
  Scene load(const fs::path& name, std::string_view json) const {
    test::write_file(dir / name, json);
    return Scene::load(game, dir / name);
  }
  Entity with_id(std::string_view id) const {
    Entity found;
    world.each([&](Entity entity, const SceneId& own) { found = own.text == id ? entity : found; });
    return found;
  }
  /// Returns the file's text.
  std::string expect_round_trip(const Scene& scene, const fs::path& name = "saved.json") const {
    scene.save(dir / name);
    const Scene loaded = Scene::load(game, dir / name);
    EXPECT_EQ(to_text(compare(scene, loaded)), "");
    EXPECT_EQ(loaded.to_json((dir / name).parent_path()), test::read_file(dir / name));
    return test::read_file(dir / name);
  }
  void add_rocket(const fs::path& name) const {
    test::write_file(dir / name, test::read_file(ORRERY_SOURCE_DIR "/examples/models/rocket.glb"));
  }

  test::TempDir dir;
  Game game;
  World world{game};
};

TEST_F(Scenes, SpellOutNestedPrefabsWithTheirOverrides) {
  EXPECT_EQ(parse(street).spawn(world).size(), 9);
  const Entity bulb = with_id("gate/right/Bulb");
  EXPECT_EQ(world.get<Health>(bulb).points, 7);
  EXPECT_EQ(world.get<Follows>(with_id("guard")).target, bulb);
  EXPECT_EQ(world.get<Follows>(find_named(world, "Right/Bulb/Moth")).target, with_id("gate/right"));
  EXPECT_FALSE(with_id("gate/left/Bulb") || with_id("gate/left/Moth"));
  EXPECT_FALSE(world.get<Follows>(with_id("gate/left")).target);
  EXPECT_FALSE(world.has<Follows>(with_id("corner")));
  EXPECT_EQ(world.get<WorldTransform>(with_id("corner/Bulb")).matrix[3], glm::vec3(5, 6, 0));
  EXPECT_EQ(world.resource<Score>().points, 3);
}

TEST_F(Scenes, AreWrittenForPeopleToReview) {
  const Handle ship = world.spawn(Name{"Ship"}, Transform{.position = {0.1F, 0, 1e-20F}}, Frozen{});
  world.spawn(Parent{ship}, Follows{ship}, Drawn{shapes::sphere});
  EXPECT_EQ(expect_round_trip(Scene::of(world)), R"({
  "version": 1,
  "entities": [
    {
      "id": "0v1",
      "name": "Ship",
      "components": {
        "Frozen": {},
        "Transform": {"position": [0.1, 0.0, 1e-20]}
      }
    },
    {
      "id": "1v1",
      "parent": "0v1",
      "components": {
        "Drawn": {"model": "sphere"},
        "Follows": {"target": "0v1"}
      }
    }
  ]
}
)");
}

TEST_F(Scenes, KeepPrefabsIdsAndUnknownComponentsThroughAWorld) {
  const Scene scene = parse(street);
  const std::string text = expect_round_trip(scene);
  EXPECT_THAT(text, HasSubstr(R"("Weather": {"rain": [1.50, "a"]})"));
  EXPECT_THAT(scene.warnings(), ElementsAre(HasSubstr("line 11: the game has no type 'Weather'")));
  scene.spawn(world);
  EXPECT_EQ(Scene::of(world, {scene}).to_json(), text);
  EXPECT_THAT(expect_round_trip(Scene::of(world)), Not(HasSubstr("prefab")));

  World again{game};
  parse(text).spawn(again);
  EXPECT_EQ(again.hash(), world.hash());
}

TEST_F(Scenes, SaveAndLoadEqualAfterAnyEdits) {
  const Scene scene = parse(street);
  Random random{3};
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    world.reset();
    scene.spawn(world);
    for (int edit = 0; edit < 8 && world.size() > 0; ++edit) {
      const std::vector<Entity> all = everyone(world);
      const Entity one = all[random.bits() % all.size()];
      const Entity other = all[random.bits() % all.size()];
      const float odd = std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
      switch (random.bits() % 11) {
        case 0:
          despawn_tree(world, one);
          break;
        case 1:
          copy_trees({&one, 1}, world, world);
          break;
        case 2:
          detach(world, one, Keep::transform);
          break;
        case 3:
          world.remove<Name>(one);
          break;
        case 4:
          world.remove<UnknownComponents>(one);
          break;
        case 5:
          world.set(one, Follows{other});
          break;
        case 6:
          world.set(one, Transform{.position = {odd, -0.0F, 0}});
          break;
        case 7:
          world.set(one, Label{"é \"\n"});
          break;
        case 8:
          scene.spawn(world);
          break;
        default:
          if (std::ranges::count(with_descendants(world, {&one, 1}), other) == 0)
            set_parent(world, one, other);
      }
    }
    const Scene edited = Scene::of(world, {scene});
    EXPECT_EQ(to_text(compare(edited, parse(edited.to_json()))), "") << edited.to_json();
  }
}

TEST_F(Scenes, LoadAsPeopleTypeThem) {
  const Scene clean = parse(R"({"version": 1, "entities": [
    {"id": "7", "components": {"Transform": {"position": [1.0, 0.0, 0.0], "scale": [1.0, 1.0, 1.0]}}},
    {"id": "Hat", "parent": "7", "components": {"Name": {"text": "Hat"}, "Health": {"points": 2}}}]})");
  const Scene typed =
      load("typed.json",
           "\xEF\xBB\xBF// A hat\r\n{\"entities\": [ /* one */\r\n"
           "\t{\"components\": {\"Transform\": {\"position\": [1, 0, 0e0]}}, \"id\": 7,\r\n"
           "\t \"children\": [{\"name\": \"Hat\", \"components\": {\"Health\": {\"points\": 2.0}}}]}\r\n"
           "]} // no line end");
  EXPECT_EQ(typed.to_json(), clean.to_json());

  const Handle turned =
      parse(R"({"entities": [{"components": {"Transform": {"rotation": {"degrees": [90, 90, 0]}}}}]})")
          .spawn(world)[0];
  EXPECT_LT(glm::distance(world_matrix(world, turned)[1], {1, 0, 0}), 1e-6F);
}

TEST_F(Scenes, NameTheFileThePlaceAndTheRemedyOfAMistake) {
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {R"({"components": {"Transform": {"postion": 1}}})",
       "entities[1].components.Transform has no field 'postion'; did you mean 'position'?"},
      {R"({"components": {"Health": {"points": "3"}}})", "Health.points needs a whole number"},
      {R"({"component": {}})", "did you mean 'components'?"},
      {R"({"parent": "frist"})", "did you mean 'first'?"},
      {R"({"id": "first"})", "a second entity the id 'first'"},
      {R"({"name": "A"}, {"name": "A"}, {"parent": "A"})", "several entities go by that name"},
      {R"({"id": "a", "parent": "b"}, {"id": "b", "parent": "a"})", "its own ancestor"},
      {R"({"prefab": "Lmap"})", "did you mean 'Lamp'?"},
      {R"({"prefab": "Lamp", "overrides": {"blub": {}}})", "did you mean 'bulb'?"},
      {R"({"prefab": "bad.json"})", "inside itself"},
      {R"({"prefab": "gone.json"})", "gone.json': it does not exist"},
      {R"({"components": {"Drawn": {"model": "gone.glb"}}})", "gone.glb"},
      {R"({"components": {"Drawn": {"model": "Sphere"}}})", "did you mean 'sphere'?"},
      {R"({"components": {"Drawn": {"material": "rocket.glb"}}})", "rocket.glb' is a model"},
      {R"({"components": {"Drawn": {"model": "models\ship.glb"}}})", "In a path, write /"},
      {R"({"components": {"Transform": {"rotation": [0, 90, 0]}}})", R"({"degrees": [x, y, z]})"},
      {R"({"components": {"Health": {"points": .5}}})", "write .5 as 0.5"},
      {R"({"prefab": "rocket.glb"})", "of a Drawn component"},
      {R"({"components": {"Children": {}}})", "remove it"},
      {R"({"components": {"Health": {}, "Health": {}}})", "'Health' is given twice"},
      {R"({"name": "A",})", "Remove the comma"},
      {R"({} {})", "missing comma"},
      {"{\"name\": \"caf\xE9\"}", "Save it as UTF-8"}};
  add_rocket("rocket.glb");
  for (const auto& [entity, words] : mistakes) {
    const std::string json = R"({"prefabs": {"Lamp": {"children": [{"id": "bulb"}]}},)"
                             "\n\"entities\": [{\"id\": \"first\"},\n" +
                             std::string{entity} + "\n]}";
    EXPECT_THAT([&] { load("bad.json", json); },
                testing::ThrowsMessage<Error>(
                    AllOf(HasSubstr("bad.json', line 3: "), HasSubstr(std::string{words}))));
  }
  EXPECT_TRUE(fails([&] { parse(R"({"version": 2, "new": 1})"); }, Code::unsupported, {"newer"}));
  EXPECT_TRUE(fails([&] { parse(R"({"prefabs": {"A": {"children": [{"prefab": "A"}]}}})"); }, Code::bad_data,
                    {"itself"}));
  EXPECT_TRUE(fails([&] { parse({"\xFF\xFE{\0}\0", 6}); }, Code::bad_data, {"UTF-16"}));
  world.set_tick_rate(30);
  EXPECT_TRUE(fails([&] { parse(R"({"resources": {"OwnTickRate": {"ticks_a_second": 0}}})"); },
                    Code::bad_data, {"tick rate"}));
}

TEST_F(Scenes, RefusePrefabsPastTheLimits) {
  const auto nested = [](int depth, int copies) {
    std::string json = R"({"prefabs": {"P0": {})";
    for (int level = depth; level > 0; --level) {
      json += std::format(R"(, "P{}": {{"children": [{{}})", level);
      for (int copy = 0; copy < copies; ++copy) json += std::format(R"(, {{"prefab": "P{}"}})", level - 1);
      json += "]}";
    }
    return json + "}}";
  };
  EXPECT_TRUE(fails([&] { parse(nested(9, 150)); }, Code::limit, {"1,000,000"}));
  EXPECT_TRUE(fails([&] { parse(nested(100, 1)); }, Code::limit, {"64 deep"}));
}

TEST_F(Scenes, KeepPathsRelativeToTheirFileAndHoldTheirAssets) {
  add_rocket("models/rocket.glb");
  test::write_file(dir / "parts/ship.json",
                   R"({"entities": [{"components": {"Drawn": {"model": "../models/rocket.glb"}}}]})");
  {
    const Scene scene = load("port.json", R"({"entities": [
      {"prefab": "parts\\ship.json"}, {"components": {"Drawn": {"model": "models/rocket.glb"}}}]})");
    fs::create_directories(dir / "a/b");
    const std::string text = expect_round_trip(scene, "a/b/port.json");
    EXPECT_THAT(text, HasSubstr(R"("prefab": "../../parts/ship.json")"));
    EXPECT_THAT(text, HasSubstr(R"("model": "../../models/rocket.glb")"));
    EXPECT_TRUE(fails([&] { scene.save(dir / "parts/ship.json"); }, Code::invalid_argument, {"as a prefab"}));
    scene.spawn(world);
  }
  EXPECT_EQ(game.service<Assets>()->usage().files, 1);
  world.reset();
  EXPECT_EQ(game.service<Assets>()->usage().files, 0);
}

TEST_F(Scenes, KeepThePathsOfFilesWithTheSameContentApart) {
  add_rocket("hero.glb");
  add_rocket("villain.glb");
  const Scene scene =
      parse(R"({"prefabs": {"P": {"components": {"Drawn": {"model": "hero.glb"}}}}, "entities": [
    {"components": {"Drawn": {"model": "hero.glb"}}},
    {"prefab": "P", "components": {"Drawn": {"model": "villain.glb"}}}]})");
  EXPECT_THAT(expect_round_trip(scene), HasSubstr(R"("model": "villain.glb")"));
}

TEST_F(Scenes, OverrideAnUnknownComponentFieldByField) {
  const Scene scene =
      parse(R"({"prefabs": {"P": {"components": {"Mana": {"now": 3, "most": {"a": 5, "b": 6}}}}},
    "entities": [{"prefab": "P", "components": {"Mana": {"most": {"b": 7}, "new": 1}}}]})");
  EXPECT_THAT(expect_round_trip(scene), HasSubstr(R"("Mana": {"most": {"b": 7}, "new": 1})"));
  scene.spawn(world);
  EXPECT_THAT(Scene::of(world).to_json(),
              HasSubstr(R"("Mana": {"now": 3, "most": {"a": 5, "b": 7}, "new": 1})"));
}

TEST_F(Scenes, AreNotSavedOverAPrefabOfAPrefab) {
  load("bulb.json", R"({"entities": [{"name": "Bulb"}]})");
  load("lamp.json", R"({"entities": [{"prefab": "bulb.json"}]})");
  const Scene scene = parse(R"({"entities": [{"prefab": "lamp.json"}]})");
  scene.spawn(world);
  for (const Scene& saved : {scene, Scene::of(world, {scene})})
    EXPECT_TRUE(fails([&] { saved.save(dir / "bulb.json"); }, Code::invalid_argument, {"as a prefab"}));
}

TEST_F(Scenes, DoNotMixUpTwoPrefabsOfOneName) {
  load("a/tree.json", R"({"entities": [{"name": "Oak"}]})");
  load("b/tree.json", R"({"entities": [{"name": "Pine"}]})");
  const std::string_view wood = R"({"entities": [{"prefab": "tree.json"}]})";
  const std::vector<Scene> sources{load("a/wood.json", wood), load("b/wood.json", wood)};
  for (const Scene& source : sources) source.spawn(world);
  EXPECT_THAT(expect_round_trip(Scene::of(world, sources)),
              AllOf(HasSubstr("Oak"), HasSubstr("Pine"), Not(HasSubstr("prefab"))));
}

TEST_F(Scenes, LeaveAnIdWithTheOriginalAndNotItsCopy) {
  world.despawn(world.spawn());
  const Entity door = parse(R"({"entities": [{"id": "door"}]})").spawn(world)[0];
  const World before = world.fork();
  world.set(copy_trees({&door, 1}, world, world)[0], Health{1});
  EXPECT_EQ(to_text(compare(before, world)), "+ 1v1: {\"Health\": {\"points\": 1}}\n");
}

TEST_F(Scenes, LeaveOutWhatIsUnderADeadParent) {
  parse(street).spawn(world);
  world.despawn(with_id("corner"));
  EXPECT_THAT(Scene::of(world).to_json(), Not(HasSubstr("corner")));
  EXPECT_EQ(Scene::of(world).size(), 6);
}

TEST_F(Scenes, NumberNamesakesWithoutTakingAnothersName) {
  const std::vector<Handle> spawned =
      parse(R"({"entities": [{"name": "Lamp"}, {"name": "Lamp"}, {"name": "Lamp-2"}, {"parent": "Lamp-2"}]})")
          .spawn(world);
  EXPECT_EQ(parent_of(world, spawned[3]), spawned[2]);
  EXPECT_EQ(with_id("Lamp-3"), spawned[1]);
}

TEST_F(Scenes, AreSavedWholeOrNotAtAll) {
  const fs::path file = dir / "level.json";
  test::write_file(file, "old");
  const Scene scene = parse(street);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const testing::AssertionResult refused =
      fails([&] { scene.save(file); }, Code::io, {"level.json", "as it was"});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  world.spawn(Label{"\xFF"});
  EXPECT_TRUE(fails([&] { Scene::of(world).save(file); }, Code::bad_data, {"entity '0v1'", "UTF-8"}));
  EXPECT_EQ(test::read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator{dir.path()}, {}), 1);

  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, dir / "link.json");
  scene.save(dir / "link.json");
  EXPECT_EQ(test::read_file(file), scene.to_json());
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Scenes, CarryASelectionToAnotherWorldAsText) {
  const Scene scene = parse(street);
  scene.spawn(world);
  const Entity bulb = with_id("corner/Bulb");
  World other{game};
  const std::vector<Handle> pasted =
      parse(Scene::of_trees(world, {&bulb, 1}, {scene}).to_json()).spawn(other);
  ASSERT_EQ(pasted.size(), 2);
  EXPECT_EQ(other.get<Transform>(pasted[0]).position, glm::vec3(5, 6, 0));
  EXPECT_EQ(parent_of(other, pasted[1]), pasted[0]);
  EXPECT_FALSE(other.get<Follows>(pasted[1]).target);
}

TEST_F(Scenes, DumpEveryFieldUnderTheWorldsOwnIds) {
  world.spawn(Health{}, SceneId{"hero"});
  world.step();
  EXPECT_EQ(dump(world), std::format("{{\n  \"tick\": 1,\n  \"hash\": \"{:016x}\",", world.hash()) + R"(
  "resources": {},
  "entities": [
    {
      "id": "0v1",
      "name": null,
      "components": {
        "Health": {"points": 0}
      }
    }
  ]
}
)");
  EXPECT_EQ(parse(dump(world)).size(), 1);
}

TEST_F(Scenes, CompareByEntityAndField) {
  parse(street).spawn(world);
  World edited = world.fork();
  EXPECT_THAT(compare(world, edited), IsEmpty());
  edited.set_resource(Score{4});
  edited.set(with_id("guard"), Follows{with_id("corner")});
  edited.patch(with_id("corner"), [](Transform& transform) { transform.position.x = 6; });
  edited.remove<Health>(with_id("corner/Bulb"));
  edited.despawn(with_id("corner/Moth"));
  edited.spawn(Name{"New\nline"});
  const std::vector<Difference> found = compare(world, edited);
  EXPECT_EQ(found.at(2), (Difference{"", "corner", "Lamp", "Transform", "position", "[5.0, 0.0, 0.0]",
                                     "[6.0, 0.0, 0.0]"}));
  EXPECT_EQ(to_text(found), R"~(~ resource Score.points: 3 -> 4
~ guard Follows.target: "gate/right/Bulb" -> "corner"
~ corner (Lamp) Transform.position: [5.0, 0.0, 0.0] -> [6.0, 0.0, 0.0]
- corner/Bulb (Bulb) Health: {"points": 1}
- corner/Moth (Moth): {"Follows": {"target": "corner"}, "Name": {"text": "Moth"}, "Parent": {"entity": "corner/Bulb"}}
+ 8v2 ("New\nline"): {"Name": {"text": "New\nline"}}
)~");
  EXPECT_EQ(to_text(compare(parse(R"({"prefabs": {"A": {"components": {"Odd": 1}}}})"),
                            parse(R"({"prefabs": {"A": {"components": {"Odd": 2}}}})"))),
            "~ prefab A . Odd: 1 -> 2\n");
}

TEST_F(Scenes, GiveAGamePrefabsThatItsRulesAndItsFilesName) {
  Game rules;
  add_hierarchy(rules);
  rules.declare<Follows>();
  add_prefab(rules, "Goblin", Health{30}, Frozen{});
  add_prefabs(rules, Scene::parse(rules, street));
  add_prefab(rules, "Camp",
             Scene::parse(rules, R"({"entities": [{"prefab": "Goblin"}, {"prefab": "Goblin"}]})"));
  EXPECT_THAT(prefab_names_of(rules), ElementsAre("Camp", "Goblin", "Lamp", "Pair"));
  EXPECT_TRUE(fails([&] { add_prefab(rules, "Goblin"); }, Code::invalid_argument, {"taken"}));
  rules.system("light", [](World& lit) {
    lit.each([&](Entity goblin, With<Frozen>) { spawn_prefab(lit, "Lamp", Parent{goblin}); });
  });

  World played{rules};
  const Handle chief = spawn_prefab(played, "Goblin", Health{99}, Transform{.position = {1, 0, 0}});
  EXPECT_EQ(played.get<Children>(spawn_prefab(played, "Camp")).entities.size(), 2);
  EXPECT_THAT(healths(played), UnorderedElementsAre(99, 30, 30));
  played.step();
  const Entity bulb = find_named(played, "Bulb", chief);
  EXPECT_EQ(played.get<WorldTransform>(bulb).matrix[3], glm::vec3(1, 6, 0));
  EXPECT_EQ(played.get<Follows>(parent_of(played, bulb)).target, bulb);
  EXPECT_TRUE(fails([&] { spawn_prefab(played, "Gobbin"); }, Code::not_found, {"did you mean 'Goblin'?"}));
}

TEST_F(Scenes, LoadSeveralAtOnceAndFailOrStopAlone) {
  add_rocket("rocket.glb");
  std::string json = R"({"entities": [{"components": {"Drawn": {"model": "rocket.glb"}}})";
  for (int more = 0; more < 5000; ++more) json += R"(, {"name": "Stone"})";
  test::write_file(dir / "big.json", json + "]}");
  std::vector<SceneLoad> loads;
  for (const char* name : {"big.json", "big.json", "big.json", "gone.json"})
    loads.emplace_back(game, dir / name);
  SceneLoad{game, dir / "big.json"}.progress();  // Dropped while it runs.
  loads[0].cancel();
  EXPECT_TRUE(loads[0].ready());
  EXPECT_THROW(loads[0].get(), LoadCancelled);

  std::vector<double> progress;
  while (!loads[1].ready(std::chrono::milliseconds{1})) progress.push_back(loads[1].progress());
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(loads[1].progress(), 1);
  EXPECT_EQ(loads[1].get().size(), 5001);
  EXPECT_THAT(compare(loads[1].get(), loads[2].get()), IsEmpty());
  EXPECT_TRUE(fails([&] { loads[3].get(); }, Code::not_found, {"gone.json"}));
  EXPECT_EQ(game.service<Assets>()->usage().files, 1);
}

}  // namespace
