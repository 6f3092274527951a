/// A game's own names win over the language's. Today's words stand in for those that a later release adds.

#include <set>
#include <sstream>

#include "core/schema/names.hpp"
#include "core/world/internals.hpp"
#include "fixture.hpp"
#include "script/messages.hpp"

namespace orrery::test {
namespace {

TEST(OwnNames, AGlobalStartsAsNilWhateverTheLanguageHas) {
  EXPECT_EQ(run("assert(view.depth == 3 and copy(2) == 4 and math.clamp() == 'mine' and vec3() == 1)",
                R"(view = view or { depth = 3 } function copy(x) return 2 * x end function vec3() return 1 end
                   function math.clamp() return 'mine' end system 's' { run = vec3 })"),
            "");
  EXPECT_EQ(run("assert(tostring(1) == '<1>')",
                "local plain = tostring function tostring(x) return '<' .. plain(x) .. '>' end"),
            "");
  EXPECT_THAT(mistakes_in("room 'hall' {}\nroom = 1"),
              ElementsAre(StartsWith("game.lua:1: 'room' is not the language's word here")));
}

TEST(OwnNames, AKindTakesAWordOfTheLanguage) {
  const std::string kinds = R"(
    local function expand(name, options) prefab(name) { Size = options.doc } end
    kind "room" { options = { doc = u8() }, expand = expand }
    kind "rotation" { options = { doc = u8() }, expand = expand })";
  const std::string start = R"( component "Size" { metres = u8() }
    on_start(function(world) world:spawn "Hall" world:spawn "Spin" end))";
  const World world{load("room 'Hall' { doc = 7 } rotation 'Spin' { doc = 8 }" + kinds + start)};
  EXPECT_THAT(components(world, "Size"), ElementsAre(R"({"metres":7})", R"({"metres":8})"));
  const World from_two{
      load_files({{"game.lua", "room 'Hall' { doc = 7 } require 'kinds' rotation 'Spin' { doc = 8 }" + start},
                  {"kinds.lua", kinds}})};
  EXPECT_EQ(from_two.hash(), world.hash());
  EXPECT_THAT(mistakes_in("kind 'kind' { expand = print }"), ElementsAre(HasSubstr("is taken")));
}

TEST(OwnNames, ATypeTakesThePlaceOfAMethodAPropertyOrAnOption) {
  const Game game = load(R"(
    component "alive" { days = u8(1) } component "state" { n = u8(2) } component "children" { count = u8() }
    component "Paper" { doc = text("deed"), was = u8(5), seen_by = u8(6), unsaved = bool(true) }
    component "Transform" { stage = u8(9) }
    resource "time" { hour = u8(3) } resource "count" { n = u8() } resource "parameters" { n = u8(4) }
    event "spawn" {} parameters { n = u8(40) }
    agent "Clerk" { on_start = function(self) self.state = { n = self.state.n + self.alive.days } end }
    prefab "Family" { children = 2, alive = {}, state = {}, Clerk = {}, Paper = {}, Transform = {} }
    system "age" { write = "alive", each = function(_, alive, _, world)
      alive.days = alive.days + world.time.hour + world.parameters.n
    end }
    on_start(function(world)
      local family = world:spawn "Family"
      world.count.n = family.children.count + family.alive.days + world.parameters.n
    end))");
  World world{game};
  world.step();
  EXPECT_THAT(script_usage(game).column_systems, ElementsAre("age"));
  EXPECT_EQ(resource(world, "count"), R"({"n":7})");
  EXPECT_THAT(components(world, "alive"), ElementsAre(R"({"days":8})"));
  EXPECT_THAT(components(world, "state"), ElementsAre(R"({"n":3})"));
  EXPECT_THAT(components(world, "Paper"),
              ElementsAre(R"({"doc":"deed","was":5,"seen_by":6,"unsaved":true})"));
  EXPECT_THAT(components(world, "Transform"), ElementsAre(R"({"stage":9})"));
}

/// A game cannot have a type, a system or a stage by a name that the engine uses in it.
TEST(OwnNames, TheEngineTakesNoFurtherNameThatAGameCouldHave) {
  const Game game = load_files({{"empty.json", R"({"entities": []})"}, {"game.lua", R"(
    physics {} agents { linked = true } room "hall" {} scene "empty.json" event "Own" {}
    on_start(function(world) world:emit_after(0, "Own") world:broadcast "Own" world:spawn { Transform = {}, Body = {} } end))"}});
  World world{game};
  step(world, 3);
  std::set<std::string> taken;
  const detail::Rules& rules = *detail::Internals::rules(game);
  for (const Type* type : game.types()) taken.insert("type " + type->name);
  for (const detail::System& system : rules.systems) taken.insert("system " + system.name);
  for (const std::string& stage : rules.stages) taken.insert("stage " + stage);
  std::istringstream known{read_file(ORRERY_SOURCE_DIR "/tests/compatibility/1.0/language/engine_names.txt")};
  for (std::string line; std::getline(known, line);) taken.erase(line);
  std::erase_if(taken, [](const std::string& line) { return line.find(" orrery.") != std::string::npos; });
  EXPECT_EQ(script::joined(taken), "type Own") << "start a new one with 'orrery.'";
  for (const char* kept : {"system 'orrery.x' { run = print }", "stage 'orrery.x' { after = 'physics' }",
                           "component 'orrery.X' {}"})
    EXPECT_THAT(mistakes_in(kept), ElementsAre(HasSubstr("the engine keeps for itself")));
}

TEST(Suggestions, AreOnlyOfNearNames) {
  using detail::suggest;
  const std::vector<std::string_view> few{"Dragon", "is_private", "write"};
  EXPECT_EQ(suggest("wirte", few), "did you mean 'write'?");
  EXPECT_EQ(suggest("private", few), "did you mean 'is_private'?");
  EXPECT_EQ(suggest("Weapon", few), "use one of 'Dragon', 'is_private', 'write'");
  EXPECT_THAT(run("world:explode()"),
              AllOf(HasSubstr("no valid name is like it"), Not(HasSubstr("did you"))));
}

}  // namespace
}  // namespace orrery::test
