#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include <orrery/core/migrate.hpp>

#include "agents/outside.hpp"
#include "fixture.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Moving = Puppets;

struct Citizen {
  std::uint8_t food = 0;
  std::uint8_t tools = 0;
  bool fed = false;
  std::uint64_t memory = 0;
};
struct Mayor {};
struct Tax {
  std::uint64_t paid = 0;
};
struct Idea {};
struct Sleeper {};

Entity anyone(Self& self) {
  return {self.random().below(static_cast<std::uint32_t>(self.world().size()) + 3), 1};
}

/// Mixes what an agent has seen into its state, so that the order counts.
void remember(Self& self, std::uint64_t what) {
  Citizen& citizen = self.edit<Citizen>();
  citizen.memory = Random{citizen.memory ^ what}.keyed(self.sender().entity.bits()).bits();
}

void do_anything(Self& self, const Idea&) {
  Random& random = self.random();
  const Word word{std::string(random.below(40), 'x'), anyone(self)};
  remember(self, random.bits());
  const std::function<void()> deeds[] = {
      [&] { self.send(anyone(self), word); },
      [&] { self.request(anyone(self), word, 0.3); },
      [&] { self.send({.agent = "Mayor"}, word); },
      [&] { self.subscribe(std::to_string(random.below(40))); },
      [&] { self.unsubscribe(std::to_string(random.below(40))); },
      [&] { self.publish(std::to_string(random.below(40)), word); },
      [&] { self.after(random.uniform(0, 2), word); },
      [&] { self.cancel(2 + random.below(5)); },
      [&] { self.watch(anyone(self)); },
      [&] { self.edit<Citizen>().fed = false; },
      [&] { self.emit(word); },
      [&] { self.send(random.chance(0.3F) ? self.start_child({Value::of(Citizen{})}) : Entity{}, word); },
      [&] { random.chance(0.1F) ? self.despawn() : self.perform("chores"); }};
  for (int count = 0; count < 2; ++count) deeds[random.below(std::size(deeds))]();
  if (random.chance(0.03F)) throw std::runtime_error{"a bad idea"};
}

/// Agents that do all that agents can, at random, under systems that spawn and despawn them.
Game town(std::uint32_t rounds = 3) {
  Game game;
  game.set_tick_rate(10);
  add_agents(game, rounds);
  const auto risky = [](Self& self) {
    return self.random().chance(0.2F) ? Progress::failed : Progress::done;
  };
  const auto remembering = []<class T>(const T&) {
    return [](Self& self, const T& signal) { remember(self, to_json(signal).size()); };
  };
  entity_agent<Citizen>(game)
      .mailbox(4)
      .on_start([](Self& self) { self.every(self.random().uniform(0.1F, 1), Idea{}); })
      .on(&do_anything)
      .on([](Self& self, const Word& word) {
        remember(self, word.about.bits() + word.text.size());
        if (self.random().chance(0.6F)) self.reply(word);
      })
      .on(remembering(SignalBounced{}))
      .on(remembering(RequestTimedOut{}))
      .on(remembering(AgentStopped{}))
      .on(remembering(PlanEnded{}))
      .action({.name = "forge",
               .needs = {"tools < 9"},
               .effects = {"tools += 1"},
               .seconds = 0.2,
               .retries = 1,
               .run = risky})
      .action({.name = "farm", .needs = {"food < 9"}, .effects = {"tools -= 1", "food += 1"}, .run = risky})
      .action({.name = "eat", .effects = {"food -= 3", "fed"}, .seconds = 0.1})
      .workflow("chores", {{"forge"}, {"farm"}})
      .goal({"be fed", {"fed"}})
      .plan_budget(5);
  system_agent<Mayor>(game).claims<Tax>().on([](Self& self, const Word& word) {
    const Entity payer = self.sender().entity;
    if (self.world().alive(payer)) self.set(payer, Tax{word.text.size() + self.random().below(9)});
  });
  game.system("fate", [](Entity entity, With<Citizen>, Random& random, Commands& commands) {
    if (random.chance(0.003F)) commands.despawn(entity);
    if (random.chance(0.003F)) commands.spawn(Citizen{});
  });
  return game;
}

