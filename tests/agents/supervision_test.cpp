#include "fixture.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Supervising = Puppets;
using Lives = Puppets;

struct Worker {
  int jobs = 0;
};
struct Weather {
  int storms = 0;
};
struct Hat {
  std::string colour;
};
struct Friend {
  Entity entity;
};

void crash(Self&) { throw std::runtime_error{"boom"}; }

TEST_F(Supervising, UndoesAllThatTheFailedHandlerDidAndNothingElse) {
  game.system("clock", [](Worker& worker) { ++worker.jobs; });
  const Entity agent = world().spawn(Puppet{}, Hat{"a long name for red, on the heap"}, Friend{});
  const Entity neighbour = spawn();
  world().spawn(Worker{});
  cue(agent, [&](Self& self) {
    self.edit<Puppet>().count = 1;
    self.edit<Hat>().colour += "!";
    self.send(neighbour, Word{"before"});
  });
  World calm = world().fork();
  cue(agent, [&](Self& self) {
    self.edit<Puppet>().count = 2;
    self.remove<Hat>();
    self.remove<Friend>();
    self.set(Worker{});
    self.send(neighbour, Word{"during"});
    self.subscribe("news");
    self.publish("news", Word{"during"});
    self.emit(Word{"during"});
    self.after(0.1, Word{"during"});
    self.request(neighbour, Word{"during"}, 1);
    self.start_child({Value::of(Puppet{})});
    self.watch(neighbour);
    self.despawn();
    crash(self);
  });
  cues.emplace_back([&](Self& self) {
    self.edit<Puppet>().count += 10;
    self.send(neighbour, Word{"after"});
  });
  for (World* each : {&world(), &calm}) {
    send(*each, {agent}, Cue{2});
    each->step();
  }
  ASSERT_THAT(world().events<AgentFailed>(), SizeIs(1));
  EXPECT_EQ(to_string(world().events<AgentFailed>()[0]),
            "agent 'Puppet' (0v1) failed on Cue, and goes on: boom");
  EXPECT_THAT(world().events<Word>(), IsEmpty());
  EXPECT_EQ(world().get<Puppet>(agent).count, 11);
  EXPECT_THAT(seen(neighbour), ElementsAre("before", "after"));

  steps(world(), 20);
  steps(calm, 20);
  for (const Type* type : calm.types_of(agent))
    EXPECT_TRUE(equal_values(*type, calm.get(agent, *type), world().get(agent, *type)));
  EXPECT_EQ(world().types_of(agent).size(), calm.types_of(agent).size());
  EXPECT_EQ(world().size(), calm.size());
  EXPECT_EQ(seen(neighbour), diary(calm, neighbour));
}

TEST_F(Supervising, UndoesAnyNumberOfWritesAmongAnyNumberThatStay) {
  strings(system_agent<Weather>(game)).claims<Hat>().supervise({Policy::resume});
  const std::vector<Entity> heads = world().spawn_many(40, Hat{});
  std::vector<std::string> expected(heads.size());
  Random random{7};
  for (int tick = 0; tick < 200; ++tick) {
    for (char letter = 'a'; letter < 'e'; ++letter) {
      const std::size_t first = random.below(10);
      const std::size_t end = first + random.below(random.chance(0.5F) ? 3 : 30);
      const bool crashes = random.chance(0.5F);
      for (std::size_t at = first; at < end && !crashes; ++at) expected[at] += {letter, letter};
      cue({.agent = "Weather"}, [=](Self& self) {
        for (std::size_t at = 2 * first; at < 2 * end; ++at) self.edit<Hat>(heads[at / 2]).colour += letter;
        if (crashes) crash(self);
      });
    }
    world().step();
  }
  for (std::size_t at = 0; at < heads.size(); ++at)
    EXPECT_EQ(world().get<Hat>(heads[at]).colour, expected[at]);
}

TEST_F(Supervising, LeavesTheNeighboursOfACrashingAgentUntouched) {
  const auto run = [](bool crashes) {
    Game gossip;
    entity_agent<Worker>(gossip)
        .on_start([](Self& self) { self.every(0, Cue{}); })
        .on([crashes](Self& self, Worker& worker, const Cue&) {
          worker.jobs += static_cast<int>(self.random().below(100));
          if (self.entity().index != 50)
            return self.send(Entity{(self.entity().index + 1) % 50, 1}, Friend{});
          if (!crashes) return;
          for (std::uint32_t index = 0; index < 200; ++index) self.send(Entity{index, 1}, Friend{});
          crash(self);
        })
        .on([](Self&, Worker& worker, const Friend&) { worker.jobs = worker.jobs % 1000 * 3 + 1; });
    World many{gossip};
    std::vector<Entity> agents = many.spawn_many(200, Worker{});
    steps(many, 100);
    EXPECT_EQ(many.alive(agents[50]), !crashes);
    agents.erase(agents.begin() + 50);
    std::vector<int> jobs(agents.size());
    std::ranges::transform(agents, jobs.begin(), [&](Entity agent) { return many.get<Worker>(agent).jobs; });
    return jobs;
  };
  EXPECT_EQ(run(true), run(false));
}

