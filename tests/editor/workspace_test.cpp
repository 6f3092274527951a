/// Tabs, files, recovery, starting and reloading, with no window.

#include <sys/resource.h>

#include <thread>

#include <orrery/physics/components.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/script/script.hpp>

#include "editor/model/start.hpp"
#include "editor/studio.hpp"
#include "support/child.hpp"

namespace orrery::editor::studio {
namespace {

using ModelTabs = Studio;
using ModelSaving = Studio;
using ModelRecovery = Studio;
using ModelStart = Studio;
using Status = Document::Status;

bool eventually(FunctionRef<bool()> holds) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return false;
}

std::string crates(int count) {
  std::string json = R"({"entities": [{})";
  for (int at = 1; at < count; ++at) json += R"(, {"name": "Crate", "components": {"Transform": {}}})";
  return json + "]}";
}

TEST_F(ModelTabs, EachHaveTheirOwnWorldSelectionHistoryAndMark) {
  Document& first = open("a.json");
  Document& second = open("b.json");
  Document& third = workspace->create();
  EXPECT_EQ(third.title(), "Untitled");
  EXPECT_EQ(workspace->create().title(), "Untitled 2");
  first.select(named(first, "Cart"));
  erase(first, all_named(first, "Dog"));
  EXPECT_TRUE(first.unsaved() && first.can_undo());
  EXPECT_TRUE(named(second, "Dog") && second.selection().empty() && !second.unsaved() && !second.can_undo());

  fs::create_symlink(dir / "b.json", dir / "link.json");
  EXPECT_EQ(&workspace->open("link.json"), &second);
  EXPECT_EQ(workspace->active(), &second);
  const DocumentId id = second.id();
  workspace->close(second);
  EXPECT_EQ(workspace->find(id), nullptr);
  EXPECT_EQ(workspace->active(), &third);
  while (workspace->active()) workspace->close(*workspace->active());
  EXPECT_THAT(workspace->documents(), IsEmpty());
}

TEST_F(ModelTabs, LoadInTheBackgroundWithProgress) {
  Document& small = open("a.json");
  test::write_file(dir / "large.json", crates(20'000));
  workspace->close(workspace->open("large.json"));
  Document& large = workspace->open("large.json");
  EXPECT_EQ(large.status(), Status::loading);
  EXPECT_THAT(refusal([&] { add_entity(large, "A"); }), HasSubstr("still loading"));
  EXPECT_THAT(refusal([&] { workspace->save(large); }), HasSubstr("still loading"));
  add_entity(small, "Meanwhile");
  double progress = 0;
  EXPECT_TRUE(eventually([&] {
    EXPECT_GE(large.progress(), progress);
    progress = large.progress();
    return workspace->update();
  }));
  EXPECT_EQ(large.progress(), 1);
  EXPECT_EQ(large.outline().size(), 20'000U);
  EXPECT_FALSE(large.unsaved());
}

TEST_F(ModelTabs, FailAloneAndCanBeOpenedAgain) {
  Document& good = open("a.json");
  Document& bad = open("b.json", "{\n\"entities\": [oops]}");
  Document& missing = workspace->open("missing.json");
  Document& model = open("broken.glb", "not a model");
  EXPECT_EQ(bad.status(), Status::failed);
  EXPECT_THAT(bad.error(), HasSubstr("b.json', line 2"));
  EXPECT_THAT(missing.error(), HasSubstr("does not exist"));
  EXPECT_THAT(model.error(), HasSubstr("broken.glb"));
  EXPECT_THAT(refusal([&] { workspace->save(bad, Overwrite::yes); }), HasSubstr("did not load"));
  EXPECT_FALSE(bad.unsaved());
  EXPECT_EQ(good.status(), Status::ready);
  EXPECT_THAT(workspace->recent_files(), ElementsAre(good.file()));

  EXPECT_EQ(&open("b.json"), &bad);
  EXPECT_TRUE(named(bad, "Dog") && bad.error().empty() && !bad.unsaved());
}

TEST_F(ModelTabs, RememberRecentFilesBetweenRuns) {
  const fs::path first = open("a.json").file();
  const fs::path second = open("b.json").file();
  Document& fresh = workspace->create();
  workspace->save_as(fresh, "c");
  const fs::path third = fresh.file();
  start(options_for(first));
  EXPECT_THAT(workspace->recent_files(), ElementsAre(first, third, second));
}

TEST_F(ModelTabs, TakeFilesAsPeopleReallySaveThem) {
  const Scene clean = open("clean.json").scene();
  std::string windows = "\xEF\xBB\xBF// A comment\r\n";
  for (const char letter : camp) windows += letter == '\n' ? "\r\n" : std::string{letter};
  for (const char* name : {"Mes scènes/Forêt d'été.JSON", "Mes scènes/#2 100%.Scene"}) {
    Document& document = open(name, windows);
    EXPECT_EQ(differences(clean, document.scene()), "");
    EXPECT_EQ(document.title(), fs::path{name}.filename());
    EXPECT_FALSE(workspace->changed_on_disk(document));
    EXPECT_THAT(workspace->library(), testing::Contains(testing::Field(&LibraryItem::name, name)));
    workspace->save_as(document, name);
    EXPECT_EQ(test::read_file(dir / name), clean.to_json());
    EXPECT_EQ(WorkspaceOptions::of(dir / name).first, std::vector{document.file()});
  }
}

TEST_F(ModelSaving, KeepsIdsPrefabsAndWhatTheGameDoesNotKnow) {
  Document& document = open("camp.json");
  EXPECT_THAT(document.warnings(), testing::SizeIs(2));
  const Scene before = document.scene();
  move(document, all_named(document, "Wheel"), {0, 2, 0});
  workspace->save(document);
  EXPECT_FALSE(document.unsaved());
  EXPECT_EQ(differences(before, Scene::load(workspace->game(), document.file())),
            "~ Wheel Transform.position: [1.0, 0.0, 0.0] -> [1.0, 1.0, 0.0]\n");
  EXPECT_THAT(test::read_file(document.file()), HasSubstr(R"("Tide": {"height": 2})"));
  document.undo();
  EXPECT_TRUE(document.unsaved());
  document.redo();
  EXPECT_FALSE(document.unsaved());
}

TEST_F(ModelSaving, ElsewhereRewritesPathsAndAsksBeforeOverwriting) {
  fs::copy(rocket(), dir / "rocket.glb");
  Document& document =
      open("a.json", R"({"entities": [{"components": {"Drawn": {"model": "rocket.glb"}}}]})");
  test::write_file(dir / "deep/b.json", "theirs");
  EXPECT_THROW(workspace->save_as(document, "deep/b"), FileConflict);
  EXPECT_EQ(test::read_file(dir / "deep/b.json"), "theirs");
  workspace->save_as(document, "deep/b", Overwrite::yes);
  EXPECT_EQ(document.title(), "b.json");
  EXPECT_THAT(test::read_file(dir / "deep/b.json"), HasSubstr("../rocket.glb"));

  Document& fresh = workspace->create();
  EXPECT_THAT(refusal([&] { workspace->save(fresh); }), HasSubstr("no file yet"));
  EXPECT_THAT(refusal([&] { workspace->save_as(fresh, "deep/b.json", Overwrite::yes); }),
              HasSubstr("open in a tab"));
  EXPECT_THAT(refusal([&] { workspace->save_as(fresh, "deep/"); }), HasSubstr("no name"));
  EXPECT_THAT(refusal([&] { workspace->save_as(fresh, "rocket.glb/c"); }), HasSubstr("cannot save"));
  EXPECT_TRUE(fresh.file().empty());
}

TEST_F(ModelSaving, NeverOverwritesAChangedFileSilently) {
  Document& document = open("camp.json");
  rename(document, named(document, "Dog"), "Rex");
  document.select(named(document, "Cart"));
  test::write_file(document.file(), camp);
  EXPECT_FALSE(workspace->changed_on_disk(document));
  const std::string theirs = R"({"entities": [{"name": "Cat"}, {"name": "Cart"}]})";
  test::write_file(document.file(), theirs);
  EXPECT_THROW(workspace->save(document), FileConflict);
  EXPECT_THROW(workspace->save_as(document, "camp"), FileConflict);
  EXPECT_EQ(test::read_file(document.file()), theirs);

  workspace->revert(document);
  EXPECT_TRUE(named(document, "Cat") && !document.unsaved() && !workspace->changed_on_disk(document));
  EXPECT_EQ(document.selection(), all_named(document, "Cart"));
  document.undo();
  EXPECT_TRUE(named(document, "Rex") && document.unsaved());
  test::write_file(document.file(), "{}");
  workspace->save(document, Overwrite::yes);
  fs::remove(document.file());
  workspace->save(document);
  EXPECT_THAT(test::read_file(document.file()), HasSubstr("Rex"));
}

TEST_F(ModelSaving, ThatFailsHalfWayLeavesTheFileAndTheWork) {
  if (!test::Child::folder()) {
    EXPECT_TRUE(test::Child{dir.path()}.passes());
    return;
  }
  Document& document = open("camp.json");
  rename(document, named(document, "Dog"), "Rex");
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{200, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string refused = refusal([&] { workspace->save(document); });
  workspace->flush_recovery();
  const std::string unkept = workspace->recovery_error();
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_THAT(refused, HasSubstr("the file is as it was"));
  EXPECT_EQ(test::read_file(document.file()), camp);
  EXPECT_EQ(std::distance(fs::directory_iterator{dir.path()}, {}), 1);
  EXPECT_TRUE(document.unsaved());
  EXPECT_THAT(unkept, HasSubstr("cannot keep a recovery copy of 'camp.json'"));
  workspace->flush_recovery();
  EXPECT_EQ(workspace->recovery_error(), "");
}

TEST_F(ModelRecovery, OffersWhatAKilledEditorLeftUnsaved) {
  const fs::path folder = test::Child::folder().value_or(dir.path());
  const auto options = [&] {
    return WorkspaceOptions{.game = make_game(),
                            .folder = folder,
                            .first = {folder / "Forêt 1.json"},
                            .state_folder = folder / "state",
                            .recovery_period = std::chrono::milliseconds{20}};
  };
  if (test::Child::folder()) {
    Workspace doomed{options()};
    doomed.finish_loading();
    rename(*doomed.active(), named(*doomed.active(), "Dog"), "Rex");
    place(doomed.create(), {LibraryItem::Kind::model, "rocket.glb", rocket()});
    eventually([&] { return doomed.update(); });
    return;
  }
  test::write_file(dir / "Forêt 1.json", camp);
  test::Child child{dir.path()};
  ASSERT_TRUE(eventually([&] {
    std::error_code absent;
    const fs::directory_iterator files{dir / "state/recovery", absent};
    return std::count_if(begin(files), end(files),
                         [](const auto& file) { return file.path().extension() == ".json"; }) == 2;
  }));
  Workspace next{options()};
  EXPECT_THAT(next.recoverable(), IsEmpty()) << "its editor still runs";
  ASSERT_TRUE(child.running());
  child.kill();

  std::vector<Recoverable> offered = next.recoverable();
  ASSERT_EQ(offered.size(), 2U);
  std::ranges::sort(offered, {}, &Recoverable::title);
  Document& forest = next.recover(offered[0]);
  Document& untitled = next.recover(offered[1]);
  EXPECT_THAT(refusal([&] { next.recover(offered[0]); }), HasSubstr("another editor"));
  next.finish_loading();
  EXPECT_EQ(next.documents().size(), 2U);
  EXPECT_TRUE(forest.unsaved() && untitled.unsaved() && untitled.file().empty());
  EXPECT_EQ(to_text(Comparison::with_saved(forest).differences()),
            "~ Dog (Rex) Name.text: \"Dog\" -> \"Rex\"\n");
  EXPECT_EQ(untitled.world().get<Drawn>(named(untitled, "rocket")).model, Assets{}.load(rocket()));
  next.save(forest);
  next.close(untitled);
  next.flush_recovery();
  EXPECT_EQ(std::distance(fs::directory_iterator{dir / "state/recovery"}, {}), 1) << "only its own lock";
}

TEST_F(ModelRecovery, OffersOnlyUnsavedWorkOfTheSameGame) {
  for (const char* name : {"undone.json", "saved.json", "closed.json", "left.json"})
    add_entity(open(name), "New");
  workspace->flush_recovery();
  workspace->documents()[0]->undo();
  workspace->save(*workspace->documents()[1]);
  workspace->close(*workspace->documents()[2]);

  WorkspaceOptions other = options_for(dir / "saved.json");
  other.name = "another game";
  start(other);
  EXPECT_THAT(workspace->recoverable(), IsEmpty());
  start(options_for(dir / "saved.json"));
  ASSERT_THAT(workspace->recoverable(), ElementsAre(testing::Field(&Recoverable::title, "left.json")));
  workspace->discard(workspace->recoverable()[0]);
  EXPECT_THAT(workspace->recoverable(), IsEmpty());
}

TEST_F(ModelRecovery, LosesNeitherTheCopyNorAFileThatChangedMeanwhile) {
  fs::copy(rocket(), dir / "rocket.glb");
  place(open("camp.json"), {LibraryItem::Kind::model, "rocket.glb", dir / "rocket.glb"});
  workspace.reset();
  fs::remove(dir / "rocket.glb");
  start(options_for(dir / "camp.json"));
  Document& broken = workspace->recover(workspace->recoverable().at(0));
  workspace->finish_loading();
  EXPECT_THAT(broken.error(), HasSubstr("rocket.glb"));
  workspace->close(broken);

  fs::copy(rocket(), dir / "rocket.glb");
  test::write_file(dir / "camp.json", "{}");
  start(options_for(dir / "camp.json"));
  Document& mended = workspace->recover(workspace->recoverable().at(0));
  workspace->finish_loading();
  EXPECT_TRUE(named(mended, "rocket"));
  EXPECT_THROW(workspace->save(mended), FileConflict);
}

TEST_F(ModelStart, ASceneFilePlaysUnderPhysicsAndStaysAsItIs) {
  test::write_file(dir / "a.json",
                   R"({"entities": [{"name": "Ball", "components": {"Transform": {}, "Body": {}}}]})");
  Document& document = start(WorkspaceOptions::of(dir / "a.json"));
  const std::uint64_t hash = document.world().hash();
  World world = runnable(document);
  world.step();
  EXPECT_LT(world.get<Transform>(named(document, "Ball")).position.y, 0);
  EXPECT_EQ(document.world().hash(), hash);
  EXPECT_THAT(addable_components(workspace->game()),
              testing::IsSupersetOf({&type_of<Body>(), &type_of<Force>()}));
  EXPECT_THAT(refusal([&] { WorkspaceOptions::of(dir.path()); }), HasSubstr("game.lua"));
}

TEST_F(ModelStart, AModelBecomesANewScene) {
  fs::copy(rocket(), dir / "Fusée 1.GLB");
  Document& document = start(WorkspaceOptions::of(dir / "Fusée 1.GLB"));
  ASSERT_EQ(document.error(), "");
  EXPECT_TRUE(named(document, "Fusée 1") && document.file().empty() && !document.unsaved());
  workspace->save_as(document, "launch");
  EXPECT_THAT(test::read_file(dir / "launch.json"), HasSubstr("\"Fusée 1.GLB"));
  EXPECT_THAT(Comparison::with_saved(document).differences(), IsEmpty());
  EXPECT_EQ(test::read_file(dir / "Fusée 1.GLB"), test::read_file(rocket()));
}

TEST_F(ModelStart, ACppGameShowsItsFirstWorldAndDoesNotMakeItTwice) {
  Game game;
  game.parameters<Weather>();
  game.on_start([](World& world) {
    if (world.resource<Weather>().rain < 0) throw Error{Code::invalid_argument, "rain cannot rise"};
    world.spawn(Name{"Hero"}, Health{});
  });
  Document& document = start({.game = game, .folder = dir.path()});
  EXPECT_TRUE(document.is_untouched_start());
  rename(document, named(document, "Hero"), "Ann");
  workspace->save_as(document, "first");
  Document& again = start({.game = game, .folder = dir.path(), .first = {dir / "first.json"}});
  const World world = runnable(again, {.seed = 7, .parameters = {{"rain", "2"}}});
  EXPECT_EQ(world.size(), 1U);
  EXPECT_TRUE(find_named(world, "Ann"));
  EXPECT_EQ(world.resource<Weather>().rain, 2);
  EXPECT_EQ(world.seed(), 7U);

  Document& fresh = workspace->create();
  add_entity(fresh, "Tree");
  EXPECT_EQ(runnable(fresh).size(), 2U);
  EXPECT_THAT(refusal([&] { runnable(fresh, {.parameters = {{"rain", "-1"}}}); }), HasSubstr("cannot rise"));
}

TEST_F(ModelStart, ASceneCannotGrowPastWhatAFileHolds) {
  Document& document = open("camp.json");
  const auto flood = [](Draft& draft) {
    while (draft.world.size() <= max_scene_entities) draft.world.spawn(Health{});
  };
  EXPECT_THAT(refusal([&] { document.edit("Flood", flood); }), HasSubstr("could not be saved"));
  EXPECT_FALSE(document.unsaved());
}

TEST_F(ModelStart, AGameThatCannotStartFailsInItsOwnTab) {
  Game game;
  game.on_start([](World&) { throw std::runtime_error{"no luck"}; });
  EXPECT_THAT(start({.game = game, .folder = dir.path()}).error(), HasSubstr("no luck"));
  EXPECT_EQ(open("crates.json", crates(3)).world().size(), 3U);
}

TEST_F(ModelStart, TheArenaCanBeEditedSavedAndPlayed) {
  Document& document = start(WorkspaceOptions::of(fs::path{ORRERY_SOURCE_DIR} / "examples/arena"));
  ASSERT_EQ(document.error(), "");
  EXPECT_EQ(document.world().size(), World{workspace->game()}.size());
  for (const LibraryItem& item : workspace->library()) place(document, item, {0, 30, 0});
  workspace->save_as(document, dir / "arena");
  EXPECT_EQ(to_text(Comparison::with_saved(document).differences()), "");
  while (document.can_undo()) document.undo();
  World world = runnable(document);
  EXPECT_EQ(world.size(), document.world().size());
  for (int tick = 0; tick < 10; ++tick) world.step();
}

class ModelLua : public Studio {
 protected:
  static constexpr const char* rules = R"(component "Life" { hp = u16(10), mana = u16(1) }
resource "Sky" { stars = u16(1) }
prefab "Orc" { Life = { hp = 30 } }
)";

  Document& start_with(const std::string& lua) {
    test::write_file(dir / "game.lua", lua);
    return start(WorkspaceOptions::of(dir.path()));
  }

  Document& open_orcs() {
    start_with(rules);
    return open("orcs.json",
                R"({"entities": [{"name": "Ann", "components": {"Life": {"mana": 5}, "Mood": {"joy": 3}}},
                                              {"name": "Bo", "prefab": "Orc"}]})");
  }

  /// Waits until the workspace has taken it, or has said why not.
  void change_to(const std::string& lua) {
    test::write_file(dir / "game.lua", lua);
    ASSERT_TRUE(eventually([&] { return workspace->update(); }));
  }

  std::string json_of(const Document& document, std::string_view entity, std::string_view component) const {
    const Type& type = workspace->game().type(component);
    return to_json(type, document.world().get(named(document, entity), type));
  }
};

TEST_F(ModelLua, OpensItsSceneFilesAndPlaysThemAsEdited) {
  test::write_file(dir / "a.json", R"({"resources": {"Sky": {"stars": 5}}, "entities": [{"name": "A"}]})");
  test::write_file(dir / "b.json", R"({"entities": [{"name": "B"}]})");
  Document& first = start_with(rules + std::string{R"(scene "a.json" scene "b.json"
    on_start(function(world) world:spawn("Orc", { Name = "Late" }) world.Sky.stars = world.Sky.stars + 1 end))"});
  ASSERT_EQ(workspace->documents().size(), 2U);
  const Entity edited = named(first, "A");
  rename(first, edited, "Edited");
  const Type& sky = workspace->game().type("Sky");
  const World world = runnable(first);
  EXPECT_EQ(world.size(), 3U);
  EXPECT_EQ(find_named(world, "Edited"), edited);
  EXPECT_TRUE(find_named(world, "B") && find_named(world, "Late"));
  EXPECT_EQ(to_json(sky, world.resource(sky)), R"({"stars":6})");

  Document& other = workspace->create();
  add_entity(other, "Mine");
  const World instead = runnable(other);
  EXPECT_EQ(instead.size(), 2U);
  EXPECT_TRUE(find_named(instead, "Mine") && find_named(instead, "Late"));

  const std::uint64_t hash = first.world().hash();
  workspace->save(first);
  ASSERT_TRUE(eventually([&] { return workspace->update(); }));
  EXPECT_EQ(workspace->game_version(), 1U);
  EXPECT_EQ(first.world().hash(), hash);
  EXPECT_FALSE(first.unsaved());
  EXPECT_TRUE(find_named(runnable(*workspace->documents()[1]), "Edited"));
  first.undo();
  EXPECT_EQ(named(first, "A"), edited);
}

TEST_F(ModelLua, ASavedStartTakesThePlaceOfTheHooksThatMadeIt) {
  const std::string game = rules + std::string{R"(parameters { orcs = u16(2) }
    on_start(function(world) for _ = 1, world.parameters.orcs do world:spawn("Orc") end end)
  )"};
  Document& first = start_with(game);
  add_entity(first, "Tree");
  workspace->save_as(first, "first");
  Game plain;
  EXPECT_THAT(Scene::load(plain, dir / "first.json").warnings(),
              Not(testing::Contains(HasSubstr("AlreadyStarted"))));

  Document& again = start_with(game + R"(scene "first.json")");
  const Game fresh = WorkspaceOptions::of(dir.path()).game;
  EXPECT_THAT(scripts_of(fresh).at(0).warnings, IsEmpty());
  const World world{fresh, {.parameters = {{"orcs", "7"}}}};
  EXPECT_EQ(world.size(), 3U);
  EXPECT_EQ(to_json(fresh.type("Parameters"), world.resource(fresh.type("Parameters"))), R"({"orcs":7})");
  EXPECT_EQ(runnable(again).size(), 3U);
}

TEST_F(ModelLua, TheArenaGoesOnFromItsSavedStartAsFromItsHooks) {
  fs::copy(fs::path{ORRERY_SOURCE_DIR} / "examples/arena", dir.path());
  const std::string arena = test::read_file(dir / "game.lua");
  Document& first = start_with(arena);
  workspace->save_as(first, "first");
  test::write_file(dir / "game.lua", arena + R"(scene "first.json")");
  const auto first_world = [](const Game& game) {
    World world{game};
    if (detail::is_already_started(world)) world.remove_resource(type_of<AlreadyStarted>());
    return Scene::of(world);
  };
  const Game saved = WorkspaceOptions::of(dir.path()).game;
  World played{saved};
  for (int tick = 0; tick < 5; ++tick) played.step();
  EXPECT_EQ(played.size(), first.world().size());
  EXPECT_EQ(differences(first_world(workspace->game()), first_world(saved)), "");
}

TEST_F(ModelLua, AStartWithNoEntitiesLeavesTheHooksToRun) {
  Document& first = start_with(rules);
  add_entity(first, "Tree");
  workspace->save_as(first, "first");
  start_with(rules + std::string{R"(scene "first.json" on_start(function(world) world:spawn("Orc") end))"});
  EXPECT_EQ(World{workspace->game()}.size(), 2U);
}

TEST_F(ModelLua, ShowsAMistakeByFileAndLineAndGoesOn) {
  Document& document = open_orcs();
  change_to(rules + std::string{"\nprefab \"Elf\" { Life = { hpp = 1 } }"});
  ASSERT_EQ(workspace->mistakes().size(), 1U);
  EXPECT_THAT(to_string(workspace->mistakes()[0]), HasSubstr("game.lua:5: "));
  EXPECT_THAT(workspace->mistakes()[0].message, HasSubstr("did you mean 'hp'"));
  EXPECT_EQ(workspace->game_version(), 0U);
  rename(document, named(document, "Bo"), "Bob");

  change_to(rules + std::string{"on_start(function(world) world:spawn(\"Orc\") end)"});
  EXPECT_THAT(workspace->mistakes(), IsEmpty());
  EXPECT_EQ(workspace->game_version(), 1U);
  EXPECT_TRUE(named(document, "Bob") && document.unsaved());
  EXPECT_EQ(workspace->documents()[0]->world().size(), 1U) << "the start is made again";
}

TEST_F(ModelLua, ReloadsDefaultsPrefabsAndTypesIntoDocumentsAndTheirHistory) {
  Document& document = open_orcs();
  erase(document, std::vector{add_entity(document, "Gap")});
  set_field_json(document, all_named(document, "Ann"), workspace->game().type("Life"), "mana", "6");
  document.select(named(document, "Bo"));
  change_to(R"(component "Life" { hp = u16(20), mana = u16(1), luck = u8(2) } component "Mood" { joy = u8(0) }
               prefab "Orc" { Life = { hp = 40 } })");
  EXPECT_EQ(json_of(document, "Ann", "Life"), R"({"hp":20,"mana":6,"luck":2})");
  EXPECT_EQ(json_of(document, "Bo", "Life"), R"({"hp":40,"mana":1,"luck":2})");
  EXPECT_EQ(json_of(document, "Ann", "Mood"), R"({"joy":3})");
  EXPECT_EQ(document.selection(), all_named(document, "Bo"));
  while (document.can_undo()) document.undo();
  EXPECT_EQ(json_of(document, "Ann", "Life"), R"({"hp":20,"mana":5,"luck":2})");
  EXPECT_FALSE(document.unsaved());

  change_to(R"(component "Mood" { joy = u8(0) })");
  EXPECT_TRUE(document.unsaved()) << "its file names a prefab that is gone";
  EXPECT_THAT(document.scene().to_json(), HasSubstr(R"("Life": {"mana": 5})"));
  EXPECT_THAT(document.scene().to_json(), HasSubstr(R"("Life": {"hp": 40})"));
  EXPECT_EQ(lost_in_a_file(document), "");
}

TEST_F(ModelLua, LetsADragGoOnThroughAReload) {
  Document& document = open_orcs();
  const std::vector<Entity> dragged{add_entity(document, "Rock")};
  document.begin_gesture();
  move(document, dragged, {1, 0, 0});
  change_to(rules + std::string{"-- A comment"});
  move(document, dragged, {2, 0, 0});
  document.end_gesture();
  EXPECT_THAT(position_of(document, dragged[0]), near(2, 0, 0));
  document.undo();
  EXPECT_THAT(position_of(document, dragged[0]), near(0, 0, 0));
}

TEST_F(ModelLua, CarriesARenamedFieldOver) {
  Document& document = open_orcs();
  change_to(
      R"(component "Life" { hp = u16(10), magic = u16(1, { was = "mana" }) } prefab "Orc" { Life = { hp = 30 } })");
  ASSERT_THAT(workspace->mistakes(), IsEmpty());
  EXPECT_EQ(json_of(document, "Ann", "Life"), R"({"hp":10,"magic":5})");
  EXPECT_TRUE(document.unsaved());
}

TEST_F(ModelLua, WaitsWithAChangeThatWouldLoseAValue) {
  Document& document = open_orcs();
  change_to(R"(component "Life" { hp = u16(10) } prefab "Orc" { Life = { hp = 30 } })");
  ASSERT_EQ(workspace->mistakes().size(), 1U);
  EXPECT_THAT(workspace->mistakes()[0].message, testing::AllOf(HasSubstr("orcs.json"), HasSubstr("mana")));
  EXPECT_EQ(json_of(document, "Ann", "Life"), R"({"hp":10,"mana":5})");

  set_field_json(document, all_named(document, "Ann"), workspace->game().type("Life"), "mana", "1");
  ASSERT_TRUE(eventually([&] { return workspace->update(); }));
  EXPECT_THAT(workspace->mistakes(), IsEmpty());
  document.undo();
  EXPECT_EQ(json_of(document, "Ann", "Life"), R"({"hp":10})");
}

}  // namespace
}  // namespace orrery::editor::studio
