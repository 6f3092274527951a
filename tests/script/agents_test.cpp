#include <thread>

#include <orrery/agents/agents.hpp>
#include <orrery/core/workers.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/players.hpp>

#include "fixture.hpp"

namespace orrery::test {
namespace {

/// Agents say things with `say(self, …)`, and the resource Log gathers them.
Game load_talking(const std::string& lua, Game game = {}) {
  return load(lua + R"(
rates { tick = 10 }
event "Said" { text = text() }
resource "Log" { text = text() }
function say(self, ...) self:emit("Said", { text = table.concat({ ... }, ":") }) end
on_event("Said", function(world, said) world.Log.text = world.Log.text .. said.text .. " " end))",
              std::move(game));
}

std::string log_of(const World& world) {
  return *static_cast<const std::string*>(world.resource(world.game().type("Log")));
}

std::string log_after(int ticks, const std::string& lua) {
  World world{load_talking(lua)};
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    for (const AgentFailed& failure : world.events<AgentFailed>()) ADD_FAILURE() << to_string(failure);
  }
  return log_of(world);
}

TEST(LuaAgents, TwoBuyersOfTheLastItemGetOneSaleAndOneRefusal) {
  EXPECT_EQ(log_after(2, R"(
resource "Stock" { left = u8(1) }
signal "Buy" {} signal "Sold" { ok = bool() }
agent "Market" { claims = "Stock", on = { Buy = function(self)
  local stock = self.world.Stock
  self:reply("Sold", { ok = stock.left > 0 })
  stock.left = math.max(0, stock.left - 1)
end } }
agent "Buyer" {
  state = { asked = u64() },
  on_start = function(self) self.state.asked = self:request("Market", "Buy") end,
  on = { Sold = function(self, sold) say(self, self.Name.text, tostring(sold.ok), tostring(self:answers() == self.state.asked)) end },
}
scene { { Buyer = {}, Name = "Ann" }, { Buyer = {}, Name = "Bo" } })"),
            "Ann:true:true Bo:false:true ");
}

TEST(LuaAgents, AFailedHandlerIsUndoneAndLeavesItsNeighboursAlone) {
  World world{load_talking(R"(
component "Health" { hp = u8(5) }
signal "Hit" { damage = u8() } signal "Steal" { from = entity() }
agent "Wolf" { supervise = { policy = "resume" }, on = {
  Hit = function(self, hit) say(self, "hit") self.Name = "Hurt" self.Health.hp = self.Health.hp - hit.damage end,
  Steal = function(self, steal) steal.from.Health.hp = 0 end,
} }
on_start(function(world)
  local weak, strong = world:spawn { Wolf = {}, Health = {} }, world:spawn { Wolf = {}, Health = 50 }
  world:send(weak, "Hit", { damage = 9 }) world:send(strong, "Hit", { damage = 9 }) world:send(strong, "Steal", { from = weak })
end))"),
              {.name = "den"}};
  world.step();
  EXPECT_THAT(components(world, "Health"), ElementsAre(R"({"hp":5})", R"({"hp":41})"));
  EXPECT_EQ(components(world, "Name").size(), 1);
  EXPECT_EQ(log_of(world), "hit ");
  ASSERT_EQ(world.events<AgentFailed>().size(), 2);
  EXPECT_EQ(
      world.events<AgentFailed>()[0].error,
      "game.lua:4: Health.hp must be a whole number from 0 to 255, and cannot be -4 (tick 1, entity 0v1)");
  EXPECT_THAT(world.events<AgentFailed>()[1].error,
              AllOf(StartsWith("game.lua:5:"), HasSubstr("belongs to its agent 'Wolf'")));
}

constexpr const char* bank = R"(
component "Wallet" { coins = u8(), debts = list(u8) } resource "Vault" { gold = u8() }
agent "Bank" { claims = { "Wallet", "Vault" } }
)";

TEST(LuaOwnership, ASystemThatTakesAClaimedTypeForWritingIsAMistake) {
  EXPECT_THAT(mistakes_in(bank + std::string{"system 'tax' { write = 'Wallet', each = print }"}),
              ElementsAre("game.lua:3: Wallet belongs to the system agent 'Bank', so the system 'tax' cannot "
                          "write it; read it, and send the agent a signal"));
}

