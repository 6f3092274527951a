#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include <orrery/agents/agents.hpp>
#include <orrery/host/agent_links.hpp>
#include <orrery/host/host.hpp>
#include <orrery/scene/scene.hpp>

#include "host/delivery.hpp"

namespace orrery {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

struct Envoy {
  std::vector<std::string> diary = {};
};
/// These three tell an envoy what to do.
struct Visit {
  Recipient whom;
  int times = 1;
};
struct Ponder {
  int number = 0;
};
struct WindUp {
  double seconds = 0;
};
struct Greeting {
  Entity gift = {};
};
struct Welcome {};
struct Riddle {
  int number = 0;
};
struct Solution {
  int number = 0;
};
struct Ring {};

/// Holds slow work up until the test lets it go, or it is told to stop.
class Oracle {
 public:
  Solution solve(const Riddle& riddle, const WorkContext& context) {
    std::unique_lock lock{mutex_};
    keys_.push_back(context.key);
    changed_.notify_all();
    if (!changed_.wait(lock, context.stop, [&] { return is_open_; })) ++stopped_;
    if (riddle.number < 0) throw std::runtime_error{"no answer"};
    return {riddle.number * riddle.number};
  }
  void open() {
    const std::scoped_lock lock{mutex_};
    is_open_ = true;
    changed_.notify_all();
  }
  /// Waits until it has been asked this often.
  std::vector<std::uint64_t> keys(std::size_t count = 0) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return keys_.size() >= count; });
    return keys_;
  }
  int stopped() {
    const std::scoped_lock lock{mutex_};
    return stopped_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::uint64_t> keys_;
  bool is_open_ = false;
  int stopped_ = 0;
};

/// A world's service: the inputs that a host gave it, by tick.
struct InputLog {
  std::map<std::uint64_t, std::vector<Value>> inputs;
};

Game envoy_game(Oracle& oracle, std::uint32_t outbox_capacity = 1024) {
  Game game;
  add_messages(game, outbox_capacity);
  link_agents(game);
  add_work<Riddle>(game, [&oracle](const Riddle& riddle, const WorkContext& context) {
    return oracle.solve(riddle, context);
  });
  const auto note = [](Self& self, const std::string& line) {
    self.edit<Envoy>().diary.push_back(line +
                                       (self.answers() ? " re " + std::to_string(self.answers()) : ""));
  };
  entity_agent<Envoy>(game)
      .on([](Self& self, const Visit& visit) {
        for (int time = 0; time < visit.times; ++time) self.request(visit.whom, Greeting{self.entity()}, 100);
      })
      .on([](Self& self, const Ponder& ponder) { self.start_work(Riddle{ponder.number}, 100); })
      .on([](Self& self, const WindUp& wind) { self.after(wind.seconds, Ring{}); })
      .on([note](Self& self, const Greeting& greeting) {
        note(self, "greeted from " + self.sender().world + (greeting.gift ? " with a gift" : ""));
        self.reply(Welcome{});
      })
      .on([note](Self& self, const Welcome&) { note(self, "welcomed in " + self.sender().world); })
      .on([note](Self& self, const Solution& solution) { note(self, std::to_string(solution.number)); })
      .on([note](Self& self, const WorkFailed& failed) { note(self, failed.error); })
      .on([note](Self& self, const Ring&) { note(self, "rang at " + std::to_string(self.tick().number)); })
      .on([note](Self& self, const SignalBounced& bounced) {
        note(self, bounced.signal + " " + to_json(bounced.reason));
      });
  game.on_start([](World& world) { world.spawn(Envoy{}); });
  return game;
}

constexpr Entity envoy{0, 1};

class AgentLinks : public testing::Test {
 protected:
  void tell(ValueView order, const char* world = "home") {
    ASSERT_TRUE(host->input(world, Signal{{envoy}, pack(order)}));
    step();
  }
  void step(int ticks = 1) {
    for (; ticks > 0; --ticks) ASSERT_THAT(host->step(), IsEmpty());
  }
  void finish_work() {
    oracle.open();
    while (host->work_in_progress() > 0) std::this_thread::yield();
  }
  std::vector<std::string> diary(const char* world = "home", Entity whose = envoy) {
    return host->find(world)->get<Envoy>(whose).diary;
  }