TEST_F(Supervising, RestartsAfterAGrowingPauseUpToALimitWhileSignalsWait) {
  puppets.supervise({.max_restarts = 2, .back_off_seconds = 0.3}).mailbox(2).on_start([](Self& self) {
    note(self, "start@" + std::to_string(self.tick().number) + " count " +
                   std::to_string(self.get<Puppet>().count));
  });
  const Entity agent = world().spawn(Puppet{5}, Hat{"red"});
  const Entity sender = spawn();
  act(agent, [](Self& self) { self.after(0.3, Word{"old timer"}); });
  act(agent, crash);
  EXPECT_TRUE(inspect_agent(world(), agent)->backing_off);
  act(sender, [&](Self& self) { self.send(agent, Word{"one"}); });
  act(sender, [&](Self& self) {
    self.send(agent, Word{"two"});
    self.send(agent, Word{"three"});
  });
  EXPECT_THAT(inspect_agent(world(), agent)->mailbox, SizeIs(2));
  EXPECT_EQ(seen(sender).back(), R"(Word bounced "full")");
  world().step();
  act(agent, crash);
  steps(world(), 6);
  EXPECT_THAT(seen(agent),
              ElementsAre("start@1 count 5", "start@5 count 0", "one", "two", "start@12 count 0"));
  EXPECT_EQ(inspect_agent(world(), agent)->restarts, 2);

  act(agent, crash);
  EXPECT_EQ(world().events<AgentFailed>()[0].outcome, Policy::stop);
  EXPECT_FALSE(inspect_agent(world(), agent));
  EXPECT_THAT(world().types_of(agent), ElementsAre(&type_of<Diary>(), &type_of<Hat>()));
}

TEST_F(Supervising, ForgetsRestartsAfterACalmSpell) {
  puppets.supervise({.max_restarts = 1, .calm_seconds = 1});
  const Entity agent = spawn();
  for (int time = 0; time < 4; ++time) {
    act(agent, crash);
    EXPECT_EQ(world().events<AgentFailed>()[0].outcome, Policy::restart);
    steps(world(), 11);
  }
}

TEST_F(Supervising, TellsTheAskerAndTheWatchersOfAStop) {
  strings(entity_agent<Worker>(game)).supervise({Policy::stop});
  const Entity worker = world().spawn(Worker{});
  const Entity asker = spawn();
  cues.emplace_back(crash);
  std::vector<std::string> log;
  world().provide(std::make_shared<AgentFailureLog>(
      [&](const World&, const AgentFailed& failure) { log.push_back(to_string(failure)); }));
  act(asker, [&](Self& self) {
    self.watch(worker);
    self.request(worker, Cue{0}, 9);
    self.send(worker, Word{"next"});
  });
  EXPECT_THAT(seen(asker),
              ElementsAre(R"(Cue bounced "failed")", "0v1 stopped: boom", R"(Word bounced "dead")"));
  EXPECT_THAT(log, ElementsAre("agent 'Worker' (0v1) failed on Cue, and has stopped: boom"));
  EXPECT_FALSE(world().alive(worker));
}

TEST_F(Supervising, EscalatesToTheParentWhoseRestartReplacesItsChildren) {
  strings(entity_agent<Worker>(game)).supervise({Policy::escalate});
  puppets.supervise({}).on_start([](Self& self) {
    self.start_child({Value::of(Worker{}), Value::of(Hat{})});
    self.set(Friend{self.start_child({Value::of(Worker{})})});
  });
  const Entity parent = spawn();
  world().step();
  const Entity child = world().get<Friend>(parent).entity;
  EXPECT_EQ(inspect_agent(world(), child)->parent, parent);
  EXPECT_EQ(world().size(), 3);
  act(child, crash);
  ASSERT_THAT(world().events<AgentFailed>(), SizeIs(2));
  EXPECT_THAT(to_string(world().events<AgentFailed>()[1]),
              HasSubstr("on its child 2v1, and will restart: boom"));
  EXPECT_EQ(world().size(), 1);
  steps(world(), 2);
  EXPECT_EQ(world().size(), 3);
  EXPECT_THAT(seen(parent), IsEmpty());
}

