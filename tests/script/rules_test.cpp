#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>
#include <orrery/physics/physics.hpp>

#include "fixture.hpp"

namespace orrery::test {
namespace {

constexpr const char* things =
    R"(component "Thing" { a = i8(), b = u8(), c = i16(), d = u16(), e = i32(), f = u32(), g = i64(), h = u64(), )"
    R"(real = f32(), wide = f64(), share = f32(0, { min = 0, max = 0.1 }), level = u8(1, { min = 1, max = 9 }), on = bool(), )"
    R"(name = text(), other = entity(), mood = enum { "calm", "angry" }, place = vec3({ min = -5 }), turn = quat(), )"
    R"(scores = list(u8, { max = 9 }), maybe = optional(u8), bag = list(record { kind = text(), count = u8(1, { max = 5 }) }) } )"
    R"(component "Tag" {} resource "Score" { points = u8() } event "Died" { who = entity() })";

std::string with_thing(const std::string& body) {
  return run("local e = world:spawn { Thing = {} } local t = e.Thing " + body, things);
}

TEST(Writes, EachIntegerTakesItsWholeRangeAndNoMore) {
  EXPECT_EQ(with_thing(R"(
    for name, range in pairs { a = { -128, 127 }, b = { 0, 255 }, c = { -32768, 32767 }, d = { 0, 65535 },
                               e = { -1 << 31, (1 << 31) - 1 }, f = { 0, (1 << 32) - 1 }, level = { 1, 9 } } do
      for side, step in ipairs { -1, 1 } do
        t[name] = range[side]
        assert(not pcall(function() t[name] = range[side] + step end) and t[name] == range[side], name)
      end
    end
    t.g = math.mininteger t.h = math.maxinteger t.b = 3.0
    assert(t.g == math.mininteger and t.h == math.maxinteger and math.type(t.b) == "integer")
    t.h = 2 ^ 63 t.share = 0.1
    assert(t.h == 2 ^ 63))"),
            "");
}

TEST(Writes, WhatDoesNotFitIsAnErrorWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"t.b = 256", "Thing.b must be a whole number from 0 to 255, and cannot be 256"},
      {"t.b = 1.5", "cannot be 1.5"},
      {"t.b = '3'", "cannot be '3'"},
      {"t.b = nil", "cannot be nil"},
      {"t.g = 2 ^ 63", "Thing.g must be a whole number"},
      {"t.h = -1", "Thing.h must be a whole number"},
      {"t.h = 2 ^ 64", "Thing.h must be a whole number"},
      {"t.real = 0 / 0", "Thing.real must be a finite f32, and cannot be nan"},
      {"t.real = 1e39", "finite f32"},
      {"t.wide = math.huge", "finite f64"},
      {"t.share = 0.11", "Thing.share must be from 0 to 0.1"},
      {"t.on = 1", "true or false"},
      {"t.name = 1", "a string"},
      {"t.other = 1", "an entity"},
      {"t.mood = 'angy'", "did you mean 'angry'?"},
      {"t.mood = 1", "one of calm, angry"},
      {"t.place.y = -6", "Thing.place must be at least -5"},
      {"t.place = vec3(0, 0, -6)", "at least -5"},
      {"t.place = vec2(1, 2)", "a vec3"},
      {"t.place = { x = 1, q = 2 }", "a vec3"},
      {"t.turn = vec4()", "a quat"},
      {"t.scores = { 1, 10 }", "from 0 to 9"},
      {"t.scores[1] = 10", "from 0 to 9"},
      {"t.scores[2] = 1", "has 0 items, so there is no position 2"},
      {"t.scores = { 1, nil, 3 }", "no gaps"},
      {"t.bag = { { count = 6 } }", "Thing.bag.count must be"},
      {"t.levle = 1", "Thing has no field 'levle'; did you mean 'level'?"},
      {"e.Thing = { levle = 1 }", "did you mean 'level'?"},
      {"e.Thign = {}", "did you mean 'Thing'?"},
      {"e:despwan()", "did you mean 'despawn'?"},
      {"world.spawn {}", "with a colon"},
      {"world:spwan {}", "did you mean 'spawn'?"},
      {"world.Score.points = -1", "Score.points must be"},
      {"world:spawn { Thing = { level = 0 } }", "from 1 to 9"},
      {"world:emit('Died', { woh = e })", "Died has no field 'woh'"},
      {"local _ = e.Score", "'Score' is a resource, not a component"},
      {"error { 1 }", "the script raised a table"},
      {"table.sort { 1, 'a' }", "attempt to compare"},
  };
  for (const auto& [lua, message] : cases)
    EXPECT_THAT(with_thing(lua), AllOf(StartsWith("game.lua:2: "), HasSubstr(message))) << lua;
}

