#include "agents/outside.hpp"
#include "fixture.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Signals = Puppets;
using Timers = Puppets;
using Ownership = Puppets;
using SlowWork = Puppets;

struct Shop {
  int stock = 0;
};
struct Buy {};
struct Market {
  int sales = 0;
};
struct Price {
  int coins = 0;
};
struct Question {};
struct Route {
  int length = 0;
};

TEST_F(Signals, GiveTwoBuyersOfTheLastItemOneSaleAndOneRefusal) {
  entity_agent<Shop>(game).on([](Self& self, Shop& shop, const Buy&) {
    self.reply(Word{shop.stock > 0 ? "sold" : "refused"});
    shop.stock = std::max(shop.stock - 1, 0);
  });
  const Entity shop = world().spawn(Shop{1});
  const Entity buyers[] = {spawn(), spawn()};
  for (const Entity buyer : buyers) cue(buyer, [&](Self& self) { self.request(shop, Buy{}, 1); });
  steps(world(), 20);
  EXPECT_THAT(seen(buyers[0]), ElementsAre("sold answers 1"));
  EXPECT_THAT(seen(buyers[1]), ElementsAre("refused answers 1"));
  EXPECT_EQ(world().get<Shop>(shop).stock, 0);
}

TEST_F(Signals, ComeAfterTheStartAndInOrderFromEachSenderAlsoThroughTopicsAndAcrossTicks) {
  add_agents(game, 1);
  puppets.on_start([](Self& self) {
    note(self, "start");
    self.subscribe("news");
  });
  const Entity listener = spawn();
  const Entity talker = spawn();
  send(world(), {listener}, Word{"early"});
  std::vector<std::string> expected{"start", "early"};
  for (int tick = 0; tick < 3; ++tick) {
    for (int at = 0; at < 100; ++at) expected.push_back(std::to_string(tick * 100 + at));
    act(talker, [&](Self& self) {
      for (int at = 0; at < 100; ++at) {
        const Word word{std::to_string(tick * 100 + at)};
        at % 3 == 0 ? self.publish("news", word) : self.send(listener, word);
      }
    });
  }
  EXPECT_EQ(inspect_agent(world(), listener)->mailbox.size(), 100);
  world().step();
  EXPECT_EQ(seen(listener), expected);
}

TEST_F(Signals, ReachOnlyThoseWhoSubscribe) {
  const Entity stays = spawn();
  const Entity leaves = spawn();
  const Entity never = spawn();
  for (const Entity agent : {stays, stays, leaves}) act(agent, [](Self& self) { self.subscribe("rain"); });
  send(world(), {.topic = "rain"}, Word{"first"});
  act(leaves, [](Self& self) { self.unsubscribe("rain"); });
  act(never, [](Self& self) {
    self.publish("rain", Word{"second"});
    self.publish("rain", Buy{});
    self.publish("snow", Word{"unheard"});
  });
  EXPECT_THAT(seen(stays), ElementsAre("first", "second"));
  EXPECT_THAT(seen(leaves), ElementsAre("first"));
  EXPECT_THAT(seen(never), IsEmpty());
  EXPECT_THAT(inspect_agent(world(), stays)->topics, ElementsAre("rain"));
}

