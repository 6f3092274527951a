#include <lua.hpp>

#include <orrery/core/workers.hpp>
#include <orrery/host/host.hpp>

#include "fixture.hpp"

namespace orrery::test {
namespace {

constexpr ScriptLimits small{.steps = 2'000'000, .bytes = 2 << 20};

TEST(Sandbox, RefusesAtLoadAFunctionThatKeepsState) {
  const std::pair<const char*, const char*> cases[] = {
      {"local count = 0\nlocal function f()\n  count = count + 1\nend",
       "game.lua:3: a function cannot assign to 'count'"},
      {"do local n = 0\nfunction f() local _; _, n = 1, 2 end end",
       "game.lua:2: a function cannot assign to 'n'"},
      {"local f\nlocal function g() function f() end end", "game.lua:2: a function cannot assign to 'f'"},
      {"on_start(function()\n\n  total = 1 end)",
       "game.lua:3: a function cannot assign to 'total', a global"},
      {"local function counter() local n = 0\nreturn function() n = n + 1 end end\nlocal tick = "
       "counter()\non_start(function() tick() end)",
       "game.lua:2: a function cannot assign to 'n', which was made while the script loaded"},
      {"local function f() local n\nreturn { set = function() return function() n = 1 end end } end\nT = f()",
       "game.lua:2: a function cannot assign to 'n'"},
      {"WORDS = ('a b'):gmatch '%a'", "an iterator"},
      {"KEYS = pairs { 1 }", "an iterator"},
      {"on_start(function() _ENV.x = 1 end)", "reserved"},
      {"on_start(function() orrery__fuel.x = 1 end)", "reserved"},
      {"local x = math.random()", "call it in on_start"},
  };
  for (const auto& [lua, message] : cases)
    EXPECT_THAT(mistakes_in(lua), testing::Contains(HasSubstr(message))) << lua;
}

TEST(Sandbox, AllowsStateThatEndsWithTheCall) {
  EXPECT_EQ(run("local n = 0; local function add() n = n + 1 end; add() add() assert(n == 2 and SUM == 3)",
                "local function sum() local n = 0; (function() n = 3 end)() return n end SUM = sum()"),
            "");
}

TEST(Sandbox, WhatLoadingMadeIsReadOnly) {
  const std::string made = R"(local seen = { 3, 1, 2, inner = {} } GLOBAL = {} local up = vec3(0, 1, 0)
    local Class = {} Class.__index = Class local object = setmetatable({}, Class)
    local hidden = {} local proxy = setmetatable({}, { __newindex = hidden, __index = function(t) t.leak = 1 end })
    local keyed = { [{}] = 1 } local kind_of = u8(1))";
  for (const char* write :
       {"seen.x = 1", "seen[1] = 1", "seen.inner.x = 1", "GLOBAL.x = 1", "table.insert(seen, 1)",
        "table.remove(seen)", "table.sort(seen)", "table.move({ 1 }, 1, 1, 1, seen)",
        "setmetatable(seen, nil)", "up.y = 2", "math.pi = 3", "string.rep = nil", "table.sort = 1",
        "utf8.len = 1", "object.x = 1", "getmetatable(object).x = 1", "proxy.x = 1", "local _ = proxy.x",
        "kind_of.x = 1"}) {
    EXPECT_THAT(run(write, made), AllOf(StartsWith("game.lua:"), HasSubstr("read-only"))) << write;
  }
  EXPECT_THAT(error_of([] { World{load("system 's' { run = function(_, tick) tick.dt = 1 end }")}.step(); }),
              HasSubstr("read-only"));
  EXPECT_EQ(run("assert(getmetatable('') == nil and getmetatable(world) == nil and getmetatable(vec3()) == "
                "nil and getmetatable(math) == nil)"),
            "");
  EXPECT_THAT(run("component 'Late' {}"), HasSubstr("a rule cannot use 'component'"));
  EXPECT_THAT(run("require 'late'"), HasSubstr("a rule cannot use 'require'"));
}

TEST(Sandbox, ReadOnlyTablesStillWork) {
  EXPECT_EQ(run(R"(
    assert(#list == 3 and table.concat(list, ",") == "3,1,2" and select("#", table.unpack(list)) == 3 and rawget(list, 1) == 3)
    local sum = 0
    for _, n in ipairs(list) do sum = sum + n end
    for _, n in pairs(list) do sum = sum + n end
    assert(sum == 12 and next(list) == 1)
    local own = copy(list) table.sort(own) assert(own[1] == 1)
    assert((Money.new(2) + one):double() == 6 and getmetatable(one) == Money and tostring(one) == "$1")
    assert(lazy.anything == "anything" and lazy.own == 1))",
                R"(local list = { 3, 1, 2 } local Money = {} Money.__index = Money
    function Money.new(n) return setmetatable({ n = n }, Money) end
    function Money.__add(a, b) return Money.new(a.n + b.n) end
    function Money:__tostring() return "$" .. self.n end
    function Money:double() return 2 * self.n end
    local one = Money.new(1)
    local lazy = setmetatable({ own = 1 }, { __index = function(_, key) return key end }))"),
            "");
}

TEST(Sandbox, HasNoWayOut) {
  for (const std::string name : {"io", "os", "debug", "coroutine", "package", "load", "dofile", "loadfile",
                                 "rawset", "collectgarbage", "_G"}) {
    EXPECT_EQ(run("assert(" + name + " == nil)"), "") << name;
    EXPECT_THAT(run(name + ".x()"), HasSubstr("game.lua:2: scripts have no '" + name + "'; "));
  }
  EXPECT_EQ(run("assert(('').dump == nil)"), "");
  for (const std::string field : {"__gc = print", "__mode = 'k'", "__close = print"})
    EXPECT_THAT(run("setmetatable({}, { " + field + " })"), HasSubstr("a metatable cannot have"));
  EXPECT_THAT(run("math.randomseed(1)"), HasSubstr("world:stream"));
}

TEST(Sandbox, OrdersAndTextAreRepeatable) {
  EXPECT_EQ(run(R"(
    local t = { b = 1, a = 1, [10] = 1, [2] = 1, [2.5] = 1, [true] = 1, ab = 1 }
    local by_pairs, by_next = {}, {}
    for key in pairs(t) do by_pairs[#by_pairs + 1] = tostring(key) end
    for key in next, t do by_next[#by_next + 1] = tostring(key) t[key] = nil end
    assert(table.concat(by_pairs, " ") == "2 2.5 10 a ab b true" and table.concat(by_next, " ") == table.concat(by_pairs, " "))
    local items = {}
    for at = 1, 500 do items[at] = { rank = at * 7 % 5, at = at } end
    table.sort(items, function(a, b) return a.rank < b.rank end)
    for at = 2, 500 do
      local a, b = items[at - 1], items[at]
      assert(a.rank < b.rank or (a.rank == b.rank and a.at < b.at))
    end
    assert(tostring({}) == "table" and tostring(print) == "function" and ("%s %5s"):format({}, world:spawn()) == "table   0v1"))"),
            "");
  EXPECT_THAT(run("for _ in pairs { [{}] = 1 } do end"), HasSubstr("no repeatable order"));
  EXPECT_THAT(run("print(('%p'):format({}))"), HasSubstr("address"));
}

TEST(Budgets, NothingRunsWithoutBound) {
  for (const std::string endless :
       {"while true do end", "repeat until false", "for _ = 1, math.huge do end", "::again:: goto again",
        "for _ in math.abs, 1 do end", "local function f() return f() end f()",
        "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(60)",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "xpcall(function() while true do end end, function() while true do end end)",
        "string.find(('a'):rep(200), ('a-'):rep(20) .. 'b')", "('a'):rep(1e5):gsub('.*b', '')",
        "table.move({}, 1, 1 << 50, 1)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)",
        "table.sort({ 1, 2 }, function() while true do end end)", "while true do world:spawn() end",
        "local s = ('a'):rep(1e5) while true do s:upper() end"}) {
    EXPECT_THAT(run("local _ = 1; ;" + endless, "", small), StartsWith("game.lua:2: the instruction budget"))
        << endless;
  }
  EXPECT_THAT(error_of([] { load("\n\nwhile true do end", {}, small); }),
              HasSubstr("game.lua:2: the instruction budget"));
  EXPECT_EQ(run("assert(string.rep('', 1 << 60) == '')", "", small), "");
  EXPECT_THAT(run("local function f() return 1 + f() end f()"), HasSubstr("a function that calls itself"));
  EXPECT_THAT(run("local t = setmetatable({}, { __tostring = tostring }) print(t)"),
              HasSubstr("stack overflow"));
}

TEST(Budgets, NothingAllocatesWithoutBound) {
  for (const std::string hungry :
       {"local t = {} for i = 1, 1e9 do t[i] = {} end", "local s = 'x' while true do s = s .. s end",
        "local _ = string.rep('x', 1 << 40)",
        "pcall(function() local t = {} for i = 1, 1e9 do t[i] = i end end)",
        "local _ = ('x'):rep(2000):gsub('.', ('y'):rep(2000))",
        "local t, s = {}, ('x'):rep(1e5) for i = 1, 100 do t[i] = s end table.concat(t)"}) {
    EXPECT_THAT(run(hungry, "", {.bytes = 2 << 20}), StartsWith("game.lua:2: the memory budget")) << hungry;
  }
  EXPECT_THAT(error_of([] { load("T = {} for i = 1, 1e9 do T[i] = {} end", {}, {.bytes = 2 << 20}); }),
              HasSubstr("game.lua:1: the memory budget"));
  EXPECT_EQ(run("for _ = 1, 200000 do local _ = { 1, 2, 3 } end", "", {.bytes = 2 << 20}), "");
}

constexpr const char* greedy = R"(
parameters { turns = u32(), tables = u32(), depth = u32() }
local function dive(depth) if depth > 0 then return 1 + dive(depth - 1) end return 0 end
system "work" { run = function(world)
  local kept = {}
  for at = 1, world.parameters.tables do kept = { kept, "name " .. at } end
  for _ = 1, world.parameters.turns do end
  dive(world.parameters.depth)
end })";

TEST(Budgets, DoNotDependOnTheWorldsThatRanBefore) {
  const auto passes = [](const Game& game, const std::string& parameter, int amount) {
    return error_of([&] { World{game, {.parameters = {{parameter, std::to_string(amount)}}}}.step(); })
        .empty();
  };
  const Game used = load(greedy, {}, small);
  for (const std::string parameter : {"turns", "tables"}) {
    int most = 0;
    for (int stride = 1 << 17; stride > 0; stride /= 2)
      most += passes(load(greedy, {}, small), parameter, most + stride) ? stride : 0;
    ASSERT_GT(most, 1000);
    EXPECT_TRUE(passes(used, "depth", 5000));
    EXPECT_FALSE(passes(used, "tables", 1'000'000));
    EXPECT_FALSE(passes(used, "turns", 1'000'000));
    // Steps are exact. Memory is so but for a few spare entries in Lua's own stack.
    const int slack = parameter == "turns" ? 0 : 8;
    EXPECT_TRUE(passes(used, parameter, most - slack)) << parameter;
    EXPECT_FALSE(passes(used, parameter, most + slack + 1)) << parameter;
  }
}

TEST(Budgets, ARunawayFailsItsOwnWorldOnly) {
  const Game game = load(greedy, {}, small);
  Host host;
  host.create("calm", game);
  host.create("endless", game, {.parameters = {{"turns", "4000000000"}}});
  host.create("hungry", game, {.parameters = {{"tables", "4000000000"}}});
  const std::vector<Failure> failures = host.step_until(5);
  EXPECT_EQ(host.find("calm")->tick(), 5);
  EXPECT_EQ(host.find("endless")->tick() + host.find("hungry")->tick(), 0);
  EXPECT_THAT(to_string(failures.at(0)),
              AllOf(HasSubstr("game.lua:6: the instruction budget"), HasSubstr("world 'endless', tick 1")));
}

constexpr const char* wanderers = R"(
component "Walker" { place = vec2(), trail = list(u8) }
system "wander" { write = "Walker", each = function(entity, walker, tick, world)
  walker.place = walker.place + vec2(math.random(), math.random(-1, 1))
  for _, step in pairs { left = 1, right = 2, up = 3 } do
    if math.random() < 0.2 then table.insert(walker.trail, step) end
  end
  if #walker.trail > 3 then entity:despawn() world:spawn { Walker = {} } end
end }
on_start(function(world) for _ = 1, math.random(2, 3) do world:spawn { Walker = {} } end end))";

TEST(States, TenThousandWorldsHoldNoMoreThanTheThreadsAndHashAlike) {
  const auto hashes_on = [](unsigned threads) {
    const Game game = load(wanderers);
    std::vector<World> worlds;
    worlds.reserve(10'000);
    for (std::uint64_t seed = 0; seed < 10'000; ++seed) worlds.emplace_back(game, WorldOptions{seed});
    Workers{threads}.run([&] { parallel_for(worlds.size(), [&](std::size_t at) { step(worlds[at], 3); }); });
    EXPECT_LE(script_usage(game).lua_states, threads);
    std::vector<std::uint64_t> hashes;
    hashes.reserve(worlds.size());
    for (const World& world : worlds) hashes.push_back(world.hash());
    return hashes;
  };
  EXPECT_EQ(hashes_on(1), hashes_on(4));
}

TEST(States, AForkContinuesIdenticallyAndLeavesItsSourceAlone) {
  World world{load(wanderers), {.seed = 5}};
  step(world, 10);
  const std::uint64_t before = world.hash();
  World fork = world.fork();
  step(fork, 30);
  EXPECT_EQ(world.hash(), before);
  step(world, 30);
  EXPECT_EQ(world.hash(), fork.hash());
  EXPECT_NE(world.hash(), before);
}

/// What a plain Lua state makes of the function `main`, and then what a script does.
void expect_as_in_plain_lua(const std::string& lua) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> plain{luaL_newstate(), lua_close};
  luaL_openlibs(plain.get());
  ASSERT_EQ(luaL_dostring(plain.get(), (lua + " return main()").c_str()), LUA_OK)
      << lua_tostring(plain.get(), -1);
  const World world{
      load(lua + " resource 'Out' { text = text() } on_start(function(world) world.Out.text = main() end)")};
  EXPECT_EQ(*static_cast<const std::string*>(world.resource(world.game().type("Out"))),
            lua_tostring(plain.get(), -1));
}

TEST(Library, TheMeteredTextMeansWhatTheSourceDoes) {
  expect_as_in_plain_lua(R"lua(
    local function id(...) return ... end
    function main()
      local out <const> = {}
      local t = { a = 1; ["b"] = 0x1p4, id { c = 3e+0 }, [ [[d]] ] = 'x\'\z
                  y' }
      (function() out[#out + 1] = t.b end)() --[==[ ]] while ]==]
      local n = 0
      ::top:: n = n + 1 if n < 3 then goto top end
      repeat local done = n > 4; n = n + 1 until done
      for i = 1, 3 do if i == 2 then goto continue end out[#out + 1] = i ::continue:: end
      while n > 0 do n = n // 2 if n == 1 then break end end
      local o = { m = function(self, x) return x.k end }
      function o.deep(...) return select("#", ...) end
      out[#out + 1] = o:m { k = -2 ^ 2 .. 1 } .. o.deep(id(1, nil)) .. #{ x = 1, 2 } .. t[1].c .. t.d .. (~n & 7 | 1 << 4)
      return table.concat(out, " ") .. n;
    end)lua");
}

TEST(Library, PatternsAndTablesAgreeWithLuasOwn) {
  expect_as_in_plain_lua(R"lua(
    function main()
      local out = {}
      local function note(ok, ...)
        local all = table.pack(...)
        for at = 1, all.n do all[at] = tostring(all[at]) end
        out[#out + 1] = ok and table.concat(all, ",") or "error"
      end
      local pieces = { "a", "b", ".", "%a", "%d", "%S", "%p", "[ab]", "[^a-c]", "[]]", "[%d-]", "*", "+", "-", "?", "(", ")", "()", "(a*)",
                       "(%w+)", "^", "$", "%1", "%b()", "%f[%w]", " ", "%", "[", "" }
      local subjects = { "", "aab", "ab 12-b]", "(a(b))a.", "baab aab" }
      local seed = 1
      local function pick(list) seed = (seed * 1103515245 + 12345) % (1 << 31) return list[seed // 7 % #list + 1] end
      for _ = 1, 4000 do
        local s, p = pick(subjects), pick(pieces) .. pick(pieces) .. pick(pieces) .. pick(pieces)
        note(pcall(string.find, s, p, pick { 1, 2, -3, 20 }))
        note(pcall(string.match, s, p))
        note(pcall(string.gsub, s, p, pick { "<%0>", "%1%%", { a = "A" }, string.upper }, pick { 1, 99 }))
        note(pcall(function() local all = "" for x in s:gmatch(p) do all = all .. x .. ";" end return all end))
      end
      local list = { 5, 3, 8 }
      table.insert(list, 1) table.insert(list, 2, 9)
      note(true, table.remove(list, 1), table.remove(list), table.remove({}), table.unpack(table.move(list, 1, 3, 2)))
      note(pcall(table.insert, list, 9, 1))
      table.sort(list, function(a, b) return a > b end)
      note(true, table.concat(list, "-", 2, 3), ("ab"):rep(3, "/"), ("%5.1f|%q"):format(2.25, "a"), ("a.b"):find(".", 1, true))
      return table.concat(out, "\n")
    end)lua");
}

}  // namespace
}  // namespace orrery::test