TEST(Writes, OneThatFailsChangesNothing) {
  EXPECT_EQ(with_thing(R"(
    t.scores, t.place = { 1, 2 }, { 1, 2, 3 }
    assert(not pcall(function() t.scores = { 3, 4, 10 } end) and not pcall(function() t.place = { 4, 5, -9 } end))
    assert(not pcall(function() e.Thing = { b = 1, level = 0 } end))
    assert(#t.scores == 2 and t.scores[1] == 1 and t.place == vec3(1, 2, 3) and t.b == 0))"),
            "");
}

TEST(Writes, ASystemCannotWriteWhatItReads) {
  World world{load(std::string{things} + R"(
system "peek" { read = "Thing", each = function(_, thing) thing.place.x = 1 end }
scene { { Thing = {} } })")};
  EXPECT_THAT(error_of([&] { world.step(); }),
              HasSubstr("game.lua:2: cannot write Thing.place, which this system only reads"));
  World asked{load(std::string{things} +
                   "system 's' { run = print, when = function(world) world.Score.points = 1 end }")};
  EXPECT_THAT(error_of([&] { asked.step(); }), HasSubstr("conditions and measures only read"));
}

TEST(Values, ListsRecordsAndOptionalsWorkInPlace) {
  EXPECT_EQ(with_thing(R"(
    table.insert(t.scores, 7) table.insert(t.scores, 1, 9) t.scores[#t.scores + 1] = 2
    table.sort(t.scores)
    assert(table.concat(t.scores, " ") == "2 7 9" and table.remove(t.scores, 1) == 2 and t.scores[3] == nil)
    t.bag = { { kind = "b" }, { kind = "a", count = 3 }, { kind = "c" } }
    t.bag[1].count = 2
    table.sort(t.bag, function(x, y) return x.kind < y.kind end)
    assert(table.remove(t.bag, 1).count == 3 and t.bag[1].kind == "b" and t.bag[1].count == 2 and #t.bag == 2)
    assert(t.maybe == nil) t.maybe = 4 assert(t.maybe == 4) t.maybe = nil assert(t.maybe == nil)
    local old = copy(t)
    t.b, t.other = 5, e
    assert(old.b == 0 and t.other == e and ({ [e] = true })[t.other] and tostring(t.scores) == "[7,9]")
    local twin = world:spawn { Thing = t, Tag = true }
    assert(twin.Thing.bag[2].kind == "c" and twin.Tag and not e.Tag)
    twin.Tag = nil assert(not twin.Tag))"),
            "");
}

TEST(Values, AViewOfWhatWasReplacedIsRefusedSoThatASwapLosesNothing) {
  const std::string pair = R"(t.bag = { { kind = "a" }, { kind = "b" } } local bag = t.bag
    local twin = world:spawn { Thing = {} } )";
  for (const char* lua :
       {"bag[1], bag[2] = bag[2], bag[1]", "local first = bag[1] bag[1] = bag[2] bag[2] = first",
        "local first = bag[1] table.remove(bag, 1) print(first.kind)",
        "local last = bag[2] bag[2] = nil bag[2] = {} print(last.kind)",
        "t.bag, twin.Thing.bag = twin.Thing.bag, t.bag", "e.Thing, twin.Thing = twin.Thing, e.Thing"})
    EXPECT_THAT(with_thing(pair + lua), HasSubstr("keep the old one with copy()")) << lua;
  EXPECT_EQ(with_thing(pair + R"(
    bag[1], bag[2] = copy(bag[2]), copy(bag[1])
    local first = bag[1]
    bag[1] = first bag[2] = { kind = "c" }
    assert(first.kind == "b" and first == bag[1] and first ~= bag[2] and t ~= twin.Thing and t ~= vec3())
    e.Thing = { b = 7 }
    assert(t.b == 7 and #bag == 0))"),
            "");
}

TEST(Values, EntitiesAndVectorsJoinText) {
  EXPECT_EQ(with_thing(R"lua(assert("a" .. e .. 1 == "a0v11" and vec2(1, 2) .. e == "vec2(1, 2)0v1"))lua"),
            "");
  EXPECT_THAT(with_thing("print(e .. nil)"), HasSubstr("what `..` joins"));
}

TEST(Values, VectorsHaveArithmeticAndWriteThroughTheirAxes) {
  EXPECT_EQ(with_thing(R"lua(
    local v = vec3(3, 0, 4)
    assert(v:length() == 5 and v:normalized() == vec3(0.6, 0, 0.8) and v:limited(2.5) == v / 2 and v:distance(vec3()) == 5)
    assert(v:dot(vec3(1)) == 7 and vec3(1, 0, 0):cross(vec3(0, 1, 0)) == vec3(0, 0, 1) and 2 * v - v == -(-v))
    assert(v:lerp(vec3(), 0.5) == v * 0.5 and vec2():normalized() == vec2() and tostring(v) == "vec3(3, 0, 4)")
    assert((rotation(vec3(0, 1, 0), math.pi / 2) * vec3(1, 0, 0)):distance(vec3(0, 0, -1)) < 1e-9)
    t.turn = { degrees = { 0, 90, 0 } }
    assert((t.turn * t.turn * vec3(1, 0, 0)):distance(vec3(-1, 0, 0)) < 1e-6)
    local old = t.place
    t.place = v t.place.y = 2 t.place = { z = 1 }
    assert(old == vec3() and t.place == vec3(3, 2, 1) and v.y == 0))lua"),
            "");
  EXPECT_THAT(with_thing("local _ = vec3() + vec2()"), HasSubstr("a vec3 and a vec2 do not go together"));
  EXPECT_THAT(with_thing("vec3():lenght()"), HasSubstr("did you mean 'length'?"));
}

TEST(Values, AReferenceThatIsKeptFollowsItsEntityOrSaysThatItHasGone) {
  EXPECT_EQ(with_thing(R"(
    t.bag = { { kind = "kept" } }
    local item, first = t.bag[1], world:spawn { Thing = { b = 1 } }
    for _ = 1, 5000 do world:spawn { Thing = {} } table.insert(t.bag, {}) end
    e.Tag = true
    t.b = 9
    assert(item.kind == "kept" and e.Thing.b == 9 and first.Thing.b == 1))"),
            "");
  EXPECT_THAT(with_thing("e:despawn() world:spawn { Thing = {} } t.b = 1"),
              HasSubstr("the entity 0v1 is gone"));
  EXPECT_THAT(with_thing("local p = t.place e.Thing = nil p.x = 1"), HasSubstr("has no Thing any longer"));
  EXPECT_THAT(with_thing("t.bag = { {} } local item = t.bag[1] t.bag = {} item.count = 1"),
              HasSubstr("no longer there"));
}

TEST(Queries, FindEntities) {
  EXPECT_EQ(run(R"(
    local function at(x, more) more.Transform = { position = { x, 0, 0 } } return world:spawn(more) end
    local a, b, c = at(0, { Thing = {} }), at(5, { Thing = { b = 2 }, Name = "Bee" }), at(2, { Thing = {}, Tag = {} })
    assert(world:count("Thing") == 3 and #world:all("Thing", "not Tag") == 2 and world:first("Tag") == c and world.size == 3)
    assert(world:nearest(a, "Thing") == c and select(2, world:nearest(vec3(9, 0, 0), "Thing")) == 4 and world:named("Bee") == b)
    local sum = 0
    for _, transform, thing in world:each("Transform", "Thing", "not Tag") do sum = sum + transform.position.x * thing.b end
    assert(sum == 10)
    c:set_parent(b) assert(c:world_position() == vec3(7, 0, 0) and c.Parent.entity == b)
    c:set_parent(nil) assert(c.Transform.position.x == 7))",
                things),
            "");
}

TEST(Queries, DespawnsAndRemovalsWaitForTheOutermostLoop) {
  EXPECT_EQ(run(R"(
    for _ = 1, 3 do world:spawn { Thing = { b = 1 }, Tag = {} } end
    local visits = 0
    for e, thing in world:each("Thing") do
      for other in world:each("Tag") do other.Tag = nil end
      e:despawn() e:despawn()
      world:spawn { Thing = {} }.Thing.b = 2
      assert(e.Tag and not e:alive())
      visits = visits + thing.b
    end
    assert(visits == 3 and world:count("Thing") == 3 and world:count("Tag") == 0)
    for e in world:each("Thing") do e:despawn() break end
    pcall(function() for e in world:each("Thing") do e:despawn() error "out" end end)
    assert(world.size == 1))",
                things),
            "");
}

TEST(Queries, ASystemFiltersAndHasOptionalComponents) {
  World world{load(R"(
component "A" { n = u8() } component "B" { n = u8(5) } component "In" {} component "Out" {}
system "s" { write = "A", optional = "B", with = "In", without = "Out", each = function(_, a, b) a.n = b and b.n or 1 end }
scene { { A = {}, In = {} }, { A = {}, In = {}, B = {} }, { A = {} }, { A = {}, In = {}, Out = {} } })")};
  world.step();
  EXPECT_THAT(components(world, "A"), ElementsAre(R"({"n":1})", R"({"n":5})", R"({"n":0})", R"({"n":0})"));
}

TEST(Rules, RandomStreamsFollowTheSeedTheTickAndTheEntity) {
  const Game game = load(R"(
component "Roll" { n = i64() }
system "roll" { write = "Roll", each = function(_, roll) roll.n = math.random(1 << 50) end }
on_start(function(world)
  for _ = 1, world.name == "few" and 2 or 3 do world:spawn { Roll = {} } end
  assert(world:stream("a")() == world:stream("a")() and world:stream("a", 1)() ~= world:stream("a", 2)())
  local seen = {}
  for _ = 1, 200 do seen[math.random(-1, 1)] = true end
  assert(seen[-1] and seen[0] and seen[1] and not seen[2] and not seen[-2])
end))");
  const auto rolls = [&](const WorldOptions& options, int ticks) {
    World world{game, options};
    step(world, ticks);
    return components(world, "Roll");
  };
  EXPECT_EQ(rolls({1, "few"}, 1)[1], rolls({1}, 1)[1]);
  EXPECT_NE(rolls({1}, 1)[0], rolls({1}, 1)[1]);
  EXPECT_NE(rolls({1}, 1), rolls({2}, 1));
  EXPECT_NE(rolls({1}, 1), rolls({1}, 2));
}

struct Ping {
  std::uint8_t n;
};

TEST(Rules, EventsAndTimersReachLuaAndCpp) {
  Game game;
  game.system("echo", [](Events<Ping> pings, Emit<Ping> emit) {
    for (const Ping& ping : pings) {
      if (ping.n == 1) emit({2});
    }
  });
  World world{load(R"(
rates { tick = 10 }
event "Ping" { n = u8() } event "Stop" {}
resource "Log" { text = text(), timer = u64() }
on_start(function(world)
  world:emit("Ping", { n = 1 })
  world.Log.timer = world:emit_every(0.2, "Ping", { n = 3 })
  world:emit_after(0.5, "Stop")
end)
on_event("Ping", function(world, ping, tick) world.Log.text = world.Log.text .. ping.n .. "@" .. tick.number .. " " end)
system "stop" { on = { Stop = function(world) world:cancel_timer(world.Log.timer) world:enable("stop", false) end } })",
                   game)};
  step(world, 10);
  EXPECT_THAT(resource(world, "Log"), HasSubstr(R"("1@1 2@1 3@2 3@4 ")"));
  EXPECT_FALSE(world.enabled("stop"));
}

struct Move {
  float speed;
};

TEST(Rules, PlayersJoinSendAndLeave) {
  World world{load(R"(
input "Move" { speed = f32(0, { min = 0, max = 5 }) }
component "Runner" { speed = f32() }
resource "Book" { left = list(text) }
on_join(function(world, player) player.Runner = {} assert(world:player(player.PlayerSeat.id) == player) end)
on_input("Move", function(world, player, move)
  if move.speed == 4 then return "four is unlucky" end
  player.Runner.speed = move.speed
end)
on_leave(function(world, player) table.insert(world.Book.left, player.PlayerSeat.name) end))")};
  world.step({player_joins("a", "Ann"), player_sends("a", Move{2}), player_sends("a", Move{4}),
              player_sends("a", Move{6})});
  EXPECT_THAT(components(world, "Runner"), ElementsAre(R"({"speed":2.0})"));
  ASSERT_EQ(world.events<InputRefused>().size(), 2);
  EXPECT_EQ(world.events<InputRefused>()[0].reason, "four is unlucky");
  EXPECT_THAT(world.events<InputRefused>()[1].reason, HasSubstr("from 0 to 5"));
  world.step({player_leaves("a")});
  EXPECT_EQ(resource(world, "Book"), R"({"left":["Ann"]})");
  EXPECT_EQ(world.size(), 0);
}

TEST(Rules, PhysicsCastsBlowsAndEvents) {
  World world{load(R"(
physics { gravity = { 0, -20, 0 } }
resource "Seen" { landed = bool(), sensed = bool(), ray = f32(), shape = f32(), hits = u8(), overlaps = u8() }
scene {
  { Name = "Floor", Transform = { position = { 0, -0.5, 0 }, scale = { 40, 1, 40 } }, Body = { motion = "fixed" } },
  { Name = "Ball", Transform = { position = { 0, 3, 0 } }, Body = { collider = "sphere", mass = 1, reports_contacts = true } },
  { Transform = { position = { 0, 1.5, 0 } }, Body = { motion = "fixed", sensor = true } },
  { Name = "Hero", Transform = { position = { 0, 1, 5 } }, Character = { walk = { 2, 0, 0 } } },
}
on_event("ContactEvent", function(world, contact)
  if contact.touch == "began" and contact.other.Name.text == "Floor" and not world.Seen.landed then
    world.Seen.landed = true
    contact.body:impulse { -3, 0, 0 }
  end
end)
on_event("SensorEvent", function(world, event) world.Seen.sensed = event.visitor == world:named "Ball" end)
system "look" { when = function(world) return world.tick == 1 end, run = function(world)
  local down, seen = vec3(0, -1, 0), world.Seen
  seen.ray = world:cast_ray({ 0, 10, 0 }, down, { ignore = world:named "Ball" }).distance
  seen.shape = math.floor(world:cast_shape({ position = { 9, 10, 0 }, size = 2 }, down).distance + 0.5)
  seen.hits = #world:cast_ray_all({ 0, 10, 0 }, down, { sensors = true }) + #world:cast_shape_all({ position = { 9, 10, 0 } }, down)
  seen.overlaps = #world:overlap { collider = "box", size = 8 }
  assert(world:cast_ray({ 0, 10, 0 }, down, { reach = 1 }) == nil)
end })")};
  step(world, 90);
  EXPECT_EQ(resource(world, "Seen"),
            R"({"landed":true,"sensed":true,"ray":10.0,"shape":9.0,"hits":4,"overlaps":2})");
  world.each([](const Name& name, const Transform& transform) {
    EXPECT_EQ(transform.position.x < -1, name.text == "Ball");
    EXPECT_EQ(transform.position.x > 2, name.text == "Hero");
  });
  EXPECT_THAT(run("world:overlap {}"), HasSubstr("`physics {}`"));
}

TEST(Rules, TheBusCarriesMessagesWorldsAndEntities) {
  Host host;
  host.create("lobby", load(R"(
parameters { level = u8(1), title = text() }
event "Hello" { text = text() }
component "Hero" { gold = u8(7) }
resource "Heard" { lines = list(text) }
on_start(function(world)
  world:subscribe "news"
  if world.name == "lobby" then world:create_world("cave", { seed = 9, parameters = { level = 3, title = "Deep" } }) end
end)
on_message("WorldRequestDone", function(world, done, envelope)
  assert(done.error == "", done.error)
  if envelope.reply_to > 1 then return end
  world:move_to_world(world:spawn { Hero = {} }, done.world)
  world:send_to_world("cave", "Hello", { text = "post" })
  world:publish("news", "Hello", { text = "topic" })
  world:broadcast("Hello", { text = "all" })
end)
on_message("Hello", function(world, hello, envelope)
  table.insert(world.Heard.lines, hello.text .. " from " .. envelope.from)
  if hello.text == "post" then world:reply(envelope, "Hello", { text = "reply" }) world:unsubscribe "news" end
end))"));
  EXPECT_TRUE(host.step_until(6).empty());
  ASSERT_NE(host.find("cave"), nullptr);
  const World& cave = *host.find("cave");
  EXPECT_EQ(cave.seed(), 9);
  EXPECT_EQ(resource(cave, "Parameters"), R"({"level":3,"title":"Deep"})");
  EXPECT_THAT(components(cave, "Hero"), ElementsAre(R"({"gold":7})"));
  EXPECT_EQ(resource(cave, "Heard"), R"({"lines":["post from lobby","topic from lobby","all from lobby"]})");
  EXPECT_EQ(host.find("lobby")->size(), 0);
  EXPECT_THAT(resource(*host.find("lobby"), "Heard"), HasSubstr("reply from cave"));
}

}  // namespace
}  // namespace orrery::test
