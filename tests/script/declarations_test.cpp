#include <algorithm>

#include <orrery/core/notes.hpp>
#include <orrery/host/measures.hpp>
#include <orrery/host/rates.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/prefabs.hpp>

#include "fixture.hpp"
#include "script/language_annotations.hpp"

namespace orrery::test {
namespace {

struct Health {
  std::uint16_t hp;
  std::uint16_t max;
};

enum class Mood : std::uint8_t { calm, angry };

struct Everything {
  bool on;
  std::int8_t tiny;
  std::uint64_t huge;
  double exact;
  std::string label;
  glm::vec2 flat;
  glm::vec3 place;
  glm::quat turn;
  Entity target;
  std::vector<std::uint16_t> scores;
  Mood mood;
};

constexpr const char* goblins = R"(
component "Health" { hp = u16(100), max = u16(100) }
component "Poison" { damage = u16(1) }

prefab "Goblin" { Health = { hp = 30 }, Poison = {} }

system "poison" {
  write = { "Health" }, read = { "Poison" },
  each = function(entity, health, poison, tick)   -- written, then read components; tick.number, tick.dt
    health.hp = math.max(0, health.hp - poison.damage)
  end,
}

on_start(function(world)                          -- first boot only; world.seed, world.name
  for _ = 1, 10 do world:spawn("Goblin") end
end)
)";

std::vector<std::string> system_names(const Game& game) {
  std::vector<std::string> names;
  for (const SystemUsage& system : World{game}.systems()) names.emplace_back(system.name);
  return names;
}

TEST(Declarations, TheFirstExampleMakesTenGoblinsThatCppReads) {
  World world{load(goblins)};
  step(world, 12);
  EXPECT_EQ(world.size(), 10);
  int total = 0;
  world.each([&](const Health& health) { total += health.hp * 1000 + health.max; });
  EXPECT_EQ(total, 10 * 18'100);
  step(world, 40);
  EXPECT_THAT(components(world, "Health"), testing::Each(R"({"hp":0,"max":100})"));
}

TEST(Declarations, AGamePaysOnlyForWhatItUses) {
  EXPECT_THAT(system_names(load(goblins)), ElementsAre("poison"));
  EXPECT_THAT(
      system_names(load(R"(event "Ping" {} on_start(function(world) world:emit_after(1, "Ping") end))")),
      ElementsAre("timers"));
  EXPECT_THAT(system_names(load("on_join(function() end)")), ElementsAre("players"));
}

TEST(Declarations, FieldsFollowTheSourceSoThatAStructIsTheSameComponent) {
  const World world{load(R"(
component "Everything" {
  on = bool(true), tiny = i8(-3), huge = u64(1 << 62), exact = f64(0.1), label = text("hi"), flat = vec2,
  place = vec3(1, 2, 3, { min = 0 }), turn = quat(), target = entity(), scores = list(u16, { 4, 5 }),
  mood = enum({ "calm", "angry" }, "angry"),
}
on_start(function(world) world:spawn { Everything = {} } end))")};
  int seen = 0;
  world.each([&](const Everything& all) {
    ++seen;
    EXPECT_EQ(
        to_json(all),
        R"({"on":true,"tiny":-3,"huge":4611686018427387904,"exact":0.1,"label":"hi","flat":[0.0,0.0],)"
        R"("place":[1.0,2.0,3.0],"turn":[0.0,0.0,0.0,1.0],"target":null,"scores":[4,5],"mood":"angry"})");
  });
  EXPECT_EQ(seen, 1);
}

TEST(Declarations, FieldsThatALoopMakesKeepTheOrderOfTheirMaking) {
  const Game game = load(R"(
local fields = { first = u8() }
for _, name in ipairs { "z", "a", "m" } do fields[name] = u8() end
component "Bag" (fields))");
  EXPECT_EQ(describe(game.type("Bag")), "Bag { first: u8, z: u8, a: u8, m: u8 }");
}

TEST(Declarations, NotesAndArticlesRecordWhatWasSaid) {
  const Game game = load(R"(
component "Health" { doc = "Life.", seen_by = "all", was = "Life", points = u32(5, { min = 1, max = 9, doc = "Left.", was = "hp" }) }
component "Purse" { seen_by = "owner", doc = text("a field") }
component "Trail" { unsaved = true, length = f32() }
prefab "Goblin" { doc = "Green.", Health = {} }
system "heal" { doc = "Mends.", write = "Health", each = function() end }
measure "goblins" { doc = "How many.", read = function(world) return world:count("Health") end }
scene "Camp" { { "Goblin" } })");
  const TypeNotes& notes = *notes_of(game, game.type("Health"));
  EXPECT_EQ(notes.doc + notes.was, "Life.Life");
  EXPECT_EQ(notes.field("points")->doc + notes.field("points")->was, "Left.hp");
  EXPECT_EQ(notes.field("points")->max, 9);
  EXPECT_EQ(notes_of(game, game.type("Purse"))->seen_by, SeenBy::owner);
  EXPECT_EQ(describe(game.type("Purse")), "Purse { doc: text }");
  EXPECT_TRUE(game.type("Trail").unsaved);
  EXPECT_THAT(game.replicated(), ElementsAre(&game.type("Health")));
  std::vector<std::string> articles;
  for (const Article& article : articles_of(game))
    articles.push_back(article.kind + " " + article.name + " " + article.doc);
  EXPECT_THAT(articles, testing::UnorderedElementsAre("prefab Goblin Green.", "system heal Mends.",
                                                      "measure goblins How many.", "scene Camp "));
}

TEST(Declarations, ParametersMeasuresEndingsAndRates) {
  const Game game = load(R"(
rates { tick = 20, send = 10, snapshot = 0.5 }
parameters { growth = u8(2) }
resource "Pond" { fish = u32(1) }
system "grow" { run = function(world) world.Pond.fish = world.Pond.fish * world.parameters.growth end }
measure("fish", function(world) return world.Pond.fish end)
measure("nothing", function() end)
ending "full" { when = function(world) return world.Pond.fish > 20 end })");
  EXPECT_EQ(game.tick_rate(), 20);
  EXPECT_EQ(rates_of(game).send, 10);
  EXPECT_EQ(rates_of(game).snapshot, 0.5);
  World world{game, {.parameters = {{"growth", "3"}}}};
  step(world, 2);
  EXPECT_FALSE(endings_of(game)[0].reached(world));
  world.step();
  EXPECT_EQ(measures_of(game)[0].read(world.snapshot()), 27);
  EXPECT_TRUE(std::isnan(measures_of(game)[1].read(world)));
  EXPECT_TRUE(endings_of(game)[0].reached(world));
}

TEST(Declarations, SystemsRunByStageOrderAndCondition) {
  World world{load(R"(
local function logs(letter) return function(world) world.Log.text = world.Log.text .. letter end end
system "a" { after = "b", run = logs "a" }
system "b" { run = logs "b" }
system "c" { stage = "early", run = logs "c" }
system "d" { before = { "b" }, every = 2, run = logs "d" }
system "e" { when = function(world) return world.tick == 3 end, run = logs "e" }
stage "early" { before = "systems" }
resource "Log" { text = text() })")};
  step(world, 3);
  EXPECT_EQ(resource(world, "Log"), R"({"text":"cbacdbacbae"})");
}

TEST(Declarations, PrefabsBuildOnOthersAndHaveChildren) {
  const World world{load(R"(
scene { { "Chief", Name = "Grok" }, Camera = { fov_degrees = 50 } }
prefab "Chief" { "Goblin", Health = { max = 200 }, Poison = false, children = { { Name = "Hat", Transform = {} } } }
prefab "Goblin" { Health = { hp = 30 }, Poison = {}, Transform = { position = { 1, 2, 3 }, scale = 2 } }
component "Health" { hp = u16(100), max = u16(100) }
component "Poison" {}
on_start(function(world) world:spawn("Goblin", { Health = { max = 50 } }) end))")};
  EXPECT_THAT(components(world, "Health"), ElementsAre(R"({"hp":30,"max":200})", R"({"hp":30,"max":50})"));
  EXPECT_EQ(components(world, "Poison").size(), 1);
  EXPECT_EQ(world.get<Transform>(parent_of(world, find_named(world, "Grok/Hat"))).scale, glm::vec3{2});
  EXPECT_EQ(world.resource<Camera>().fov_degrees, 50);
}

TEST(Declarations, EachOfSeveralScenesIsSpawnedInOrder) {
  const Game game =
      load_files({{"game.lua", "scene { { Name = 'A' } }\nrequire 'more'\nscene { { Name = 'C' } }"},
                  {"more.lua", "scene { { Name = 'B' } }"}});
  EXPECT_THAT(components(World{game}, "Name"),
              ElementsAre(R"({"text":"A"})", R"({"text":"B"})", R"({"text":"C"})"));
  std::vector<std::string> described;
  for (const Article& article : articles_of(game)) {
    if (article.kind == "scene") described.push_back(article.name);
  }
  EXPECT_THAT(described, ElementsAre("game.lua:1", "more.lua:1", "game.lua:3"));
}

TEST(Declarations, AStageMayBePlacedByOneThatIsDeclaredLater) {
  World world{load(R"(
resource "Log" { text = text() }
for _, name in ipairs { "last", "late" } do
  system(name) { stage = name, run = function(world) world.Log.text = world.Log.text .. name .. " " end }
end
stage "last" { after = "late" }
stage "late" { after = "systems" })")};
  world.step();
  EXPECT_EQ(resource(world, "Log"), R"({"text":"late last "})");
}

TEST(Declarations, ScenesAndModelsComeFromTheFolder) {
  const TempDir folder;
  const std::filesystem::path root = folder / "mon jeu à moi";
  write_file(root / "models/rocket.glb", read_file(ORRERY_SOURCE_DIR "/examples/models/rocket.glb"));
  write_file(root / "camp.json", R"({"entities": [{"prefab": "Goblin", "components": {"Healt": {}}}]})");
  write_file(root / "lamp.json", R"({"entities": [{"name": "Lamp", "children": [{"name": "Bulb"}]}]})");
  write_file(
      root / "game.lua",
      "\xEF\xBB\xBF-- A game\r\nscene 'camp.json'\r\nprefab 'Lamp' { scene = 'lamp.json' }\r\n"
      "prefab 'Goblin' { Transform = {}, Drawn = { model = 'models/rocket.glb', tint = { 1, 0, 0 } } }\r\n"
      "on_start(function(world)\r\n  world:spawn 'Lamp'\r\n"
      "  assert(world:first('Drawn').Drawn.model == 'models/rocket.glb')\r\nend)\r\n");
  Game game;
  const Script script = add_script(game, root);
  EXPECT_THAT(script.files, testing::UnorderedElementsAre(root / "game.lua", root / "camp.json",
                                                          root / "lamp.json", root / "models/rocket.glb"));
  ASSERT_EQ(script.warnings.size(), 1);
  EXPECT_THAT(to_string(script.warnings[0]), AllOf(HasSubstr("game.lua:2:"), HasSubstr("Healt")));
  EXPECT_EQ(scripts_of(game).at(0).fingerprint, script.fingerprint);
  EXPECT_THAT(game.replicated(), testing::IsSupersetOf({&type_of<Transform>(), &type_of<Drawn>(),
                                                        &type_of<Parent>(), &type_of<WorldTransform>()}));
  const World world{game};
  EXPECT_EQ(world.size(), 3);
  EXPECT_TRUE(find_named(world, "Lamp/Bulb"));
}

TEST(Declarations, TheFingerprintFollowsTheTextAndNotTheFolder) {
  const auto fingerprint = [](const std::string& rule) {
    return scripts_of(load_files({{"game.lua", "require 'rule'"}, {"rule.lua", rule}}))[0].fingerprint;
  };
  EXPECT_EQ(fingerprint("return 1"), fingerprint("return 1"));
  EXPECT_NE(fingerprint("return 1"), fingerprint("return 2"));
}

TEST(Declarations, AGamesOwnNameWinsUnlessTheEngineNeedsIt) {
  EXPECT_EQ(run("assert(world:spawn { Velocity = { x = 2 } }.Velocity.x == 2)",
                R"(component "Velocity" { x = f32() })"),
            "");
  EXPECT_THAT(mistakes_in("physics {}\ncomponent 'Velocity' { x = f32() }"),
              ElementsAre(AllOf(StartsWith("game.lua:2:"), HasSubstr("the engine's Velocity"),
                                HasSubstr("another name"))));
  EXPECT_THAT(mistakes_in("prefab 'Rock' { Body = {} }"), ElementsAre(HasSubstr("`physics {}`")));
}

TEST(Declarations, LuaAndCppShareTypesPrefabsAndSystems) {
  Game game;
  add_prefab(game, "Knight", Health{7, 9});
  game.system("heal", [](Health& health) { health.hp += 10; });
  load(R"(
prefab "Squire" { "Knight", Health = { hp = 1 } }
system "halve" { after = "heal", write = "Health", each = function(_, health) health.hp = health.hp // 2 end }
on_start(function(world) world:spawn("Knight", { Health = { hp = 20 } }) end))",
       game);
  World world{game};
  spawn_prefab(world, "Squire");
  world.step();
  EXPECT_THAT(components(world, "Health"), ElementsAre(R"({"hp":15,"max":9})", R"({"hp":5,"max":9})"));
  EXPECT_THAT(error_of([&] { load("", game); }), HasSubstr("add a script"));
}

TEST(Declarations, AGameSpansFiles) {
  const World world{load_files({{"game.lua", R"(
local rules = require "parts.rules"
assert(require "parts/rules.lua" == rules)
on_start(function(world) world.Score.points = rules.double(BONUS) end))"},
                                {"parts/rules.lua", R"(
resource "Score" { points = u8() }
BONUS = 21
return { double = function(n) return 2 * n end })"}})};
  EXPECT_EQ(resource(world, "Score"), R"({"points":42})");
}

constexpr const char* weapons = R"(
kind "weapon" {
  doc = "Something to fight with.",
  options = { damage = u16(1, { min = 1, doc = "A blow." }), reach = f32({ required = true }), on_hit = callback() },
  expand = function(name, options)
    prefab(name) { Weapon = { damage = options.damage * 100, reach = options.reach } }
  end,
}
component "Weapon" { damage = u16(), reach = f32() }
)";

TEST(Kinds, ExpandIntoBuiltInDeclarationsAndAreDescribed) {
  const Game game = load_files({{"weapons.lua", weapons}, {"game.lua", R"(
weapon "Bow" { doc = "Far.", reach = 30 }
require "weapons"
on_start(function(world) world:spawn "Bow" end))"}});
  EXPECT_THAT(components(World{game}, "Weapon"), ElementsAre(R"({"damage":100,"reach":30.0})"));
  const std::vector<Article> articles = articles_of(game);
  EXPECT_EQ(articles.at(0).details.at(0).text, "u16, at least 1, by default 1. A blow.");
  EXPECT_EQ(articles.at(1).kind + articles.at(1).name + articles.at(1).doc, "weaponBowFar.");
  EXPECT_THAT(language_annotations(game),
              AllOf(HasSubstr("function weapon(name)"), HasSubstr("---@field reach number\n")));
}

TEST(Kinds, CheckTheirOptionsAndBlameTheUse) {
  EXPECT_THAT(
      mistakes_in_files({{"weapons.lua", weapons}, {"game.lua", R"(
require "weapons"
weapon "Stick" { reach = 1,
  damge = 2 }
weapon "Feather" { damage = 0, reach = 1, on_hit = 3 }
weapon "Thought" {}
weapon "Bomb" { damage = 1000, reach = 1 }
wepon "Axe" {}
on_start(function(world) world:spawn "Thought" world:spawn "Axe" end))"}}),
      ElementsAre(
          "game.lua:3: weapon 'Stick' has no option 'damge'; did you mean 'damage'?",
          "game.lua:4: `damage` of weapon 'Feather' must be a whole number from 1 to 65535, and cannot be 0",
          "game.lua:4: `on_hit` of weapon 'Feather' must be a function, and cannot be 3",
          "game.lua:5: weapon 'Thought' needs the option 'reach'",
          AllOf(StartsWith("game.lua:6: Weapon.damage must be"),
                HasSubstr("weapon 'Bomb' expands into, at weapons.lua:5")),
          "game.lua:7: the name 'wepon' is unknown; did you mean 'weapon'?"));
  EXPECT_THAT(mistakes_in("kind 'loop' { expand = function(name) loop(name) {} end }\nloop 'A' {}"),
              testing::Contains(StartsWith("game.lua:2: kinds expand more than 16 deep")));
  EXPECT_THAT(mistakes_in("kind 'bad' { expand = function() error 'no' end }\nbad 'A' {}"),
              ElementsAre("game.lua:2: no (while bad 'A' expanded, at game.lua:1)"));
}

TEST(Mistakes, AllAreFoundAtOnceWithLineAndNearestName) {
  EXPECT_THAT(mistakes_in(R"(
component "Health" {
  hp = u8(300),
  armour = u17(1),
  speed = 2.5,
  level = u8(1, { mx = 3 }),
  seenby = "all",
}
compnent "Poison" {}
prefab "Goblin" {
  Helth = {},
  Health = { hpp = 1, speed = 1.5 },
  Poison = {},
}
system "heal" {
  wirte = { "Health" },
  read = { "Health" }, after = "hael",
  each = function(entity, health, tick, world)
    print(health.levl, tick.dtt, math.flor(1), helth)
    world:spawn("Gobln")
  end,
}
component "Health" {}
on_input("Move", function() end)
rates { tick = 0 })"),
              ElementsAre("game.lua:2: Health.hp must be a whole number from 0 to 255, and cannot be 300",
                          "game.lua:3: the name 'u17' is unknown; did you mean 'u16'?",
                          StartsWith("game.lua:4: Health.speed needs a type, such as f32(2.5)"),
                          "game.lua:5: the field Health.level has no option 'mx'; did you mean 'max'?",
                          "game.lua:6: component 'Health' has no option 'seenby'; did you mean 'seen_by'?",
                          "game.lua:8: the name 'compnent' is unknown; did you mean 'component'?",
                          "game.lua:10: there is no component 'Helth'; did you mean 'Health'?",
                          "game.lua:11: Health has no field 'hpp'; did you mean 'hp'?",
                          "game.lua:15: system 'heal' has no option 'wirte'; did you mean 'write'?",
                          "game.lua:16: there is no system 'hael'; did you mean 'heal'?",
                          "game.lua:18: the name 'helth' is unknown; did you mean 'health'?",
                          "game.lua:18: math has no 'flor'; did you mean 'floor'?",
                          "game.lua:18: Health has no field 'levl'; did you mean 'level'?",
                          "game.lua:18: a tick has no field 'dtt'; did you mean 'dt'?",
                          "game.lua:19: there is no prefab 'Gobln'; did you mean 'Goblin'?",
                          StartsWith("game.lua:22: component 'Health' is already declared at game.lua:1"),
                          StartsWith("game.lua:23: there is no input 'Move'"), StartsWith("game.lua:24: ")));
}

TEST(Mistakes, EachBadDeclarationIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"\n\nlocal x = = 1", "game.lua:2: unexpected symbol near '='"},
      {"x = 1\r\n\r\nerror 'stop'", "game.lua:3: stop"},
      {"local t = confg.speed", "game.lua:1: the name 'confg' is unknown"},
      {"\x1bLuaT", "game.lua: it is compiled Lua"},
      {"require 'absent'", "game.lua:1: there is no file 'absent.lua'"},
      {"require '../outside'", "outside the game's folder"},
      {"require '/outside'", "outside the game's folder"},
      {"require 'game'", "requires itself"},
      {"scene '../camp.json'", "outside the game's folder"},
      {"scene 'camp.json'", "camp.json"},
      {"prefab 'A' { Drawn = { model = 'shpere' } }", "did you mean 'sphere'?"},
      {"prefab 'A' { Drawn = { model = 'absent.glb' } }", "absent.glb"},
      {"prefab 'A' { 'B' } prefab 'B' { 'A' }", "holds itself"},
      {"local t = {} t.Name = t prefab 'A' (t)", "holds itself"},
      {"component 'A b' {}", "cannot name a type"},
      {"component { x = u8() }", "needs a name"},
      {"component 'A' { x = u8(0, { min = 1 }) }", "from 1 to 255"},
      {"component 'A' { x = u8({ min = 1 }) }", "give it a default in that range"},
      {"component 'A' { x = text('', { min = 1 }) }", "holds no numbers"},
      {"component 'A' { x = enum({ 'on', 'off' }, 'offf') }", "did you mean 'off'?"},
      {"component 'A' { x = enum {} }", "needs a list of names"},
      {"component 'A' { seen_by = 'everyone' }", "use one of 'server', 'owner', 'all'"},
      {"component 'A' {} event 'A' {}", "is taken by the component"},
      {"resource 'A' {} system 's' { read = 'A', each = function() end }",
       "'A' is a resource, not a component"},
      {"system 's' {}", "does nothing"},
      {"system 's' { each = function() end }", "needs components"},
      {"system 's' { run = 3 }", "must be a function"},
      {"system 's' { run = print, every = 0.5 }", "must be a whole number from 1"},
      {"system 's' { run = print, stage = 'phisics' }", "did you mean 'physics'?"},
      {"system 'a' { run = print, after = 'b' } system 'b' { run = print, after = 'a' }",
       "wait for each other"},
      {"on_start(3)", "needs a function"},
      {"kind 'pairs' { expand = print }", "is taken"},
      {"scene 'camp' {} scene 'camp' {}", "scene 'camp' is already declared"},
      {"component 'A' { x = u8(),\nx = f32() }", "game.lua:2: this table has 'x' twice"},
  };
  for (const auto& [lua, message] : cases)
    EXPECT_THAT(mistakes_in(lua), ElementsAre(HasSubstr(message))) << lua;
  EXPECT_THAT(mistakes_in_files({{"gaem.lua", ""}}),
              ElementsAre("game.lua: there is no file 'game.lua'; did you mean 'gaem.lua'?"));
  EXPECT_THAT(mistakes_in(std::string(5 << 20, ' ')), ElementsAre(HasSubstr("over 4 MiB")));
}

TEST(Mistakes, ANameOfAnotherSortIsNotPassedOver) {
  EXPECT_THAT(mistakes_in(R"(
component "Health" {} prefab "Goblin" { Health = {} }
system "s" { read = "Health", with = "Goblin", each = print }
prefab "Chief" { Goblin = {} }
scene { { "Health" } }
agent "Wolf" { actions = "Health", on = { Goblin = print } }
on_start(function(world) world:spawn "Wolf" world:emit "Health" end))"),
              ElementsAre(StartsWith("game.lua:2: 'Goblin' is a prefab, not a component"),
                          StartsWith("game.lua:3: 'Goblin' is a prefab, not a component"),
                          "game.lua:4: 'Health' is a component, not a prefab; write { Health = {} }",
                          StartsWith("game.lua:5: there is no signal 'Goblin'"),
                          StartsWith("game.lua:5: there is no action 'Health'"),
                          "game.lua:6: 'Wolf' is a component, not a prefab; write { Wolf = {} }",
                          "game.lua:6: 'Health' is a component, not an event"));
}

TEST(Mistakes, ANameInACallIsCheckedWithoutRunningIt) {
  const std::string declarations =
      "component 'Dead' {} signal 'Wake' {} event 'News' {} system_agent 'Market' {} function rule(self, "
      "world) ";
  const std::pair<const char*, const char*> cases[] = {
      {"self:send(self, 'Wak')", "Wake"},
      {"self:request('Market', 'Wak')", "Wake"},
      {"self:request('Markt', 'Wake')", "Market"},
      {"self:after(1, 'Wak')", "Wake"},
      {"self:publish('topic', 'Wak')", "Wake"},
      {"self.world:nearest(self, 'Ded')", "Dead"},
      {"world:each('Market', 'not Ded')", "Dead"},
      {"world:emit_every(1, 'Nws')", "News"},
      {"world:send_to_world('lobby', 'Nws')", "News"},
      {"world:agent 'Markt'", "Market"},
  };
  for (const auto& [call, meant] : cases) {
    EXPECT_THAT(mistakes_in(declarations + call + " end"),
                ElementsAre(HasSubstr("did you mean '" + std::string{meant} + "'?")))
        << call;
  }
  EXPECT_THAT(
      mistakes_in("local Log = {} function Log:send() end function Log:greet() self:send('to', 'hi') end"),
      ElementsAre());
}

TEST(Mistakes, ALinkCannotLeadOutOfTheFolder) {
  const TempDir folder;
  write_file(folder / "other.lua", "return 1");
  write_file(folder / "game/game.lua", "require 'link'");
  std::filesystem::create_symlink(folder / "other.lua", folder / "game/link.lua");
  Game game;
  EXPECT_THAT(error_of([&] { add_script(game, folder / "game"); }), HasSubstr("outside the game's folder"));
}

TEST(Mistakes, OneAtRunTimeAddsTheWorldTickAndEntity) {
  World world{load(R"(
component "Health" { hp = u8(2) }
system "hurt" { write = "Health", each = function(_, health)
  health.hp = health.hp - 1
end }
on_start(function(world) world:spawn { Health = { hp = 9 } } world:spawn { Health = {} } end))"),
              {.name = "w7"}};
  step(world, 2);
  const std::uint64_t before = world.hash();
  EXPECT_THAT(error_of([&] { world.step(); }),
              HasSubstr("game.lua:3: Health.hp must be a whole number from 0 to 255, and cannot be -1 (world "
                        "'w7', tick 3, entity 1v1)"));
  EXPECT_EQ(world.hash(), before);
}

}  // namespace
}  // namespace orrery::test
