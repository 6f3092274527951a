/// Commands, undo, the outline, the clipboard, the library and comparing, with no window.

#include <random>
#include <regex>

#include "editor/studio.hpp"

namespace orrery::editor::studio {
namespace {

using ModelCommands = Studio;
using ModelUndo = Studio;
using ModelOutline = Studio;
using ModelClipboard = Studio;
using ModelLibrary = Studio;
using ModelComparison = Studio;
using Side = Comparison::Side;
using Item = LibraryItem::Kind;

const std::vector<Entity> the_resource{Entity{}};

/// "Cart", " Wheel", …
std::vector<std::string> rows_of(Document& document) {
  std::vector<std::string> rows;
  const Outline& outline = document.outline();
  rows.reserve(outline.size());
  for (std::size_t at = 0; at < outline.size(); ++at)
    rows.push_back(std::string(outline.row(at).depth, ' ') +
                   label_of(document.world(), outline.row(at).entity));
  return rows;
}

TEST(Model, IncludesNoHeaderOfTheUserInterface) {
  const fs::path root{ORRERY_SOURCE_DIR};
  const std::regex include{R"(#\s*include\s*[<"]([^>"]+))"};
  const std::regex forbidden{"imgui|glfw|gpu\\.h|render/|editor/(?!model/)", std::regex::icase};
  std::vector<fs::path> files{fs::directory_iterator{root / "src/editor/model"}, fs::directory_iterator{}};
  const std::size_t own = files.size();
  for (std::size_t at = 0; at < files.size(); ++at) {
    const std::string text = test::read_file(files[at]);
    for (std::sregex_iterator found{text.begin(), text.end(), include}, end; found != end; ++found) {
      const std::string header = (*found)[1];
      EXPECT_FALSE(std::regex_search(header, forbidden)) << files[at] << " includes " << header;
      for (const fs::path& folder : {root / "src", root / "include", files[at].parent_path()}) {
        const fs::path next = (folder / header).lexically_normal();
        if (fs::is_regular_file(next) && std::ranges::count(files, next) == 0) files.push_back(next);
      }
    }
  }
  EXPECT_GT(own, 20U);
  EXPECT_GT(files.size(), own);
}

TEST_F(ModelCommands, SetOneFieldOfSeveralEntitiesInOneStep) {
  Document& document = open("camp.json");
  const auto both = all_named(document, "Cart", "Dog");
  set_field(document, both, type_of<Health>(), "armour", Value::of(2.5F));
  EXPECT_EQ(document.world().get<Health>(both[0]).armour, 2.5F);
  EXPECT_EQ(document.world().get<Health>(both[1]).armour, 2.5F);
  EXPECT_EQ(document.world().get<Health>(both[1]).points, 5);
  EXPECT_EQ(document.undo_label(), "Set Health.armour");
  set_field(document, both, type_of<Health>(), "armour", Value::of(2.5F));
  EXPECT_EQ(document.history().size(), 1U);

  const auto dog = all_named(document, "Dog");
  set_field_json(document, dog, type_of<Pack>(), "pets.1.points", "7");
  set_field_json(document, dog, type_of<Pack>(), "motto", R"("Woof")");
  set_field_json(document, dog, type_of<Pack>(), "motto.0", R"("Grr")");
  set_field_json(document, dog, type_of<Transform>(), "rotation", R"({"degrees": [0, 180, 0]})");
  set_field_json(document, the_resource, type_of<Weather>(), "rain", "1");
  EXPECT_EQ(document.world().get<Pack>(dog[0]).pets[1].points, 7);
  EXPECT_EQ(document.world().get<Pack>(dog[0]).motto, "Grr");
  EXPECT_NEAR(document.world().get<Transform>(dog[0]).rotation.y, 1, 1e-6);
  EXPECT_EQ(document.world().resource<Weather>().rain, 1);
}

TEST_F(ModelCommands, RefuseWhatAFileCouldNotHoldAndChangeNothing) {
  Document& document = open("camp.json");
  const auto dog = all_named(document, "Dog");
  const auto cart = all_named(document, "Cart");
  const auto setting = [&](Entities entities, const Type& type, const char* path, const char* json) {
    return refusal([&] { set_field_json(document, entities, type, path, json); });
  };
  const std::uint64_t hash = document.world().hash();
  EXPECT_THAT(setting(dog, type_of<Health>(), "points", "101"), HasSubstr("from 0 to 100"));
  EXPECT_THAT(setting(dog, type_of<Health>(), "pionts", "1"), HasSubstr("did you mean 'points'"));
  EXPECT_THAT(setting(dog, type_of<Health>(), "points", "true"), HasSubstr("Health.points"));
  EXPECT_THAT(setting(dog, type_of<Pack>(), "pets.2", "{}"), HasSubstr("no part '2'"));
  EXPECT_THAT(setting(dog, type_of<Transform>(), "position.w", "1"), HasSubstr("no part 'w'"));
  EXPECT_THAT(setting(dog, type_of<Transform>(), "position.x", R"("nan")"), HasSubstr("finite"));
  EXPECT_THAT(setting(dog, type_of<Follows>(), "target", R"("99v1")"), HasSubstr("no entity 99v1"));
  EXPECT_THAT(setting(cart, type_of<Children>(), "entities", "[]"), HasSubstr("cannot be edited"));
  EXPECT_THAT(setting(all_named(document, "Dog", "Wheel"), type_of<Health>(), "points", "1"),
              HasSubstr("Health"));
  EXPECT_THAT(setting(all_named(document, "Flag"), type_of<Drawn>(), "model", R"("gone.glb")"),
              HasSubstr("gone.glb"));
  EXPECT_THAT(setting(all_named(document, "Flag"), type_of<Drawn>(), "material", R"("box")"),
              HasSubstr("material"));
  EXPECT_THROW(set_field(document, dog, type_of<Health>(), "points", Value::of(1.0F)), Error);
  EXPECT_THAT(refusal([&] { rename(document, dog[0], "caf\xE9"); }), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal([&] { reparent(document, cart, named(document, "Wheel")); }),
              HasSubstr("own ancestor"));
  EXPECT_EQ(document.world().hash(), hash);
  EXPECT_FALSE(document.can_undo() || document.unsaved());
}

TEST_F(ModelCommands, MendAFileThatIsOutOfRangeAFieldAtATime) {
  Document& document = open(
      "a.json", R"({"entities": [{"name": "A", "components": {"Health": {"points": 500, "armour": -1}}}]})");
  set_field_json(document, all_named(document, "A"), type_of<Health>(), "points", "50");
  EXPECT_EQ(document.world().get<Health>(named(document, "A")).points, 50);
}

TEST_F(ModelCommands, AddAndRemoveComponentsAndResources) {
  Document& document = open("camp.json");
  const auto both = all_named(document, "Dog", "Wheel");
  add_component(document, both, type_of<Health>());
  EXPECT_EQ(document.world().get<Health>(both[0]).points, 5);
  EXPECT_EQ(document.world().get<Health>(both[1]).points, 10);
  remove_component(document, both, type_of<Follows>());
  EXPECT_FALSE(document.world().has<Follows>(both[0]));
  remove_unknown_component(document, both, "Squeak");
  EXPECT_FALSE(document.world().has<UnknownComponents>(both[1]));
  add_component(document, the_resource, type_of<Light>());
  remove_component(document, the_resource, type_of<Weather>());
  EXPECT_THAT(resources_of(document.world()), ElementsAre(&type_of<Light>()));

  std::string offered;
  for (const Type* type : addable_components(workspace->game())) offered += type->name + " ";
  EXPECT_EQ(offered, "Camera Drawn Follows GpuOwned Health Light Name Pack Transform ");
  EXPECT_THAT(addable_resources(workspace->game()),
              ElementsAre(&type_of<Camera>(), &type_of<Light>(), &type_of<Weather>()));
}

TEST_F(ModelCommands, ReparentDuplicateAndDeleteWholeFamilies) {
  Document& document = open("camp.json");
  const Entity dog = named(document, "Dog");
  const Entity cart = named(document, "Cart");
  reparent(document, {&dog, 1}, cart);
  EXPECT_EQ(parent_of(document.world(), dog), cart);
  EXPECT_THAT(position_of(document, dog), near(0, 0, 4));

  const std::vector<Entity> copies = duplicate(document, all_named(document, "Wheel", "Cart"));
  ASSERT_EQ(copies.size(), 1U);
  EXPECT_EQ(document.selection(), copies);
  rename(document, copies[0], "Wagon");
  EXPECT_EQ(document.world().get<Follows>(named(document, "Wagon/Horse")).target,
            named(document, "Wagon/Wheel"));
  EXPECT_EQ(document.world().get<Follows>(named(document, "Wagon/Dog")).target, copies[0]);
  EXPECT_TRUE(document.world().has<UnknownComponents>(named(document, "Wagon/Wheel")));
  const Entity spare = duplicate(document, all_named(document, "Cart/Horse"))[0];
  EXPECT_EQ(parent_of(document.world(), spare), cart);
  EXPECT_EQ(document.world().get<Follows>(spare).target, named(document, "Cart/Wheel"));

  erase(document, {&cart, 1});
  EXPECT_FALSE(document.world().alive(dog) || document.world().alive(spare));
  EXPECT_THAT(document.selection(), IsEmpty());
  EXPECT_EQ(lost_in_a_file(document), "");
}

TEST_F(ModelCommands, MoveRotateAndScaleInTheWorldsSpaceWithSnapping) {
  Document& document = open("camp.json");
  const auto wheel = all_named(document, "Wheel");
  move(document, wheel, {0.9F, 2.1F, 0}, 0.5F);
  EXPECT_THAT(position_of(document, wheel[0]), near(13, 2, 0));
  EXPECT_THAT(document.world().get<WorldTransform>(wheel[0]).matrix[3], near(13, 2, 0));
  document.undo();

  const auto all = all_named(document, "Cart", "Wheel", "Dog");
  EXPECT_THAT(*pivot_of(document.world(), all), near(5, 0, 2));
  rotate(document, all, {0, 1, 0}, 176, 15);
  EXPECT_THAT(position_of(document, all[0]), near(0, 0, 4));
  EXPECT_THAT(position_of(document, all[1]), near(-2, 0, 4));
  document.undo();

  scale(document, all, {2.1F, 1, 0}, 0.5F);
  EXPECT_THAT(position_of(document, all[0]), near(15, 0, 1));
  EXPECT_THAT(document.world().get<Transform>(all[0]).scale, near(4, 2, 1));
  EXPECT_THAT(document.world().get<Transform>(all[1]).scale, near(1, 1, 1));

  set_field_json(document, all_named(document, "Cart"), type_of<Transform>(), "scale", "[-1, 1, 1]");
  rotate(document, wheel, {0, 1, 0}, 90);
  EXPECT_THAT(world_matrix(document.world(), wheel[0])[2], near(1, 0, 0));
}

TEST_F(ModelUndo, TakesADragAsOneStepAndBringsBackTheSelection) {
  Document& document = open("camp.json");
  const auto dog = all_named(document, "Dog");
  document.select(dog);
  document.begin_gesture();
  for (int frame = 1; frame <= 30; ++frame) move(document, dog, {frame, 0, 0});
  EXPECT_THAT(position_of(document, dog[0]), near(30, 0, 4));
  document.end_gesture();
  EXPECT_EQ(document.history().size(), 1U);

  document.begin_gesture();
  move(document, dog, {1, 0, 0});
  move(document, dog, {0, 0, 0});
  document.end_gesture();
  document.begin_gesture();
  const std::vector<Entity> copies = duplicate(document, dog);
  move(document, copies, {0, 1, 0});
  move(document, copies, {0, 2, 0});
  EXPECT_THAT(position_of(document, copies[0]), near(30, 2, 4));
  document.cancel_gesture();
  EXPECT_EQ(document.history().size(), 1U);
  EXPECT_FALSE(document.world().alive(copies[0]));

  erase(document, dog);
  document.undo();
  EXPECT_TRUE(document.is_selected(dog[0]));
  document.undo();
  EXPECT_THAT(position_of(document, dog[0]), near(0, 0, 4));
  EXPECT_FALSE(document.unsaved());
  EXPECT_EQ(document.redo_label(), "Move");
  rename(document, dog[0], "Rex");
  EXPECT_FALSE(document.can_redo());
}

TEST_F(ModelUndo, ForgetsTheOldestStepsAtEitherLimit) {
  for (const HistoryLimits limits : {HistoryLimits{.steps = 3}, HistoryLimits{.bytes = 2000}}) {
    Document document{1, make_game(), "a", dir.path(), limits};
    const Entity entity = add_entity(document, "A");
    for (int step = 0; step < 50; ++step) move(document, {&entity, 1}, {1, 0, 0});
    EXPECT_LE(document.history().bytes(), limits.bytes);
    const std::size_t kept = document.history().size();
    EXPECT_TRUE(kept > 1 && kept < 50 && kept <= limits.steps) << kept;
    while (document.can_undo()) document.undo();
    EXPECT_THAT(position_of(document, entity), near(50.0F - kept, 0, 0));
  }
}

/// Makes edits of every kind. Some are refused.
class Monkey {
 public:
  static constexpr std::size_t kinds = 19;

  Monkey(Workspace& workspace, Document& document, std::uint32_t seed)
      : workspace_(workspace), document_(document), random_(seed) {}

  /// Returns which.
  std::size_t edit() {
    const std::vector<Entity> some = pick(1 + below(3));
    const Entity other = some.empty() || below(4) == 0 ? Entity{} : pick(1)[0];
    const auto amount = static_cast<float>(1 + below(20)) / 8;
    const std::vector<const Type*> types = addable_components(workspace_.game());
    const std::vector<LibraryItem>& items = workspace_.library();
    const std::function<void()> edits[kinds] = {
        [&] { add_entity(document_, "New " + std::to_string(below(9)), other); },
        [&] { rename(document_, other, below(4) == 0 ? "" : "Né " + std::to_string(below(99))); },
        [&] { reparent(document_, some, other); },
        [&] { duplicate(document_, some); },
        [&] { erase(document_, some); },
        [&] { set_field(document_, some, type_of<Transform>(), "position.y", Value::of(amount)); },
        [&] { set_field(document_, with<Follows>(), type_of<Follows>(), "target", Value::of(other)); },
        [&] { set_field(document_, the_resource, type_of<Weather>(), "rain", Value::of(amount)); },
        [&] { add_component(document_, some, *types[below(types.size())]); },
        [&] { remove_component(document_, some, *types[below(types.size())]); },
        [&] { remove_unknown_component(document_, with<UnknownComponents>(), "Squeak"); },
        [&] { drag(some); },
        [&] { rotate(document_, some, {1, amount, 0}, 40 * amount); },
        [&] { scale(document_, some, glm::vec3{amount}); },
        [&] { place(document_, items[below(items.size())], {amount, 0, 0}, other); },
        [&] { place(document_, {Item::prefab, "Tent"}, {amount, 0, 0}, other); },
        [&] { clipboard_ = cut_text(document_, some); },
        [&] { paste_text(document_, below(2) == 0 ? clipboard_ : copy_text(document_, some), other); },
        [&] { take_from_the_file(); },
    };
    const std::size_t kind = document_.world().size() > 80 ? 4 : below(kinds);
    refusal(edits[kind]);
    return kind;
  }

  std::vector<Entity> pick(std::size_t count) {
    const std::vector<Entity> all = all_entities(document_.world());
    std::vector<Entity> picked;
    while (!all.empty() && picked.size() < count) picked.push_back(all[below(all.size())]);
    return picked;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  template <class T>
  std::vector<Entity> with() const {
    return document_.world().entities(workspace_.game().query<With<T>>());
  }

  void drag(Entities entities) {
    document_.begin_gesture();
    for (int frame = 1; frame < 4; ++frame) refusal([&] { move(document_, entities, {frame, 0, 1}); });
    below(4) == 0 ? document_.cancel_gesture() : document_.end_gesture();
  }

  void take_from_the_file() {
    const Comparison comparison = Comparison::with_saved(document_);
    std::vector<Difference> taken = comparison.differences();
    std::erase_if(taken, [&](const Difference&) { return below(3) > 0; });
    comparison.take(taken, Side::left, document_);
  }

  Workspace& workspace_;
  Document& document_;
  std::mt19937 random_;
  std::string clipboard_ = "{}";
};

void list_rows(const Document& document, Entity entity, std::uint32_t depth, const std::set<Entity>& expanded,
               std::vector<Outline::Row>& rows) {
  const auto* children = document.world().try_get<Children>(entity);
  rows.push_back({entity, depth, children != nullptr, children && expanded.contains(entity)});
  if (!rows.back().expanded) return;
  for (const Entity child : children->entities) list_rows(document, child, depth + 1, expanded, rows);
}

/// Against a plain walk of the world.
void expect_true_outline(Document& document, const std::set<Entity>& expanded) {
  const Outline& outline = document.outline();
  std::vector<Outline::Row> rows;
  for (const Entity entity : all_entities(document.world())) {
    if (outline.search().empty()) {
      if (!document.world().has<Parent>(entity)) list_rows(document, entity, 0, expanded, rows);
    } else if (label_of(document.world(), entity).find(outline.search()) != std::string::npos) {
      rows.push_back({entity});
    }
  }
  ASSERT_EQ(outline.size(), rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    ASSERT_EQ(outline.row(at), rows[at]);
    ASSERT_EQ(outline.index_of(rows[at].entity), at);
  }
}

TEST_F(ModelUndo, OfRandomEditsGivesEveryHashBackAndRedoTheLast) {
  test::write_file(dir / "parts/camp.json", camp);
  fs::copy(rocket(), dir / "rocket.glb");
  std::set<std::size_t> kinds;
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    workspace.reset();
    Document& document = open("camp.json");
    Monkey monkey{*workspace, document, seed};
    std::vector<std::uint64_t> hashes{document.world().hash()};
    std::set<Entity> expanded;
    for (int turn = 0; turn < 150; ++turn) {
      const std::size_t kind = monkey.edit();
      SCOPED_TRACE(testing::Message{} << "seed " << seed << ", turn " << turn << ", kind " << kind);
      if (document.history().size() == hashes.size()) {
        hashes.push_back(document.world().hash());
        kinds.insert(kind);
      }
      ASSERT_EQ(document.world().hash(), hashes.back());
      ASSERT_EQ(lost_in_a_file(document), "");
      for (const Entity entity : monkey.pick(2)) {
        expanded.insert(entity);
        document.outline().expand(entity, true);
      }
      document.outline().search(turn % 50 < 40 ? "" : "1");
      ASSERT_NO_FATAL_FAILURE(expect_true_outline(document, expanded));
    }
    document.outline().search("");
    for (std::size_t at = hashes.size() - 1; at > 0; --at) {
      document.undo();
      ASSERT_EQ(document.world().hash(), hashes[at - 1]);
      ASSERT_NO_FATAL_FAILURE(expect_true_outline(document, expanded));
    }
    EXPECT_FALSE(document.can_undo() || document.unsaved());
    EXPECT_THAT(Comparison::with_saved(document).differences(), IsEmpty());
    while (document.can_redo()) document.redo();
    EXPECT_EQ(document.world().hash(), hashes.back());

    const Comparison all = Comparison::with_saved(document);
    all.take(all.differences(), Side::left, document);
    EXPECT_EQ(to_text(Comparison::with_saved(document).differences()), "") << "seed " << seed;
  }
  EXPECT_EQ(kinds.size(), Monkey::kinds);
}

TEST_F(ModelOutline, ShowsWhatIsExpandedAndSelectsByRows) {
  Document& document = open("camp.json");
  EXPECT_THAT(rows_of(document), ElementsAre("Cart", "Dog", "Chief", "Home"));
  EXPECT_FALSE(document.outline().index_of(named(document, "Flag")));
  document.outline().reveal(named(document, "Flag"));
  document.outline().expand(named(document, "Cart"), true);
  EXPECT_THAT(rows_of(document),
              ElementsAre("Cart", " Wheel", " Horse", "Dog", "Chief", "Home", " Mast", "  Flag"));
  EXPECT_THROW(document.outline().row(8), Error);

  document.select(named(document, "Dog"));
  document.select(named(document, "Wheel"), Pick::range);
  EXPECT_EQ(document.selection(), all_named(document, "Dog", "Horse", "Wheel"));
  document.select(named(document, "Home"), Pick::range);
  document.select(named(document, "Chief"), Pick::toggle);
  EXPECT_EQ(document.selection(), all_named(document, "Dog", "Home"));
  document.select(Entity{});
  EXPECT_THAT(document.selection(), IsEmpty());
}

TEST_F(ModelOutline, SearchesAHundredThousandInEitherCaseAndFollowsEdits) {
  Document document{1, make_game(), "a", dir.path()};
  document.edit("Fill", [](Draft& draft) {
    for (int at = 0; at < 100'000; ++at) draft.world.spawn(Name{"Épée " + std::to_string(at)});
  });
  EXPECT_EQ(document.outline().size(), 100'000U);
  document.outline().search("éPÉE 9999");
  EXPECT_EQ(document.outline().size(), 11U);
  document.outline().search("éPÉE 99999");
  rename(document, named(document, "Épée 5"), "An épée 99999");
  EXPECT_THAT(rows_of(document), ElementsAre("An épée 99999", "Épée 99999"));
  document.select_all();
  erase(document, document.selection());
  EXPECT_THAT(rows_of(document), IsEmpty());
  document.outline().search("");
  document.select_all();
  EXPECT_EQ(document.selection().size(), 99'998U);
}

TEST_F(ModelClipboard, KeepsChildrenReferencesPosesAndUnknownComponents) {
  Document& from = open("camp.json");
  Document& to = workspace->create();
  const Entity shelf = add_entity(to, "Shelf");
  move(to, {&shelf, 1}, {0, 5, 0});
  const std::vector<Entity> roots = paste_text(to, copy_text(from, all_named(from, "Dog", "Cart")), shelf);
  EXPECT_EQ(roots, all_named(to, "Shelf/Cart", "Shelf/Dog"));
  EXPECT_EQ(to.selection(), roots);
  EXPECT_EQ(to.world().get<Follows>(roots[1]).target, roots[0]);
  EXPECT_EQ(to.world().get<Follows>(named(to, "Cart/Horse")).target, named(to, "Cart/Wheel"));
  EXPECT_THAT(position_of(to, named(to, "Wheel")), near(12, 0, 0));
  EXPECT_THAT(to.scene().to_json(), HasSubstr(R"("Squeak": {"pitch": [1, 2]})"));
  EXPECT_THAT(to.scene().to_json(), Not(HasSubstr("Tent")));

  const Entity horse = paste_text(to, cut_text(from, all_named(from, "Horse")))[0];
  EXPECT_FALSE(named(from, "Horse"));
  EXPECT_EQ(from.undo_label(), "Cut");
  EXPECT_THAT(position_of(to, horse), near(10, 0, 0));
  EXPECT_FALSE(to.world().get<Follows>(horse).target);
  EXPECT_THAT(refusal([&] { paste_text(to, "shopping list"); }),
              HasSubstr("the clipboard holds no entities"));
}

TEST_F(ModelClipboard, LeavesTheIdsOfWhatWasThere) {
  Document& document = open("camp.json");
  const Entity fresh = add_entity(document, "Fresh");
  const Scene before = document.scene();
  paste_text(document,
             copy_text(document, std::vector{fresh, named(document, "Home"), named(document, "Chief")}));
  for (const Difference& difference : compare(before, document.scene()))
    EXPECT_FALSE(difference.before || !difference.component.empty() || !difference.prefab.empty())
        << difference.entity;
  EXPECT_EQ(document.world().get<PrefabInstance>(document.selection()[1]).prefab, "Tent");
}

TEST_F(ModelClipboard, CarriesAssetsAndPrefabsToAnotherEditorOfAnotherGameAndFolder) {
  fs::create_directories(dir / "modèles 1");
  fs::copy(rocket(), dir / "modèles 1/Fusée.GLB");
  test::write_file(dir / "levels/lamp.json",
                   R"({"entities": [{"name": "Lamp", "children": [{"name": "Bulb"}]}]})");
  Document& from = open("levels/one.json", R"({"entities": [
    {"name": "Rocket", "components": {"Drawn": {"model": "../modèles 1/Fusée.GLB"}}},
    {"name": "Light", "prefab": "lamp.json"}, {"name": "Chief", "prefab": "Goblin"}]})");
  from.select_all();
  const std::string text = copy_text(from, from.selection());

  test::write_file(dir / "far/away/two.json", R"({"prefabs": {"Goblin": {"name": "Ours"}}})");
  Document& to = start(WorkspaceOptions::of(dir / "far/away/two.json"));
  paste_text(to, text);
  workspace->save(to);
  const std::string saved = test::read_file(to.file());
  EXPECT_THAT(saved, HasSubstr(R"("../../modèles 1/Fusée.GLB")"));
  EXPECT_THAT(saved, HasSubstr(R"("prefab": "../../levels/lamp.json")"));
  EXPECT_THAT(saved, HasSubstr(R"("prefab": "Goblin 2")"));
  EXPECT_THAT(saved, HasSubstr(R"("Health": {"points": 30})"));
  EXPECT_TRUE(named(to, "Light/Bulb") && named(to, "Chief/Shield"));
  EXPECT_THAT(Comparison::with_saved(to).differences(), IsEmpty());

  Document& lamp = workspace->open(dir / "levels/lamp.json");
  workspace->finish_loading();
  paste_text(lamp, text);
  workspace->save(lamp);
  EXPECT_THAT(test::read_file(lamp.file()), Not(HasSubstr("lamp.json")));
}

TEST_F(ModelLibrary, ListsAndPlacesShapesPrefabsScenesAndModels) {
  test::write_file(dir / "package.json", R"({"name": "x"})");
  test::write_file(dir / "build/old.json", camp);
  test::write_file(dir / ".git/old.json", camp);
  test::write_file(dir / "parts/Lamp.SCENE", R"({"entities": [{"children": [{"name": "Bulb"}]}]})");
  fs::copy(rocket(), dir / "Rocket.GLB");
  Document& document = open("camp.json");
  const std::vector<LibraryItem> items = workspace->library();
  std::string names;
  for (const LibraryItem& item : items) names += item.name + " ";
  ASSERT_EQ(names, "box sphere cylinder plane quad Goblin camp.json parts/Lamp.SCENE Rocket.GLB ");
  EXPECT_THAT(own_prefabs(document),
              ElementsAre(LibraryItem{Item::prefab, "Pole"}, LibraryItem{Item::prefab, "Tent"}));

  const Entity ball = place(document, items[1], {1, 2, 3}, named(document, "Cart"));
  EXPECT_EQ(named(document, "Cart/Sphere"), ball);
  EXPECT_EQ(document.world().get<Drawn>(ball).model, shapes::sphere);
  EXPECT_THAT(position_of(document, ball), near(1, 2, 3));
  for (const std::size_t at : {5, 7, 8}) place(document, items[at]);
  EXPECT_TRUE(named(document, "Goblin/Shield") && named(document, "Lamp/Bulb"));
  EXPECT_THAT(refusal([&] { place(document, items[6]); }), HasSubstr("inside itself"));
  workspace->save(document);
  const std::string saved = test::read_file(document.file());
  EXPECT_THAT(saved, HasSubstr(R"("prefab": "parts/Lamp.SCENE")"));
  EXPECT_THAT(saved, HasSubstr(R"("model": "Rocket.GLB")"));
  EXPECT_THAT(saved, Not(HasSubstr("Bulb")));
}

TEST_F(ModelLibrary, GainsASelectionThatIsSavedAsAPrefab) {
  Document& document = open("camp.json");
  const auto chosen = all_named(document, "Cart", "Dog");
  const LibraryItem item = workspace->save_prefab(document, chosen, "prefabs/caravan");
  EXPECT_EQ(item.name, "prefabs/caravan.json");
  EXPECT_THAT(workspace->library(), testing::Contains(item));
  EXPECT_FALSE(document.unsaved());
  EXPECT_THROW(workspace->save_prefab(document, chosen, "prefabs/caravan"), FileConflict);
  EXPECT_THAT(refusal([&] { workspace->save_prefab(document, chosen, "camp", Overwrite::yes); }),
              HasSubstr("open in a tab"));

  place(document, item, {0, 100, 0});
  EXPECT_THAT(position_of(document, named(document, "caravan/Cart")), near(5, 100, -2));
  EXPECT_EQ(document.world().get<Follows>(named(document, "caravan/Dog")).target,
            named(document, "caravan/Cart"));
  EXPECT_EQ(lost_in_a_file(document), "");
}

TEST_F(ModelLibrary, HasInstancesFollowTheirFileWhenItIsSavedInAnotherTab) {
  Document& lamp = open("lamp.json", R"({"entities": [{"name": "Lamp", "children": [{"name": "Bulb"}]}]})");
  Document& street = open("street.json", R"({"entities": [{"prefab": "lamp.json"}]})");
  Document& porch = open(
      "porch.json", R"({"entities": [{"prefab": "lamp.json", "overrides": {"Bulb": {"name": "Wick"}}}]})");
  add_entity(lamp, "Shade", named(lamp, "Lamp"));
  workspace->save(lamp);
  EXPECT_TRUE(named(street, "Lamp/Shade") && named(porch, "Lamp/Shade") && named(porch, "Lamp/Wick"));
  EXPECT_FALSE(street.unsaved() || porch.unsaved());

  erase(lamp, all_named(lamp, "Bulb"));
  workspace->save(lamp);
  EXPECT_FALSE(named(street, "Bulb"));
  EXPECT_TRUE(named(porch, "Lamp/Wick") && porch.unsaved());
  EXPECT_THAT(porch.warnings(), ElementsAre(HasSubstr("no longer follows")));
  EXPECT_EQ(lost_in_a_file(porch), "");
}

TEST_F(ModelLibrary, SavesAFileThatLoadsAfterItsPrefabLostAPartOnDisk) {
  test::write_file(dir / "lamp.json", R"({"entities": [{"name": "Lamp", "children": [{"name": "Bulb"}]}]})");
  Document& street = open("street.json", R"({"entities": [{"prefab": "lamp.json"}]})");
  Document& porch = open("porch.json", R"({"entities": [{"prefab": "lamp.json"}]})");
  rename(porch, named(porch, "Bulb"), "Wick");
  test::write_file(dir / "lamp.json", R"({"entities": [{"name": "Lamp"}]})");
  workspace->save(street);
  workspace->save(porch);
  EXPECT_THAT(test::read_file(dir / "street.json"), HasSubstr("lamp.json"));
  EXPECT_THAT(Comparison::with_saved(porch).differences(), IsEmpty());
  EXPECT_TRUE(named(porch, "Lamp/Wick") && !porch.unsaved());
  EXPECT_THAT(porch.warnings(), ElementsAre(HasSubstr("no longer follows")));
}

TEST_F(ModelLibrary, DoesNotLetTwoScenesBeSavedInsideEachOther) {
  Document& first = open("a.json");
  Document& second = open("b.json");
  place(first, {Item::prefab_file, "b.json", second.file()});
  place(second, {Item::prefab_file, "a.json", first.file()});
  workspace->save(first);
  EXPECT_THAT(refusal([&] { workspace->save(second); }), HasSubstr("which uses it"));
  EXPECT_EQ(test::read_file(second.file()), camp);
}

TEST_F(ModelComparison, TakesOneFieldInEitherDirection) {
  Document& left = open("left.json");
  Document& right = open("right.json");
  set_field_json(right, all_named(right, "Dog"), type_of<Health>(), "", R"({"points": 6, "armour": 1})");
  const Comparison comparison{left, right};
  ASSERT_EQ(to_text(comparison.differences()),
            "~ Dog Health.armour: 0.0 -> 1.0\n~ Dog Health.points: 5 -> 6\n");
  const std::span<const Difference> found = comparison.differences();
  EXPECT_EQ(comparison.entity(Side::left, found[0]), named(left, "Dog"));
  EXPECT_THAT(refusal([&] { comparison.take(found, Side::left, left); }), HasSubstr("not the other side"));

  comparison.take(found.first(1), Side::right, left);
  EXPECT_EQ(to_json(left.world().get<Health>(named(left, "Dog"))), R"({"points":5,"armour":1.0})");
  EXPECT_THAT(refusal([&] { comparison.take(found, Side::right, left); }), HasSubstr("has changed"));
  comparison.take(found.last(1), Side::left, right);
  EXPECT_THAT((Comparison{left, right}.differences()), IsEmpty());
  left.undo();
  EXPECT_FALSE(left.unsaved());
}

TEST_F(ModelComparison, BringsAnEntityWithItsAncestorsAndReferents) {
  Document& document = open("camp.json");
  erase(document, all_named(document, "Cart"));
  const Comparison comparison = Comparison::with_saved(document);
  const auto horse = std::ranges::find(comparison.differences(), "Horse", &Difference::entity);
  EXPECT_FALSE(comparison.entity(Side::right, *horse));
  comparison.take({&*horse, 1}, Side::left, document);
  EXPECT_EQ(to_text(Comparison::with_saved(document).differences()),
            "~ Dog Follows.target: \"Cart\" -> null\n");
  EXPECT_THAT(refusal([&] { Comparison::with_saved(workspace->create()); }), HasSubstr("no file"));
}

TEST_F(ModelComparison, TakesResourcesUnknownComponentsAndPrefabs) {
  const std::string other = R"({
    "resources": {"Light": {}, "Tide": {"height": 3}},
    "prefabs": {"Pole": {"children": [{"name": "Sock"}]}, "Hut": {"children": [{"prefab": "Pole"}]}},
    "entities": [{"name": "Wheel", "components": {"Rust": 1}}, {"name": "Home", "prefab": "Hut"}]})";
  Document& left = open("left.json");
  Document& right = open("right.json", other);
  const std::size_t count = Comparison{left, right}.differences().size();
  for (const Side side : {Side::left, Side::right}) {
    Document& into = side == Side::left ? right : left;
    for (std::size_t at = 0; at < count; ++at) {
      const Comparison comparison{left, right};
      comparison.take({&comparison.differences()[at], 1}, side, into);
      EXPECT_EQ(lost_in_a_file(into), "") << to_text({&comparison.differences()[at], 1});
      into.undo();
    }
    const Comparison comparison{left, right};
    comparison.take(comparison.differences(), side, into);
    EXPECT_EQ(to_text(Comparison{left, right}.differences()), "");
    EXPECT_EQ(lost_in_a_file(into), "");
    into.undo();
  }
}

}  // namespace
}  // namespace orrery::editor::studio
