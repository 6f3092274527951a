/// Where Lua itself has a limit, or does the unexpected.

#include <sys/resource.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "fixture.hpp"
#include "script/machine/machine.hpp"
#include "script/program.hpp"

namespace orrery::test {
namespace {

/// With each '#' replaced by the count so far.
std::string repeated(std::string_view piece, int times) {
  std::string text;
  for (int count = 0; count < times; ++count) {
    for (const char letter : piece) text += letter == '#' ? std::to_string(count) : std::string{letter};
  }
  return text;
}

TEST(LuaLimits, DeepNestingLoadsOrIsRefusedWithTheCause) {
  const std::pair<const char*, const char*> nests[] = {
      {"(", ")"}, {"{ a = ", "}"}, {"- ", ""}, {"1 .. ", ""}, {"function() return ", " end"}, {"{ ", "}"}};
  for (const auto& [opening, closing] : nests) {
    const auto nested = [&](int depth) {
      return "function f() return " + repeated(opening, depth) + "1" + repeated(closing, depth) + " end";
    };
    EXPECT_THAT(mistakes_in(nested(50)), ElementsAre()) << opening;
    EXPECT_THAT(mistakes_in(nested(100'000)), ElementsAre(HasSubstr("nest too deep"))) << opening;
  }
  const std::string only_when_metered = "X = " + repeated("{ a = ", 110) + "1" + repeated("}", 110);
  EXPECT_THAT(mistakes_in_files({{"game.lua", "require 'deep'"}, {"deep.lua", only_when_metered}}),
              ElementsAre(AllOf(StartsWith("deep.lua"), HasSubstr("nest too deep"))));
  EXPECT_THAT(mistakes_in(repeated("local v# ", 200)), ElementsAre());
  EXPECT_THAT(mistakes_in(repeated("local v# ", 201)), ElementsAre(HasSubstr("too many local variables")));
}

TEST(LuaLimits, HugeFilesLoad) {
  const std::string huge[] = {
      "component 'A' { x = f32() } system 's' { write = 'A', each = function(_, a) a.x = a.x" +
          repeated(" + 1", 300'000) + " end }",
      "function f(a) return a" + repeated(".b", 500'000) + " end",
      "kind 'k' { options = { all = any() }, expand = function() end } k 'x' { all = {" +
          repeated("k# = 1,", 100'000) + "} }",
      "T = {}\n" + repeated("T[#] = function() local n = T return function() n = 1 end end\n", 30'000),
      repeated("k 'x#' {}\n", 10'000) + "kind 'k' { expand = function() end }"};
  for (const std::string& lua : huge) EXPECT_THAT(mistakes_in(lua), ElementsAre()) << lua.substr(0, 60);
}

TEST(LuaLimits, AnErrorInAHandlerOrAtTheEndOfTheStackIsAnOrdinaryOne) {
  EXPECT_EQ(run(R"(
    local function dive() return (("x"):gsub(".", dive)) end
    assert(select(2, pcall(dive)):find "stack overflow")
    assert(select(2, pcall(xpcall, error, function() error("second", 0) end, "first")):find "second")
    assert(select(2, pcall(error, "not enough memory", 0)) == "not enough memory"))"),
            "");
  EXPECT_THAT(run("error('not enough memory', 0)"), StartsWith("game.lua:2: not enough memory"));
}

TEST(LuaLimits, ALoopThatNoForClosesLosesNoDespawn) {
  for (const std::string misuse :
       {"world:each('A')():despawn()",
        "do local end_it <close> = select(4, world:each 'A') local again <close> = "
        "end_it end world:first('A'):despawn()"}) {
    const World world{
        load("component 'A' {} scene { { A = {} } } on_start(function(world) " + misuse + " end)")};
    EXPECT_EQ(world.size(), 0) << misuse;
  }
}

TEST(LuaLimits, TheMethodsOfStringsKeepNoState) {
  EXPECT_THAT(run("local kept = ('').kept kept.x = 1", "string.kept = {} string = nil"),
              HasSubstr("read-only"));
}

TEST(LuaLimits, EachStateOfAScriptMissesTheSameFiles) {
  const TempDir folder;
  write_file(folder / "game.lua",
             "assert(not pcall(require, 'extra')) for _ = 1, 2 do "
             "assert(select(2, pcall(require, 'broken')):find 'oops') end");
  write_file(folder / "broken.lua", "error 'oops'");
  script::Program program{folder.path(), {}};
  const auto first = program.lease();
  write_file(folder / "extra.lua", "");
  EXPECT_NO_THROW(program.lease());
}

TEST(LuaLimits, TheProgramsLocaleChangesNothing) {
  const TempDir folder;
  write_file(folder / "source",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
  write_file(folder / "map", "<code_set_name> PLAIN\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
  const std::string command =
      "cd '" + folder.path().string() + "' && localedef -c -f ./map -i ./source ./comma 2>log";
  ASSERT_NE(std::system(command.c_str()), -1);  // NOLINT(bugprone-command-processor)
  setenv("LOCPATH", folder.path().c_str(), 1);
  const locale_t comma = newlocale(LC_NUMERIC_MASK, "comma", nullptr);
  unsetenv("LOCPATH");
  ASSERT_NE(comma, nullptr) << read_file(folder / "log");
  const locale_t outer = uselocale(comma);
  EXPECT_EQ(run("assert(LOADED .. 0.5 .. ('%.1f'):format(2) == '1.50.52.0')", "LOADED = tostring(1.5)"), "");
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  uselocale(outer);
  freelocale(comma);
}

// A sanitizer's allocator ends the process when it is refused memory.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
/// Exits with 0 if the rule fails for want of memory, and a later one runs.
[[noreturn]] void starve(const std::string& rule) {
  const Game game = load(
      "parameters { greedy = bool() } component 'A' { words = text() } on_start(function(world) "
      "local t, e = {}, world:spawn { A = ('x'):rep(1e5) } if world.parameters.greedy then " +
          rule + " end end)",
      {}, {.steps = 1LL << 50, .bytes = 1ULL << 40});
  std::size_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages;
  const rlim_t most = pages * static_cast<std::size_t>(getpagesize()) + (32 << 20);
  const rlimit cap{most, most};
  setrlimit(RLIMIT_AS, &cap);
  const std::string error = error_of([&] { const World world{game, {.parameters = {{"greedy", "true"}}}}; });
  const World modest{game};
  std::fputs(error.c_str(), stderr);
  std::_Exit(modest.size() == 1 ? 0 : 1);
}

TEST(LuaLimits, AProcessOutOfMemoryFailsOneRule) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const char* rule : {"for i = 1, 1e9 do t[i] = i end", "while true do t = { t, copy(e.A) } end",
                           "pcall(function() while true do t = { t, e.A } end end)"})
    EXPECT_EXIT(starve(rule), testing::ExitedWithCode(0), "game.lua:1: the process is out of memory") << rule;
}
#endif

}  // namespace
}  // namespace orrery::test