  Oracle oracle;
  Game game = envoy_game(oracle);
  std::optional<Host> host{std::in_place, 2};
  World& home = host->create("home", game);
};

TEST_F(AgentLinks, ARequestCrossesWorldsAndItsEntitiesStayBehind) {
  host->create("abroad", envoy_game(oracle));
  host->sleep("abroad");
  tell(Visit{{.entity = envoy, .world = "abroad"}});
  step(2);
  EXPECT_THAT(diary("abroad"), ElementsAre("greeted from home"));
  EXPECT_THAT(diary(), ElementsAre("welcomed in abroad re 1"));

  tell(Visit{{.entity = envoy, .world = "home"}});
  step();
  EXPECT_THAT(diary(), Contains("greeted from home with a gift"));
}

TEST_F(AgentLinks, ASignalThatCannotArriveBouncesAndEndsItsRequest) {
  Game unlinked;
  add_messages(unlinked);
  host->create("unlinked", unlinked);
  host->create("abroad", game);
  host->create("doomed", game);
  host->pause("doomed");
  for (const char* world : {"nowhere", "unlinked", "doomed"}) tell(Visit{{.entity = envoy, .world = world}});
  step(3);
  host->destroy("doomed");
  tell(Visit{{.entity = {9, 9}, .world = "abroad"}});
  step(4);
  EXPECT_THAT(diary(), ElementsAre(R"(Greeting "unreachable" re 1)", R"(Greeting "unreachable" re 2)",
                                   R"(Greeting "unreachable" re 3)", R"(Greeting "dead" re 4)"));
  EXPECT_THAT(inspect_agent(home, envoy)->requests, IsEmpty());
}

TEST_F(AgentLinks, AFullOutboxFailsNoTick) {
  host->create("cramped", envoy_game(oracle, 1));
  tell(Visit{{.entity = envoy, .world = "home"}, 2}, "cramped");
  step(2);
  EXPECT_THAT(diary("cramped"), ElementsAre(R"(Greeting "unreachable" re 2)", "welcomed in home re 1"));

  ASSERT_TRUE(host->input("cramped", Signal{{envoy}, pack(Ponder{1})}));
  tell(Ponder{2}, "cramped");
  step();
  EXPECT_THAT(diary("cramped").back(), HasSubstr("the outbox is full"));
}

TEST_F(AgentLinks, WorkRunsOffTheTickAndItsAnswerWakesAWorldWhoseQueueIsFull) {
  tell(Ponder{7});
  tell(Ponder{-1});
  oracle.keys(2);
  step(3);
  EXPECT_THAT(diary(), IsEmpty());
  host->configure("home", [](WorldSettings& settings) { settings.max_waiting = 1; });
  host->sleep("home");
  finish_work();
  step();
  EXPECT_THAT(diary(), ElementsAre("49 re 1", "no answer re 2"));
}

TEST_F(AgentLinks, AnAnswerReachesNoOtherLifeOfItsWorld) {
  for (const bool resets : {true, false}) {
    tell(Ponder{3});
    oracle.keys(resets ? 1 : 2);
    if (!resets) host->destroy("home");
    resets ? host->reset("home") : static_cast<void>(host->create("home", game));
    while (host->work_in_progress() > 0) std::this_thread::yield();
  }
  tell(Ponder{4});
  finish_work();
  step(2);
  EXPECT_EQ(oracle.stopped(), 2);
  EXPECT_THAT(diary(), ElementsAre("16 re 1"));
}

TEST_F(AgentLinks, PendingWorkIsIssuedOnceMoreWithItsKeyInTheNextHost) {
  tell(Ponder{5});
  const std::uint64_t key = oracle.keys(1).front();
  const Bytes saved = home.snapshot().encode();
  host.emplace(1);
  EXPECT_EQ(oracle.stopped(), 1);

  host->add("home", Snapshot::decode(game, saved).fork());
  finish_work();
  step(2);
  finish_work();
  EXPECT_THAT(oracle.keys(), ElementsAre(key, key));
  EXPECT_THAT(diary(), ElementsAre("25 re 1"));
}

