/// Lua files as people name and save them.

#include "fixture.hpp"
#include "script/game_files.hpp"

namespace orrery::test {
namespace {

const std::string game = "require 'rules.wolf'\nresource 'Sign' { words = text [[\ncafé\n\nopen]] }\n";
const std::string wolf = "component 'Wolf' { fur = u8(3) }\n\nscene { { Wolf = {} } }\n";

std::string with_line_ends(const std::string& text, const std::string& end) {
  std::string saved;
  for (const char letter : text) saved += letter == '\n' ? end : std::string{letter};
  return saved;
}

/// The fingerprint, and the hash of a new world.
std::pair<std::uint64_t, std::uint64_t> identity_of(const Files& files) {
  const Game loaded = load_files(files);
  return {scripts_of(loaded).at(0).fingerprint, World{loaded}.hash()};
}

TEST(SavedFiles, AreTheSameGameWhateverTheirMarksLineEndsAndCapitals) {
  const auto clean = identity_of({{"game.lua", game}, {"rules/wolf.lua", wolf}});
  for (const std::string& saved : {with_line_ends(game, "\r\n"), with_line_ends(game, "\r"),
                                   "\uFEFF" + with_line_ends(game, "\r\n") + "\x1A"})
    EXPECT_EQ(identity_of({{"game.lua", saved}, {"rules/wolf.lua", with_line_ends(wolf, "\r\n")}}), clean);
  EXPECT_EQ(identity_of({{"GAME.LUA", game}, {"rules/wolf.LUA", wolf}}), clean);
  EXPECT_EQ(identity_of({{"Game.lua", game}, {"rules/wolf.Lua", wolf}}), clean);
  EXPECT_EQ(
      identity_of({{"game.lua", "#!/usr/bin/env -S orrery run\n" + game}, {"rules/wolf.lua", wolf}}).second,
      clean.second);
  EXPECT_THAT(mistakes_in("#!orrery\r\n\r\nerror 'here'"), ElementsAre("game.lua:3: here"));
}

TEST(SavedFiles, AreFoundShownAndWatchedAsTheyAreSpelt) {
  const TempDir temporary;
  const std::filesystem::path folder = temporary / "mon jeu e\u0301te\u0301";
  write_file(folder / "GAME.LUA", "require 'règles/LOUP GRIS.LUA' require 'règles.LOUP GRIS'");
  write_file(folder / "règles/LOUP GRIS.LUA", wolf);
  for (const std::filesystem::path& path : {folder, folder / "GAME.LUA"}) {
    EXPECT_TRUE(script::names_game(path));
    Game loaded;
    EXPECT_THAT(add_script(loaded, path).files,
                ElementsAre(folder / "GAME.LUA", folder / "règles/LOUP GRIS.LUA"));
    EXPECT_EQ(World{loaded}.size(), 1);
  }
}

TEST(SavedFiles, ThatCannotBeReadNameTheCause) {
  using namespace std::string_literals;
  const std::pair<std::string, const char*> cases[] = {
      {"\xFF\xFE-\0-\0"s, "game.lua: it is UTF-16"},
      {"\xFE\xFF\0-\0-"s, "game.lua: it is UTF-16"},
      {"X\0=\0Y\0"s, "game.lua: it is UTF-16"},
      {"-- caf\xE9\nX = 'caf\xE9'", "game.lua:2: this string is not UTF-8"},
      {"X = 1\ncomponent “Wolf” {}", "game.lua:2: *typographic quote"},
      {"X = \"Wolf”\n", "game.lua:1: *typographic quote"},
      {"X =\u00A01", "no-break space"},
      {"X = 1 – 2", "typographic dash"},
      {"local vérité = 1", "not ASCII"}};
  for (const auto& [saved, cause] : cases) {
    const std::string_view wanted = cause;
    const std::size_t gap = wanted.find('*');
    EXPECT_THAT(mistakes_in(saved), ElementsAre(AllOf(HasSubstr(std::string{wanted.substr(0, gap)}),
                                                      HasSubstr(std::string{wanted.substr(gap + 1)}))));
  }
  EXPECT_THAT(mistakes_in("-- caf\xE9\nX = 'caf\\xE9'"), ElementsAre());
  EXPECT_THAT(mistakes_in_files({{"game.lua", "require 'wolf'"}, {"WOLF.LUA", ""}}),
              ElementsAre(HasSubstr("did you mean 'WOLF.LUA'?")));
  EXPECT_THAT(mistakes_in_files({{"game.lua", "require 'règles.loup'"}, {"re\u0300gles/loup.lua", ""}}),
              ElementsAre(HasSubstr("an accent can be stored in two ways")));
}

TEST(SavedFiles, KeepALongPathWholeInMessages) {
  const std::string tail = "/combat/effets de statut/" + std::string(200, 'x') + "/dégâts: durée.lua";
  const auto files = [&](const std::string& second) {
    return Files{{"game.lua", "require 'a" + tail + "' require 'b" + tail + "'"},
                 {"a" + tail, ""},
                 {"b" + tail, "-- b\n" + second}};
  };
  for (const std::string wrong : {"error 'no'", "local _ = {} + 1", "table.insert(1)", "vec3('x')"}) {
    EXPECT_THAT(mistakes_in_files(files(wrong)), ElementsAre(StartsWith("dégâts: durée.lua:2: "))) << wrong;
    const std::string error =
        error_of([&] { const World world{load_files(files("on_start(function() " + wrong + " end)"))}; });
    EXPECT_THAT(error, AllOf(StartsWith("b" + tail + ":2: "), Not(HasSubstr("...")))) << wrong;
  }
}

}  // namespace
}  // namespace orrery::test