World founded(const Game& game, std::size_t citizens, std::uint64_t seed = 1) {
  World world{game, {.seed = seed}};
  world.spawn_many(citizens, Citizen{});
  return world;
}

TEST(Agents, GiveTheSameHashAtAnyThreadCount) {
  const auto hashes = [](unsigned threads) {
    World world = founded(town(), 600);
    std::vector<std::uint64_t> all;
    Workers{threads}.run([&] {
      for (int tick = 0; tick < 30; ++tick) all.push_back((world.step(), world.hash()));
    });
    return all;
  };
  const std::vector<std::uint64_t> alone = hashes(1);
  for (const unsigned threads : {2, 3, 8}) EXPECT_EQ(hashes(threads), alone) << threads << " threads";
}

TEST(Agents, RunOnSeveralThreadsAtOnce) {
  std::mutex mutex;
  std::condition_variable met;
  std::set<std::thread::id> threads;
  Game game;
  entity_agent<Sleeper>(game).on_start([&](Self&) {
    std::unique_lock lock{mutex};
    threads.insert(std::this_thread::get_id());
    met.notify_all();
    if (!met.wait_for(lock, std::chrono::seconds{60}, [&] { return threads.size() > 1; }))
      throw UnsupervisedError{Code::limit, "no other thread came"};
  });
  World world{game};
  world.spawn_many(200, Sleeper{});
  Workers{2}.run([&] { world.step(); });
  EXPECT_EQ(threads.size(), 2);
}

TEST(Agents, GoOnIdenticallyFromAForkALoadOrADeltaTakenInMidPlan) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const std::uint32_t rounds = 1 + seed % 3;
    World world = founded(town(rounds), 40, seed);
    steps(world, 5);
    const Snapshot earlier = world.snapshot();
    steps(world, 8 + static_cast<int>(seed));
    std::set<PlanView::Phase> phases;
    world.each([&](Entity agent, With<Citizen>) { phases.insert(inspect_agent(world, agent)->plan.phase); });
    EXPECT_THAT(phases, testing::IsSupersetOf({PlanView::Phase::searching, PlanView::Phase::acting}));

    const Snapshot middle = world.snapshot();
    std::vector<World> others;
    others.push_back(world.fork());
    others.push_back(reloaded(world, town(rounds)));
    others.push_back(Delta::decode(earlier, diff(earlier, middle).encode()).after().fork());
    std::vector<std::uint64_t> hashes(40);
    for (std::uint64_t& hash : hashes) hash = (world.step(), world.hash());
    const Snapshot later = world.snapshot();
    others.push_back(Delta::decode(later, diff(later, middle).encode()).after().fork());
    world.restore(middle);
    others.push_back(std::move(world));
    for (World& other : others) {
      for (const std::uint64_t hash : hashes)
        ASSERT_EQ((other.step(), other.hash()), hash) << "seed " << seed;
    }
  }
}

TEST(Agents, AreNeitherCalledNorWrittenWhileIdle) {
  int calls = 0;
  Game game;
  entity_agent<Sleeper>(game)
      .on_start([](Self& self) {
        self.after(1000, Idea{});
        self.subscribe("quiet");
      })
      .on([&](Self&, const Idea&) { ++calls; });
  World world{game};
  world.spawn_many(5000, Sleeper{});
  steps(world, 2);
  const Snapshot before = world.snapshot();
  steps(world, 100);
  EXPECT_EQ(calls, 0);
  EXPECT_LT(diff(before, world.snapshot()).encode().size(), 100);
  EXPECT_LT(world.memory().own, 4000);
}

