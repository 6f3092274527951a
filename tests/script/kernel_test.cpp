/// Each function here runs twice: as it is, and with a call in it that only Lua can make.

#include "fixture.hpp"

namespace orrery::test {
namespace {

std::string game_with(const std::string& body, bool general) {
  return R"(component "A" { x = f32(), wide = f64(), n = i32(), small = u8(), big = i64(), on = bool(), at = vec3(), share = f32(0, { min = -9, max = 9 }) }
component "B" { x = f32(), n = i16(), at = vec3() }
component "Odd" {}
resource "Wind" { push = f32(0.3), gusts = u8(3) }
parameters { rate = f64(1.5) }
local SPEED, UP, config, max = 2.5, vec3(0, 1, 0), { limit = 7 }, math.max
STEP = 3
system "s" { write = "A", read = "B", each = function(entity, a, b, tick, world) )" +
         std::string{general ? "type(entity) " : ""} + body + R"( end }
on_start(function(world)
  local function real() return math.random(-8, 8) * (math.random() < 0.5 and 1 or math.random()) end
  local function whole() return math.random(-8, 8) end
  for at = 1, 300 do
    world:spawn { A = { x = real(), wide = real(), n = whole(), small = math.random(0, 9), big = whole(), on = at % 3 == 0, at = { real(), 1, real() } },
                  B = { x = real(), n = whole(), at = { 1, real(), real() } }, Odd = at % 7 == 0 or nil }
  end
end))";
}

/// Returns the error, which must be the same too.
std::string expect_same(const std::string& body, bool qualifies = true) {
  SCOPED_TRACE(body);
  const Game quick = load(game_with(body, false));
  const Game general = load(game_with(body, true));
  EXPECT_EQ(script_usage(quick).column_systems.size(), qualifies ? 1 : 0);
  EXPECT_TRUE(script_usage(general).column_systems.empty());
  World first{quick};
  World second{general};
  const std::string error = error_of([&] { step(first, 3); });
  EXPECT_EQ(error, error_of([&] { step(second, 3); }));
  EXPECT_EQ(first.hash(), second.hash());
  return error;
}

TEST(Kernel, GivesWhatLuaGives) {
  for (const char* body : {
           "a.x = a.x + b.x * tick.dt",
           "a.x = a.x / 3 a.wide = a.x * 3",
           "a.at = a.at + b.at * tick.dt * SPEED - UP / 2 a.at.y = -a.at.x",
           "local old = a.at a.at = -b.at a.x = old.z",
           "a.x, a.wide = a.wide, a.x a.n, a.n = 1, 2",
           "a.small = max(0, a.small - STEP) a.n = math.min(a.n * b.n, config.limit, tick.number)",
           "if a.on and a.x > 0 then a.n = 1 elseif not a.on or b.n == 2 then a.n = 2 else a.on = false end",
           R"(if a.n < 0 then return end local d = 1
              if a.x >= b.x then d = 0.5 return elseif a.n ~= 3 then d = -d end a.x = a.x + d)",
           "if b.n ~= 0 then a.n = a.n // b.n a.big = a.big % b.n end a.wide = a.wide % 1.5 + a.x // -2",
           "a.wide = a.n * 0 a.x = -(a.n - a.n)",
           "a.wide = max(a.n, a.x) * 0",
           R"(a.wide = math.floor(a.x) + math.ceil(b.x) * 0 a.n = math.abs(a.n)
              a.x = math.sqrt(a.x ^ 2) + math.sin(b.x) * math.cos(a.n) ^ 3)",
           "a.share = math.clamp(a.x * 4, -9, 9.0) a.on = a.on == (b.n > 0)",
           "a.x = a.x + world.Wind.push * world.Wind.gusts * world.parameters.rate * math.pi",
           "a.big = a.big * 1000000000 + 1",
           "if a.n > 100 then a.small = -1 a.x = 0 / 0 end",
       }) {
    EXPECT_EQ(expect_same(body), "") << body;
  }
}

TEST(Kernel, FailsWhereLuaFails) {
  for (const char* body :
       {"a.small = a.small - 1", "a.n = a.n / 2", "a.n = 1 // b.n", "a.n = a.n % b.n", "a.x = a.x * 1e20",
        "a.wide = 1 / b.n", "a.share = a.share + b.x", "a.small = 300 a.small = 0", "a.at = b.at / 0",
        "if a.x == 8 and b.n > 4 or a.small == 9 and a.n == 8 then a.n = 0.5 end"}) {
    EXPECT_THAT(expect_same(body), HasSubstr("game.lua:8: ")) << body;
  }
}

TEST(Kernel, LeavesToLuaWhatItCannotDo) {
  for (const char* body :
       {"a.x = math.random()", "for _ = 1, 2 do a.n = a.n + 1 end", "local p = a.at p.x = 1",
        "entity.A.x = 1", "b.x = 1", "a.n = a.n & 1", "if a.n then a.x = 1 end", "a.x = a.on and 1 or 2",
        "world.Wind.push = 1", "a.on = 1", "local alias = a alias.x = 1"}) {
    expect_same(body, false);
  }
}

TEST(Kernel, AgreesOnRandomFunctions) {
  Random random{7};
  const auto pick = [&](std::initializer_list<std::string> choices) {
    return choices.begin()[random.below(choices.size())];
  };
  const auto number = [&](const auto& self, int depth) -> std::string {
    if (depth == 0)
      return pick(
          {"a.x", "a.wide", "a.n", "a.big", "b.x", "b.n", "v", "0", "2", "-3", "0.5", "0.0", "tick.dt"});
    const std::string left = self(self, depth - 1);
    const std::string right = self(self, static_cast<int>(random.below(depth)));
    const std::string sign = pick({" + ", " - ", " * ", " + ", " - ", " * ", " / ", " // ", " % "});
    return pick({"(" + left + sign + right + ")", "(" + left + sign + right + ")",
                 "math.max(" + left + ", " + right + ")", "math.min(" + left + ", " + right + ")",
                 "math.floor(" + left + ")", "math.abs(" + left + ")", "(- " + left + ")"});
  };
  int succeeded = 0;
  for (int trial = 0; trial < 120; ++trial) {
    std::string body = "local v = 1";
    for (int statement = 0; statement < 3; ++statement) {
      const std::string target =
          pick({" v = ", " a.x = ", " a.wide = ", " a.wide = ", " a.big = math.floor "});
      const std::string assignment = target + "(" + number(number, 2) + ")";
      const std::string condition = number(number, 1);
      body += random.chance(0.5F) ? assignment : " if " + condition + " < b.x then" + assignment + " end";
    }
    succeeded += expect_same(body).empty() ? 1 : 0;
  }
  EXPECT_GT(succeeded, 30);
}

}  // namespace
}  // namespace orrery::test