TEST_F(AgentLinks, AReloadIssuesOnlyWhatIsNeitherRunningNorAnswered) {
  tell(Ponder{5});
  host->reload("home", envoy_game(oracle));
  finish_work();
  host->pause("home");
  step();
  host->reload("home", envoy_game(oracle));
  host->resume("home");
  step();
  finish_work();
  EXPECT_THAT(oracle.keys(), SizeIs(1));
  EXPECT_THAT(diary(), ElementsAre("25 re 1"));

  host->configure("home", [](WorldSettings& settings) { settings.muted = true; });
  tell(Ponder{6});
  host->configure("home", [](WorldSettings& settings) { settings.muted = false; });
  finish_work();
  step();
  EXPECT_EQ(diary().back(), "36 re 2");
}

TEST_F(AgentLinks, AForkAndARewindIssueNothing) {
  const Snapshot before = home.snapshot();
  tell(Ponder{2});
  host->fork("home", "ghost");
  tell(Ponder{3}, "ghost");
  home.restore(before);
  tell(Ponder{2});
  finish_work();
  step();
  EXPECT_THAT(oracle.keys(), SizeIs(1));
  EXPECT_THAT(diary("ghost"), IsEmpty());
}

TEST_F(AgentLinks, AReplayOfTheInputsGivesTheHashWithoutTheWork) {
  Game logged = envoy_game(oracle);
  logged.provide(std::make_shared<InputLog>());
  logged.stage_before("log", "messages");
  // Signals that are emitted in a tick come here at the next, and are no inputs.
  const auto log = [](Events<detail::BusDelivery> deliveries, Events<Signal> signals, Tick tick,
                      Service<InputLog> kept) {
    for (const detail::BusDelivery& delivery : deliveries)
      kept->inputs[tick.number].push_back(Value::of(delivery));
    for (const Signal& signal : signals) {
      if (signal.from.world.empty()) kept->inputs[tick.number].push_back(Value::of(signal));
    }
  };
  logged.system("log", log).in("log");
  const World& first = host->create("first", logged);
  tell(Ponder{8}, "first");
  tell(Visit{{.entity = envoy, .world = "home"}}, "first");
  step(3);
  finish_work();
  step(2);
  ASSERT_THAT(diary("first"), ElementsAre("welcomed in home re 2", "64 re 1"));

  InputLog recorded = *logged.service<InputLog>();
  World replay{logged};
  while (replay.tick() < first.tick()) replay.step(recorded.inputs[replay.tick() + 1]);
  EXPECT_EQ(replay.hash(), first.hash());
  EXPECT_THAT(oracle.keys(), SizeIs(1));
}

TEST_F(AgentLinks, WorldsOfOneSeedGiveTheirWorkDifferentKeys) {
  host->add("twin", home.fork());
  tell(Ponder{2});
  tell(Ponder{2}, "twin");
  step();
  const std::vector<std::uint64_t> keys = oracle.keys(2);
  EXPECT_NE(keys[0], keys[1]);
  finish_work();
}

TEST_F(AgentLinks, ATransferredAgentKeepsItsTimersSignalsAndWork) {
  host->create("abroad", game);
  host->pause("home");
  step(20);
  host->resume("home");
  tell(WindUp{5 / 60.0});
  tell(Ponder{9});
  send(home, {envoy}, Welcome{});
  const Entity moved = host->transfer({envoy}, "home", "abroad").at(0);
  step();
  const std::vector<std::uint64_t> keys = oracle.keys(2);
  EXPECT_EQ(keys[0], keys[1]);
  step(4);
  finish_work();
  step();
  EXPECT_THAT(diary("abroad", moved), ElementsAre("welcomed in ", "rang at 26", "81 re 2"));
  EXPECT_EQ(home.size(), 0U);
}

TEST_F(AgentLinks, TheirResourcesStayOutOfScenes) {
  tell(WindUp{9});
  EXPECT_THAT(Scene::of(home).to_json(), testing::AllOf(HasSubstr("Envoy"), Not(HasSubstr("resources"))));
}

}  // namespace
}  // namespace orrery