TEST_F(Signals, BounceFromTheDeadTheDeafAndTheFull) {
  entity_agent<Shop>(game).mailbox(2).on([](Self&, Shop& shop, const Buy&) { ++shop.stock; });
  const Entity sender = spawn();
  const Entity dead = spawn();
  world().despawn(dead);
  const Entity heir = spawn();
  ASSERT_EQ(heir.index, dead.index);
  const Entity stone = world().spawn(Price{});
  const Entity shop = world().spawn(Shop{});
  act(sender, [&](Self& self) {
    for (const Entity nobody : {dead, stone, Entity{}, Entity{4'000'000'000, 1}})
      self.send(nobody, Word{"lost"});
    self.send(heir, Word{"kept"});
  });
  EXPECT_THAT(seen(sender), AllOf(testing::SizeIs(4), testing::Each(R"(Word bounced "dead")")));
  EXPECT_THAT(seen(heir), ElementsAre("kept"));

  act(heir, [&](Self& self) {
    self.request(shop, Question{}, 5);
    for (int order = 0; order < 2; ++order) self.send(shop, Buy{});
  });
  EXPECT_THAT(seen(heir), ElementsAre("kept", R"(Question bounced "unhandled")", R"(Buy bounced "full")"));
  EXPECT_EQ(world().get<Shop>(shop).stock, 1);
  EXPECT_THAT(inspect_agent(world(), heir)->requests, IsEmpty());
}

TEST_F(Signals, FromSystemsArriveAndBounceAsEvents) {
  game.system("taunt", [](Entity entity, With<Price>,
                          Emit<Signal> emit) { emit({{entity}, pack(Word{"hi", entity})}); })
      .in("inputs");
  const Entity agent = world().spawn(Puppet{}, Price{});
  const Entity stone = world().spawn(Price{});
  world().step({Value::of(Signal{{agent}, pack(Word{"input"})})});
  EXPECT_THAT(seen(agent), ElementsAre("input", "hi"));
  ASSERT_EQ(world().events<SignalBounced>().size(), 1);
  EXPECT_EQ(world().events<SignalBounced>()[0].to, stone);
  EXPECT_TRUE(
      fails([&] { send(world(), {.agent = "Nobody"}, Buy{}); }, Code::not_found, {"no system agent"}));
  EXPECT_TRUE(fails([&] { send(world(), {.world = "w2"}, Buy{}); }, Code::misuse, {"link_agents"}));
}

TEST_F(Signals, GiveARequestExactlyOneAnswer) {
  Recipient asker;
  puppets.on([&](Self& self, const Question&) { asker = self.sender(); });
  const Entity client = spawn();
  const Entity slow = spawn();
  const auto answer_twice = [&](Self& self) {
    self.send(asker, Word{"yes"});
    self.send(asker, Word{"yes again"});
  };
  act(client, [&](Self& self) { self.request(slow, Question{}, 0.5); });
  steps(world(), 4);
  EXPECT_THAT(seen(client), IsEmpty());
  EXPECT_EQ(inspect_agent(world(), client)->requests.at(0).tick, 6);
  world().step();
  act(slow, answer_twice);
  EXPECT_THAT(seen(client), ElementsAre("timeout 1"));

  act(client, [&](Self& self) { self.request(slow, Question{}, 0.5); });
  act(slow, answer_twice);
  steps(world(), 10);
  EXPECT_THAT(seen(client), ElementsAre("timeout 1", "yes answers 2"));
}

TEST_F(Signals, ThatNeverStopDoNotHoldUpTheTick) {
  puppets.on([](Self& self, Puppet& puppet, const Buy& buy) {
    ++puppet.count;
    self.send(self.entity(), buy);
  });
  const Entity agent = spawn();
  send(world(), {agent}, Buy{});
  steps(world(), 3);
  EXPECT_EQ(world().get<Puppet>(agent).count, 3 * default_agent_rounds);
}

TEST_F(Signals, ToOtherWorldsLeaveAsEventsAndAreAnsweredThere) {
  allow_outgoing_signals(game);
  puppets.on([](Self& self, const Question&) { self.reply(Word{"from afar"}); });
  World other{game};
  const Entity there = other.spawn(Puppet{});
  const Entity here = spawn();
  const auto carry = [](const World& from, const std::string& name, World& to) {
    Signal signal = from.events<OutgoingSignal>()[0].signal;
    signal.to.world.clear();
    signal.from.world = name;
    to.step({Value::of(signal)});
  };
  act(here, [&](Self& self) { self.request({.entity = there, .world = "b"}, Question{}, 5); });
  carry(world(), "a", other);
  EXPECT_EQ(other.events<OutgoingSignal>()[0].signal.to.world, "a");
  carry(other, "b", world());
  EXPECT_THAT(seen(here), ElementsAre("from afar answers 1"));
}

TEST_F(Timers, FireOnceOrAgainInTheWorldsTimeUntilCancelled) {
  puppets.on([](Self& self, const Route& route) {
    note(self, std::to_string(route.length) + "@" + std::to_string(self.tick().number));
  });
  const Entity agent = spawn();
  std::uint64_t repeating = 0;
  act(agent, [&](Self& self) {
    self.after(0.35, Route{1});
    repeating = self.every(0.3F, Route{2});
    self.cancel(self.after(0.2, Route{3}));
    self.after(0, Route{4});
  });
  EXPECT_EQ(inspect_agent(world(), agent)->timers.at(1).content, R"({"length":2})");
  steps(world(), 7);
  act(agent, [&](Self& self) { self.cancel(repeating); });
  steps(world(), 10);
  EXPECT_THAT(seen(agent), ElementsAre("4@2", "2@4", "1@5", "2@7"));
  EXPECT_THAT(act(agent, [](Self& self) { self.after(-1, Route{}); }), HasSubstr("cannot be -1"));
  EXPECT_THAT(act(agent, [](Self& self) { self.after(1, Buy{}); }),
              HasSubstr("no handler for its timer's Buy"));
  const auto flood = [](Self& self) {
    while (true) self.after(1, Route{});
  };
  EXPECT_THAT(act(agent, flood), HasSubstr("at most 4,096"));
}

TEST_F(Timers, OfTheWorldEmitEvents) {
  add_timers(game);
  std::vector<std::string> fired;
  emit_after(world(), 0.3, Word{"once"});
  const std::uint64_t repeating = emit_every(world(), 0.2, Word{"again"});
  cancel_timer(world(), emit_after(world(), 0.1, Word{"cancelled"}));
  World fork = reloaded(world(), game);
  for (int tick = 1; tick <= 9; ++tick) {
    fork.step();
    for (const Word& word : fork.events<Word>()) fired.push_back(word.text + std::to_string(tick));
    if (tick == 6) cancel_timer(fork, repeating);
  }
  EXPECT_THAT(fired, ElementsAre("again2", "once3", "again4", "again6"));
}

TEST_F(Ownership, RefusesAWriteToWhatAnotherOwnsAndNamesTheOwner) {
  strings(system_agent<Market>(game)).claims<Price>().supervise({Policy::resume});
  const Entity agent = world().spawn(Puppet{}, Price{1});
  const Entity other = spawn();
  const Entity stone = world().spawn(Route{}, Price{2});
  world().set_resource(Price{3});
  world().set_resource(Route{});
  const Recipient market{.agent = "Market"};

  EXPECT_THAT(act(agent, [&](Self& self) { self.edit<Puppet>(other); }),
              HasSubstr("belongs to its agent 'Puppet'"));
  EXPECT_THAT(act(agent, [&](Self& self) { self.stop(other); }), HasSubstr("belongs to its agent 'Puppet'"));
  EXPECT_THAT(act(agent, [&](Self& self) { self.set(stone, Route{}); }),
              HasSubstr("belongs to the game's systems"));
  EXPECT_THAT(act(agent, [](Self& self) { self.edit<Price>(); }), HasSubstr("the system agent 'Market'"));
  EXPECT_THAT(act(agent, [](Self& self) { self.remove<Price>(); }), HasSubstr("the system agent 'Market'"));
  EXPECT_THAT(act(agent, [](Self& self) { self.edit_resource<Price>(); }),
              HasSubstr("the system agent 'Market'"));
  EXPECT_THAT(act(market, [&](Self& self) { self.edit<Puppet>(agent); }),
              HasSubstr("belongs to its agent 'Puppet'"));
  EXPECT_THAT(act(market, [](Self& self) { self.edit_resource<Route>(); }), HasSubstr("the game's systems"));
  EXPECT_THAT(act(agent, [](Self& self) { self.set(Market{}); }), HasSubstr("the system agent 'Market'"));
  EXPECT_THAT(act(agent, [](Self& self) { self.spawn({Value::of(Market{})}); }),
              HasSubstr("the system agent 'Market'"));
  EXPECT_THAT(act(agent, [](Self& self) { const_cast<World&>(self.world()).spawn(); }),
              testing::Not(IsEmpty()));

  EXPECT_EQ(act(market,
                [&](Self& self) {
                  self.edit<Price>(agent).coins += self.get<Price>(stone).coins;
                  self.set(other, Price{self.get<Price>(agent).coins});
                  self.remove(stone, type_of<Price>());
                  self.edit_resource<Price>().coins = 9;
                  self.edit<Market>().sales = self.resource<Price>().coins;
                }),
            "");
  EXPECT_EQ(world().get<Price>(agent).coins, 3);
  EXPECT_EQ(world().get<Price>(other).coins, 3);
  EXPECT_FALSE(world().has<Price>(stone));
  EXPECT_EQ(world().resource<Price>().coins, 9);
  EXPECT_EQ(world().get<Market>(system_agent_in(world(), "Market")).sales, 9);
}

TEST_F(Ownership, ShowsOthersTheStateFromBeforeTheRound) {
  const Entity first = spawn();
  const Entity second = spawn();
  cue(first, [&](Self& self) { self.edit<Puppet>().count = self.get<Puppet>(second).count + 1; });
  cue(second, [&](Self& self) { self.edit<Puppet>().count = self.get<Puppet>(first).count + 1; });
  world().step();
  EXPECT_EQ(world().get<Puppet>(first).count, 1);
  EXPECT_EQ(world().get<Puppet>(second).count, 1);
}

TEST_F(Ownership, IsCheckedWhenAgentsAreDeclared) {
  AgentOptions market = system_agent<Market>(game).claims<Price>();
  EXPECT_TRUE(fails([&] { system_agent<Shop>(game).claims<Price>(); }, Code::invalid_argument, {"'Market'"}));
  EXPECT_TRUE(fails([&] { market.claims<Puppet>(); }, Code::invalid_argument, {"the agent 'Puppet'"}));
  EXPECT_TRUE(fails([&] { puppets.claims<Route>(); }, Code::invalid_argument, {"only a system agent"}));
  EXPECT_TRUE(fails([&] { entity_agent<Puppet>(game); }, Code::invalid_argument, {"twice"}));
  game.system("inflate", [](Price& price) { ++price.coins; });
  EXPECT_TRUE(fails([&] { world(); }, Code::misuse, {"'Market'", "'inflate'"}));
  EXPECT_TRUE(fails([&] { market.mailbox(3); }, Code::misuse, {"Market"}));
}

TEST_F(Ownership, AllowsAnEntityOneAgent) {
  entity_agent<Shop>(game);
  world().spawn(Puppet{}, Shop{});
  EXPECT_TRUE(fails([&] { world().step(); }, Code::tick_failed, {"both the agent 'Puppet' and 'Shop'"}));
}

TEST_F(SlowWork, ComesBackAsAnInputThatAReplayUses) {
  int runs = 0;
  add_work<Route>(game, [&](const Route& route, const WorkContext&) {
    if (route.length < 0) throw std::runtime_error{"no way"};
    return Word{"found " + std::to_string(route.length + runs++)};
  });
  const Entity agent = spawn();
  cue(agent, [](Self& self) {
    self.start_work(Route{7}, 10);
    self.start_work(Route{-1}, 10);
    self.start_work(Route{0}, 0.2);
  });
  World replay = world().fork();
  world().step();
  const std::vector<WorkOrder> orders{world().events<WorkOrder>().begin(), world().events<WorkOrder>().end()};
  ASSERT_EQ(orders.size(), 3);
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(to_json(pending_work(reloaded(world(), game))), to_json(orders));
  EXPECT_NE(orders[0].key, orders[1].key);

  steps(world(), 3);
  std::vector<Value> log;
  for (const int order : {0, 1, 2, 0}) log.push_back(Value::of(do_work(game, orders[order])));
  world().step(log);
  EXPECT_THAT(seen(agent), ElementsAre("timeout 3", "found 7 answers 1", "work failed: no way"));
  EXPECT_THAT(pending_work(world()), IsEmpty());

  runs = 0;
  steps(replay, 4);
  replay.step(log);
  EXPECT_EQ(replay.hash(), world().hash());
  EXPECT_EQ(runs, 0);
  EXPECT_THAT(act(agent, [](Self& self) { self.start_work(Buy{}, 1); }), HasSubstr("add_work"));
}

TEST_F(SlowWork, OfAnAgentThatStoppedDoesNotAnswerItsSuccessor) {
  add_work<Route>(game,
                  [](const Route& route, const WorkContext&) { return Word{std::to_string(route.length)}; });
  const Entity agent = world().spawn(Puppet{}, Price{});
  act(agent, [](Self& self) { self.start_work(Route{1}, 10); });
  const WorkOrder old = pending_work(world()).at(0);
  act(agent, [](Self& self) { self.stop(); });
  world().set(agent, Puppet{});
  act(agent, [](Self& self) { self.start_work(Route{2}, 10); });
  world().step({Value::of(do_work(game, old)), Value::of(do_work(game, pending_work(world()).at(0)))});
  EXPECT_THAT(seen(agent), ElementsAre("2 answers 2"));
}

}  // namespace
}  // namespace orrery::test
