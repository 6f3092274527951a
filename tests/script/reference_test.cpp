/// The annotations and the manual know every word that the language has.

#include <regex>
#include <set>

#include "fixture.hpp"
#include "script/api/api.hpp"
#include "script/language_annotations.hpp"
#include "script/program.hpp"
#include "script/values/vectors.hpp"

namespace orrery::test {
namespace {

using namespace script;

/// "component", "World:spawn"
std::set<std::string> words_of_the_language() {
  const TempDir folder;
  write_file(folder / "game.lua", "");
  Program program{folder.path(), {}};
  const auto machine = program.lease();
  std::set<std::string> words{"math.clamp"};
  machine->push(Held::globals);
  for (lua_pushnil(machine->lua); lua_next(machine->lua, -2) != 0; lua_pop(machine->lua, 1))
    words.emplace(machine->view(-2));
  for (const auto& [owner, methods] : {std::pair{"World:", std::span{world_methods()}},
                                       {"Entity:", entity_methods()},
                                       {"Self:", self_methods()},
                                       {"Vector:", vector_methods()}}) {
    for (const Native& method : methods) words.insert(owner + std::string{method.name});
  }
  return words;
}

TEST(Reference, TheAnnotationsDefineExactlyWhatLuaItselfLacks) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> plain{luaL_newstate(), lua_close};
  luaL_openlibs(plain.get());
  std::set<std::string> own = words_of_the_language();
  lua_checkstack(plain.get(), static_cast<int>(own.size()));
  std::erase_if(
      own, [&](const std::string& word) { return lua_getglobal(plain.get(), word.c_str()) != LUA_TNIL; });

  const std::string text = language_annotations(Game{});
  const std::regex definition{R"(\nfunction ([\w.:]+)\()"};
  std::set<std::string> defined;
  for (auto match = std::sregex_iterator{text.begin(), text.end(), definition};
       match != std::sregex_iterator{}; ++match)
    defined.insert((*match)[1]);
  EXPECT_EQ(defined, own);
  EXPECT_THAT(text, StartsWith("---@meta\n"));
  EXPECT_EQ(luaL_dostring(plain.get(), text.c_str()), LUA_OK);
}

TEST(Reference, TheManualHasEveryWord) {
  const std::string manual = read_file(ORRERY_SOURCE_DIR "/docs/language.md");
  const std::map<std::string, std::string> receivers{
      {"World", "world"}, {"Entity", "entity"}, {"Self", "self"}, {"Vector", "v"}};
  for (const std::string& word : words_of_the_language()) {
    const std::size_t colon = word.find(':');
    const std::string pattern =
        colon == std::string::npos ? "`" + word + "\\b"
                                   : "\\b" + receivers.at(word.substr(0, colon)) + word.substr(colon) + "\\(";
    EXPECT_TRUE(std::regex_search(manual, std::regex{pattern})) << word;
  }
}

}  // namespace
}  // namespace orrery::test