TEST(LuaOwnership, EveryOtherWriteOfASystemToAClaimedTypeFailsAndNamesTheOwner) {
  for (const std::string write :
       {"e.Wallet.coins = 1", "e.Wallet = {}", "e.Wallet = nil", "table.insert(e.Wallet.debts, 1)",
        "world:spawn().Wallet = {}", "for _, wallet in world:each 'Wallet' do wallet.coins = 1 end",
        "world.Vault.gold = 1", "world.Vault = {}"}) {
    World world{load(bank + ("system 's' { run = function(world) local e = world:spawn { Wallet = {} } " +
                             write + " end }"))};
    EXPECT_THAT(error_of([&] { world.step(); }),
                AllOf(HasSubstr("game.lua:3: "), HasSubstr("belongs to the system agent 'Bank'")))
        << write;
  }
}

TEST(LuaOwnership, AClaimedTypeGetsItsFirstValuesAtTheStartInASpawnAndOnJoining) {
  World world{load(bank + std::string{R"(
on_start(function(world) world.Vault.gold = 9 end)
on_join(function(world, player)
  player.Wallet = { coins = 1 }
  player.Wallet.coins = 2
  local other = world:spawn { Wallet = { coins = 3 } }
  assert(not pcall(function() other.Wallet.coins = 4 end) and not pcall(function() world.Vault.gold = 4 end))
end))"})};
  world.step({player_joins("a", "Ann")});
  EXPECT_EQ(resource(world, "Vault"), R"({"gold":9})");
  EXPECT_THAT(components(world, "Wallet"), ElementsAre(HasSubstr(":2,"), HasSubstr(":3,")));
}

struct Mint {};

TEST(LuaOwnership, AClaimThatCppAddsLaterStopsAColumnSystemToo) {
  Game game = load(R"(
component "Coins" { count = u8() } scene { { Coins = {} } }
system "forge" { write = "Coins", each = function(_, coins) coins.count = 9 end })");
  ASSERT_THAT(script_usage(game).column_systems, ElementsAre("forge"));
  system_agent<Mint>(game).claims(game.type("Coins"));
  World world{game};
  EXPECT_THAT(error_of([&] { world.step(); }), AllOf(HasSubstr("'forge'"), HasSubstr("system agent 'Mint'")));
  EXPECT_THAT(components(world, "Coins"), ElementsAre(R"({"count":0})"));
}

TEST(LuaAgents, ARunawayHandlerFailsTheTick) {
  World world{
      load("agent 'Loop' { on_start = function() pcall(function() while true do end end) end } scene { "
           "{ Loop = {} } }",
           {}, {.steps = 100'000}),
      {.name = "den"}};
  EXPECT_THAT(error_of([&] { world.step(); }), AllOf(HasSubstr("game.lua:1: the instruction budget"),
                                                     HasSubstr("world 'den', tick 1, entity 0v1")));
  EXPECT_EQ(world.tick(), 0);
}

TEST(LuaAgents, HaveTimersTopicsAndAnswersForLater) {
  EXPECT_EQ(log_after(12, R"(
signal "Wake" { n = u8() } signal "Ask" {} signal "Answer" {} signal "News" {}
system_agent "Oracle" {
  state = { asker = recipient(), timer = u64() },
  on_start = function(self) self.state.timer = self:every(0.2, "Wake", { n = 1 }) end,
  on = {
    Ask = function(self) self.state.asker = self:sender() end,
    Wake = function(self)
      self:publish("news", "News")
      if self.tick.number > 4 then self:cancel(self.state.timer) self:send(self.state.asker, "Answer") end
    end,
  },
}
agent "Pupil" {
  on_start = function(self) self:subscribe "news" self:request(self.world:agent "Oracle", "Ask") self:after(0.7, "Wake") end,
  on = {
    News = function(self) say(self, "news", self.world.tick) self:unsubscribe "news" end,
    Answer = function(self) say(self, "answer", self.world.tick) end,
    Wake = function(self) self:request({ agent = "Oracle" }, "Ask", {}, 0.2) end,
    RequestTimedOut = function(self) say(self, "late", self.world.tick) end,
  },
}
scene { { Pupil = {} } })"),
            "news:3 answer:5 late:10 ");
}

TEST(LuaAgents, StartChildrenSpawnPrefabsAndWatch) {
  EXPECT_EQ(log_after(4, R"(
signal "Die" {}
prefab "Cub" { Young = { age = 1 }, Name = "Cub" }
agent "Young" { state = { age = u8() }, on_start = function(self) say(self, self.Name.text, self.state.age) end,
                on = { Die = function(self) self:despawn() end } }
agent "Mother" {
  state = { cub = entity(), stray = entity() },
  on_start = function(self)
    self.state.cub = self:start_child("Cub", { Young = { age = 2 } })
    self.state.stray = self:spawn "Cub"
    self:after(0.1, "Die")
  end,
  on = {
    Die = function(self)
      self:watch(self.state.stray) self:send(self.state.stray, "Die") self:stop(self.state.cub)
    end,
    AgentStopped = function(self, stopped)
      say(self, stopped.agent == self.state.cub and "cub" or "stray", tostring(stopped.agent:alive()))
      self:unwatch(stopped.agent)
    end,
  },
}
scene { { Mother = {} } })"),
            "Cub:2 Cub:1 cub:false stray:false ");
}

constexpr const char* wolves = R"(
component "Belly" { food = u8() }
component "Meat" { bites = u8(3) }
action "Beg" { effects = "has_meat", cost = 10 }
action "Hunt" {
  parameters = { prey = entity(), leaps = u8(1, { max = 9 }) }, effects = "has_meat", seconds = 0.3,
  consider = function(self) local prey = self.world:first "Meat" return prey and { prey = prey }, 2 end,
  run = function(self, hunt) self.Belly.food = hunt.prey.Meat.bites + math.random(0, 9) * 10 end,
}
action "Eat" { needs = "has_meat", effects = { "not has_meat", "not hungry" }, seconds = 0.2 }
agent "Wolf" {
  state = { hungry = bool(), has_meat = bool() },
  sense = function(self) if self.Belly.food == 0 then self.state.hungry = true end end,
  actions = { "Beg", "Hunt", "Eat" }, think_every = 0.1, mailbox = 8, plan_budget = { per_tick = 50 },
  goals = { { "fed", wants = { "not hungry" }, priority = 1 } },
}
parameters { wolves = u32(1), meat = bool(true) }
on_start(function(world)
  for _ = 1, world.parameters.wolves do world:spawn { Wolf = {}, Belly = {} } end
  if world.parameters.meat then world:spawn { Meat = {} } end
end)
system "look" { run = function(world)
  local mind = world:inspect(world:first "Wolf")
  local line = mind.goal and mind.goal .. ":" .. table.concat(mind.plan, ",") .. ":" .. mind.action .. ":" .. mind.cost .. " " or ""
  if not world.Log.text:find(line, 1, true) then world.Log.text = world.Log.text .. line end
end })";

TEST(LuaAgents, PlanTheCheapestWayWhichASystemCanInspect) {
  EXPECT_EQ(log_after(10, wolves), "fed:Hunt,Eat:Hunt:3.0 fed:Hunt,Eat:Eat:3.0 ");
  World barren{load_talking(wolves), {.parameters = {{"meat", "false"}}}};
  step(barren, 3);
  EXPECT_THAT(log_of(barren), StartsWith("fed:Beg,Eat:"));
}

TEST(LuaAgents, HashAlikeOnAnyThreadsAndInAForkInMidPlan) {
  const auto hash_on = [](unsigned threads) {
    World world{load_talking(wolves), {.parameters = {{"wolves", "3000"}}}};
    Workers{threads}.run([&] {
      step(world, 2);
      EXPECT_EQ(inspect_agent(world, Entity{0, 1})->plan.phase, PlanView::Phase::acting);
      World fork = world.fork();
      step(world, 8);
      step(fork, 8);
      EXPECT_EQ(world.hash(), fork.hash());
    });
    EXPECT_THAT(components(world, "Belly"), testing::Each(testing::EndsWith("3}")));
    return world.hash();
  };
  EXPECT_EQ(hash_on(1), hash_on(4));
}

TEST(LuaAgents, WorkflowsRetryAndUndo) {
  EXPECT_EQ(log_after(20, R"(
signal "Arrived" {}
action "Pay" { parameters = { coins = u8(1) }, run = function(self, pay) say(self, "pay", pay.coins) end,
               undo = function(self, pay) say(self, "refund", pay.coins) end }
action "Walk" { start = function(self) self:after(0.2, "Arrived") end, run = function() return "waiting" end }
action "Board" { retries = 1, retry_seconds = 0.1, run = function(self) say(self, "board") return false end }
agent "Traveller" {
  actions = { "Pay", "Walk", "Board" },
  workflows = { trip = { { "Pay", coins = 5 }, "Walk", "Board" } },
  on_start = function(self) self:perform "trip" end,
  on = {
    Arrived = function(self) self:finish_step() end,
    PlanEnded = function(self, ended)
      say(self, ended.goal, tostring(ended.succeeded))
      if ended.goal == "trip" then self:perform("tip", { "Pay", { "Pay", coins = 2 } }) end
    end,
  },
}
scene { { Traveller = {} } })"),
            "pay:5 board board refund:5 trip:false pay:1 pay:2 tip:true ");
}

struct Echo {
  int heard;
};
struct Shout {
  int volume;
};

TEST(LuaAgents, TalkWithCppAgents) {
  Game game;
  entity_agent<Echo>(game).on([](Self& self, Echo& echo, const Shout& shout) {
    ++echo.heard;
    self.reply(Shout{shout.volume / 2});
  });
  World world{load_talking(R"(
agent "Caller" {
  on_start = function(self) self:send(self.world:first "Echo", "Shout", { volume = 8 }) end,
  on = { Shout = function(self, shout) say(self, shout.volume) if shout.volume > 1 then self:reply("Shout", shout) end end },
}
scene { { Echo = {} }, { Caller = {} } })",
                           game)};
  step(world, 2);
  EXPECT_EQ(log_of(world), "4 2 1 ");
  EXPECT_THAT(components(world, "Echo"), ElementsAre(R"({"heard":3})"));
}

TEST(LuaAgents, DoSlowWorkAndReachOtherWorlds) {
  const Game game = load_talking(R"(
signal "Sum" { total = u32() }
work "Add" { request = { up_to = u32() }, run = function(request)
  local total = 0
  for n = 1, request.up_to do total = total + n end
  return "Sum", { total = total }
end }
system_agent "Clerk" {
  on_start = function(self)
    if self.world.name == "here" then self:start_work("Add", { up_to = 100 }) self:start_work("Add", { up_to = 100000 }) end
  end,
  on = {
    Sum = function(self, sum)
      say(self, sum.total, self:sender().world)
      if self.world.name == "here" then self:send({ agent = "Clerk", world = "there" }, "Sum", sum) end
    end,
    WorkFailed = function(self, failed) say(self, failed.error) end,
  },
})");
  Host host;
  host.create("here", game);
  host.create("there", game);
  host.step();
  while (host.work_in_progress() > 0) std::this_thread::yield();
  EXPECT_TRUE(host.step_until(5).empty());
  EXPECT_THAT(log_of(*host.find("here")),
              AllOf(HasSubstr("5050: "), HasSubstr("game.lua:2: Sum.total must be")));
  EXPECT_EQ(log_of(*host.find("there")), "5050:here ");
}

TEST(LuaAgents, MistakesAreFoundAtLoad) {
  EXPECT_THAT(mistakes_in(R"(
signal "Hit" { damage = u8() }
action "Eat" { needs = { "hungy" }, secnds = 1 }
agent "Wolf" {
  state = { hungry = bool() },
  on = { Hitt = function() end,
         Hit = function(self, hit) self:reply("Hiit", hit.damag) end },
  actions = { "Eat", "Eaat" },
  goals = { { "fed", wants = "not hungri" } },
  supervise = { policy = "restrt" },
  mailbx = 3,
})"),
              testing::UnorderedElementsAre(
                  "game.lua:2: action 'Eat' has no option 'secnds'; did you mean 'seconds'?",
                  AllOf(StartsWith("game.lua:2:"), HasSubstr("'hungry'")),
                  "game.lua:5: there is no signal 'Hitt'; did you mean 'Hit'?",
                  "game.lua:6: Hit has no field 'damag'; did you mean 'damage'?",
                  "game.lua:6: there is no signal 'Hiit'; did you mean 'Hit'?",
                  "game.lua:7: there is no action 'Eaat'; did you mean 'Eat'?",
                  AllOf(StartsWith("game.lua:8:"), HasSubstr("'hungry'")),
                  "game.lua:9: `policy` of supervise cannot be 'restrt'; did you mean 'restart'?",
                  "game.lua:10: agent 'Wolf' has no option 'mailbx'; did you mean 'mailbox'?"));
}

}  // namespace
}  // namespace orrery::test