TEST_F(Moving, RepeatingTimersFireAfterADeltaBackInTime) {
  const Entity agent = spawn();
  act(agent, [](Self& self) { self.every(1, Cue{1}); });
  cues.emplace_back([](Self& self) { ++self.edit<Puppet>().count; });
  const Snapshot early = world().snapshot();
  steps(world(), 100);
  const Snapshot late = world().snapshot();
  World back = Delta::decode(late, diff(late, early).encode()).after().fork();
  steps(back, 50);
  EXPECT_EQ(back.get<Puppet>(agent).count, 5);
}

TEST_F(Moving, ARunningAgentThatAMakerCopiesInWakes) {
  const Entity original = spawn();
  act(original, [](Self& self) { self.after(1, Word{"awake"}); });
  Entity twin;
  act(original, [&](Self& self) {
    self.spawn(
        {}, [&](World& there, std::span<const Value>) { return twin = copy({original}, there, there)[0]; });
  });
  steps(world(), 10);
  EXPECT_THAT(seen(twin), ElementsAre("awake"));
}

TEST_F(Moving, AnAgentTakesItsTimersTopicsAndSignalsToAnotherWorld) {
  add_agents(game, 1);
  puppets.on_start([](Self& self) { note(self, "start"); }).on([](Self& self, const Tax&) {
    note(self, "tax@" + std::to_string(self.tick().number));
  });
  const std::vector<Entity> party = world().spawn_many(2, Puppet{});
  const Entity stays = spawn();
  act(party[0], [](Self& self) {
    self.subscribe("news");
    self.every(0.5, Tax{});
  });
  act(party[1], [&](Self& self) {
    self.send(party[0], Word{"posted", party[1]});
    self.send(stays, Word{"stays"});
  });
  send(world(), {party[0]}, Word{"waiting"});

  World other{game, {.tick_rate = 20}};
  other.spawn_many(7, Idea{});
  steps(other, 100);
  const std::vector<Handle> copies = copy(party, world(), other);
  carry_signals(world(), party, other, copies, true);
  world().despawn_many(party);
  const AgentView::Waiting first = inspect_agent(other, copies[0])->mailbox.at(0);
  EXPECT_EQ(first.from, copies[1]);
  EXPECT_THAT(first.content, testing::HasSubstr(to_string(copies[1])));

  send(other, {.topic = "news"}, Word{"published"});
  steps(other, 20);
  EXPECT_THAT(diary(other, copies[0]),
              ElementsAre("start", "posted", "waiting", "published", "tax@108", "tax@118"));
  world().step();
  EXPECT_THAT(seen(stays), ElementsAre("start", "stays"));
  EXPECT_THAT(world().events<SignalBounced>(), IsEmpty());
}

TEST(Agents, ReadTheSignalsThatTheyKeptAfterTheTypeHasChanged) {
  const auto game_with = [](const std::vector<FieldDeclaration>& fields) {
    const Type& alarm = record_type("Alarm", fields);
    Game game;
    add_agents(game, 1);
    entity_agent<Sleeper>(game)
        .on_start([&alarm](Self& self) {
          Value first{alarm};
          from_json(R"({"level": 7})", alarm, first.data());
          self.after(0.1, first);
          self.send(self.entity(), first);
        })
        .on(alarm, [&alarm](Self& self, const void* signal) { note(self, to_json(alarm, signal)); });
    return game;
  };
  World world{game_with({{"level", type_of<std::uint8_t>()}})};
  const Entity agent = world.spawn(Sleeper{});
  world.step();
  const Game changed = game_with({{"loud", type_of<bool>(), "true"}, {"level", type_of<int>()}});
  World later = Migration{changed}.convert(world.snapshot()).fork();
  steps(later, 10);
  EXPECT_THAT(diary(later, agent), ElementsAre(R"({"loud":true,"level":7})", R"({"loud":true,"level":7})"));
}

}  // namespace
}  // namespace orrery::test
