#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class SchemaCommand : public ProgramTest {
 protected:
  std::string text_in(const std::string& format) const {
    const Outcome outcome = run("colony schema --format " + format);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, Not(ContainsRegex("BusOutbox|AgentRecord|PlayerCommand|SceneId")))
        << "the engine's own";
    return outcome.out;
  }
};

TEST_F(SchemaCommand, WritesEachFormatAsItWouldPrintIt) {
  const Outcome outcome = run("colony schema --out docs/game");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Wrote docs/game/reference.md"));
  EXPECT_EQ(read_file(folder / "docs/game/reference.md"), text_in("markdown"));
  EXPECT_EQ(read_file(folder / "docs/game/scene.schema.json"), text_in("json-schema"));
  EXPECT_EQ(read_file(folder / "docs/game/game.d.ts"), text_in("typescript"));
  EXPECT_EQ(read_file(folder / "docs/game/game.d.lua"), text_in("lua"));
  expect_refusal("colony schema --format yaml", 2, {"'yaml'", "typescript"});
  expect_refusal("colony schema --out rocket.glb", 1, {"cannot write 'rocket.glb/reference.md'"});
}

TEST_F(SchemaCommand, TheReferenceHasTypesArticlesMeasuresAndRates) {
  const std::string markdown = text_in("markdown");
  for (const char* part :
       {"# colony\n", "| Updates to players | 20 |", "### Settler\n\nLives here.\n\nAll players see it.\n",
        "| `age` | u8 | `20` | 1 to 120 | In years |", "| `trade` | one of `farmer`, `smith` |",
        "| `route` | list of vec2 |", "## Resources\n\n### Granary", "## Player inputs\n\n### Harvest",
        "| `grain` | In store |", "## Declared with `guild`", "\\# Not a heading",
        R"(- motto: a \*/ b \| \<i\>c\</i\> @class d "e")"}) {
    EXPECT_THAT(markdown, HasSubstr(part));
  }
  EXPECT_THAT(markdown, Not(HasSubstr("<i>")));
}

TEST_F(SchemaCommand, TheJsonSchemaHasRangesEnumeratorsAndDefaults) {
  const json definitions = json::parse(text_in("json-schema"))["definitions"];
  EXPECT_EQ(
      definitions["Settler"]["properties"]["age"],
      json::parse(
          R"({"type": "integer", "minimum": 1, "maximum": 120, "description": "In years", "default": 20})"));
  EXPECT_EQ(definitions["Trade"]["enum"], json({"farmer", "smith"}));
  EXPECT_EQ(definitions["Drawn"]["properties"]["model"]["default"], "box");
  const json& components = definitions["scene-components"]["properties"];
  for (const char* name : {"Transform", "Settler", "2 */ | Crest\n"})
    EXPECT_TRUE(components.contains(name)) << name;
  for (const char* name : {"Children", "Harvest", "Granary"}) EXPECT_FALSE(components.contains(name)) << name;

  const json flat = definitions.flatten();
  for (const auto& [place, value] : flat.items()) {
    if (!place.ends_with("/$ref")) continue;
    EXPECT_TRUE(definitions.contains(value.get<std::string>().substr(std::size("#/definitions")))) << value;
  }
}

TEST_F(SchemaCommand, TypeScriptGetsIdentifiersAndCommentsThatEndWhereTheyShould) {
  EXPECT_THAT(
      text_in("typescript"),
      AllOf(HasSubstr("export type Trade = \"farmer\" | \"smith\";"),
            HasSubstr("  route: [number, number][];"), HasSubstr("  debt: number | null;"),
            HasSubstr("  grain: bigint;"), HasSubstr("    Settler: Settler;\n"),
            HasSubstr("  components: {\n    \"2 */ | Crest\\n\": _2______Crest_;\n"),
            HasSubstr("  inputs: {\n    Harvest: Harvest;\n  };"), HasSubstr("export interface Entity_2 {"),
            HasSubstr("export interface String {"), HasSubstr(R"(/** \@a *\/ b | <i>c</i> \@class d "e")")));
}

TEST_F(SchemaCommand, LuaGetsAClassForEachRecordAndTheAliases) {
  EXPECT_THAT(
      text_in("lua"),
      AllOf(testing::StartsWith("---@meta"),
            HasSubstr("--- Lives here.\n---@class Settler\n---@field trade Trade"),
            HasSubstr("---@alias PrefabName \"Smith\"\n"),
            HasSubstr("---@alias ResourceName \"Granary\"|\"Charter\""),
            HasSubstr("---@field [\"private\"] odd_mood[]"), HasSubstr("---@class string_2"),
            HasSubstr("---@field route VectorLike[]"), HasSubstr("--- \\@a */"), Not(HasSubstr("\n@"))));
}

TEST_F(SchemaCommand, TellsOfRoomsProfilesViewsControlsAndAdmins) {
  write_file(folder / "duel/game.lua", R"(
room "duel" { capacity = 2 }
profile "Rank" { skill = f32(0, { precision = 0.5 }), seen_by = "all" }
view { distance = 20 }
input "Jump" {} on_input("Jump", function(world) world.RoomState.is_locked = true end)
admin_input "Flood" {} on_admin_input("Flood", function() end)
controls { { "Jump", keys = "space" }, score = "Rank.skill" })");
  const std::string markdown = run("orrery schema duel --format markdown").out;
  for (const char* part :
       {"It is part of a player's profile.", "| `skill` | f32 | `0.0` | 0.5 |", "- Entities within 20",
        "## Admin inputs\n\n### Flood", "## Player inputs\n\n### Jump", "- Jump: Space", "- Holds: 2 players",
        "- `Rank.skill` as the score"}) {
    EXPECT_THAT(markdown, HasSubstr(part));
  }
  EXPECT_THAT(run("orrery schema duel --format lua").out,
              AllOf(HasSubstr("precision 0.5"), ContainsRegex("alias EventName [^\n]*\"Flood\"")));
  EXPECT_THAT(run("orrery schema duel --format json-schema").out,
              AllOf(HasSubstr("\"Rank\""), Not(HasSubstr("RoomState"))));
}

}  // namespace
}  // namespace orrery::test