TEST_F(Supervising, FailsTheTickWhereNobodyIsLeftToEscalateTo) {
  strings(entity_agent<Worker>(game)).supervise({Policy::escalate});
  const Entity root = world().spawn(Worker{});
  const Entity other = spawn();
  const Snapshot start = world().snapshot();
  cue(other, [](Self& self) { note(self, "undone"); });
  cue(root, crash);
  const std::uint64_t hash = world().hash();
  EXPECT_TRUE(fails([&] { world().step(); }, Code::tick_failed, {"'Worker'", "boom"}));
  EXPECT_EQ(world().hash(), hash);

  world().restore(start);
  cue(other, [](Self&) { throw UnsupervisedError{Code::limit, "out of budget"}; });
  EXPECT_TRUE(fails([&] { world().step(); }, Code::tick_failed, {"out of budget"}));
}

TEST_F(Lives, BeginWithIdsThatBecomeRealWhereverTheyWent) {
  puppets.on([](Self& self, const Friend& other) { self.set(other); });
  const Entity parent = spawn();
  const Entity witness = spawn();
  act(parent, [&](Self& self) {
    const Entity hat = self.spawn({Value::of(Hat{"blue"})});
    const Entity child =
        self.start_child({Value::of(Friend{hat})}, [](World& there, std::span<const Value> given) {
          return there.spawn(Puppet{}, given[0].as<Friend>());
        });
    self.send(child, Word{"welcome"});
    self.send(witness, Friend{child});
    self.after(0.1, Friend{child});
    self.emit(Friend{child});
  });
  const Entity child = world().events<Friend>()[0].entity;
  world().step();
  EXPECT_THAT(seen(child), ElementsAre("welcome"));
  EXPECT_EQ(world().get<Hat>(world().get<Friend>(child).entity).colour, "blue");
  EXPECT_EQ(world().get<Friend>(witness).entity, child);
  EXPECT_EQ(world().get<Friend>(parent).entity, child);
  EXPECT_THAT(act(parent, [](Self& self) { self.start_child({Value::of(Hat{})}); }),
              HasSubstr("a child is an agent"));

  act(parent, [&](Self& self) { self.stop(child); });
  EXPECT_FALSE(world().alive(child));
  EXPECT_THAT(seen(parent), ElementsAre(to_string(child) + " stopped"));
}

TEST_F(Lives, EndHoweverTheEntityOrItsStateGoes) {
  const Entity watcher = spawn();
  const std::vector<Entity> agents = world().spawn_many(5, Puppet{}, Hat{});
  world().despawn(agents[0]);
  act(watcher, [&](Self& self) {
    for (const Entity agent : agents) self.watch(agent);
    self.unwatch(agents[4]);
  });
  act(agents[1], [](Self& self) { self.start_child({Value::of(Puppet{})}); });
  world().despawn(agents[1]);
  world().despawn(agents[4]);
  world().remove<Puppet>(agents[2]);
  act(agents[3], [](Self& self) { self.despawn(); });
  EXPECT_THAT(seen(watcher), ElementsAre("1v1 stopped", "2v1 stopped", "3v1 stopped", "4v1 stopped"));
  EXPECT_THAT(world().types_of(agents[2]), ElementsAre(&type_of<Hat>()));
  EXPECT_EQ(world().size(), 2);
}

TEST_F(Lives, GoOnUnderAnotherBehaviour) {
  strings(entity_agent<Worker>(game)).on_start([](Self& self) { note(self, "a worker now"); });
  const Entity by_itself = spawn();
  const Entity by_a_system = spawn();
  act(by_a_system, [](Self& self) { self.after(0.3, Word{"old timer"}); });
  world().remove<Puppet>(by_a_system);
  world().set(by_a_system, Worker{});
  cue(by_itself, [](Self& self) { self.set(Worker{3}); });
  send(world(), {by_itself}, Word{"later"});
  steps(world(), 5);
  EXPECT_THAT(seen(by_itself), ElementsAre("a worker now", "later"));
  EXPECT_THAT(seen(by_a_system), ElementsAre("a worker now"));
  EXPECT_EQ(inspect_agent(world(), by_itself)->behaviour, "Worker");
  EXPECT_FALSE(world().has<Puppet>(by_itself));
}

TEST_F(Lives, OfASystemAgentAreOneAtATime) {
  strings(system_agent<Weather>(game));
  const Entity first = system_agent_in(world(), "Weather");
  world().step();
  const Entity second = world().spawn(Weather{7});
  world().step();
  EXPECT_FALSE(world().alive(first));
  EXPECT_EQ(system_agent_in(world(), "Weather"), second);

  act(second, [](Self& self) { self.stop(); });
  const Entity sender = spawn();
  act(sender, [](Self& self) { self.send({.agent = "Weather"}, Word{}); });
  EXPECT_FALSE(system_agent_in(world(), "Weather"));
  EXPECT_THAT(seen(sender), ElementsAre(R"(Word bounced "dead")"));
  EXPECT_THAT(act(sender, [](Self& self) { self.send({.agent = "Wether"}, Word{}); }),
              HasSubstr("'Weather'"));
}

}  // namespace
}  // namespace orrery::test
