/// Loading, unloading and waking, and what passes between worlds meanwhile.

#include <orrery/host/requests.hpp>

#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

ORRERY_STORE_SUITE(Residence);

/// An input: what the world is to do with a deposit.
struct Errand {
  enum class Kind : std::uint8_t { send, publish, subscribe, alarm, move, create };
  Kind kind;
  std::string to;
  std::uint64_t number = 0;
};

Game post_office() {
  Game game;
  add_messages(game);
  game.on_start([](World& world) { world.set_resource(Ledger{}); });
  game.system("read", [](Events<Message> messages, Resource<Ledger> ledger) {
    for (const Message& message : messages) {
      if (const auto deposit = message.read<Deposit>()) ledger->numbers.push_back(deposit->number);
    }
  });
  game.system("write", [](World& world, Events<Errand> errands) {
    for (const Errand& errand : errands) {
      const Entity parcel =
          errand.kind == Errand::Kind::move ? world.spawn(Counter{errand.number}) : Handle{};
      world.patch_resource([&](Outbox& outbox) {
        const Deposit deposit{errand.number};
        if (errand.kind == Errand::Kind::send) outbox.send(errand.to, deposit);
        if (errand.kind == Errand::Kind::publish) outbox.publish(errand.to, deposit);
        if (errand.kind == Errand::Kind::subscribe) outbox.subscribe(errand.to);
        if (errand.kind == Errand::Kind::alarm)
          set_alarm(outbox, std::chrono::seconds{errand.number}, deposit);
        if (errand.kind == Errand::Kind::move) move_to_world(outbox, {parcel}, errand.to);
        if (errand.kind == Errand::Kind::create) create_world(outbox, {errand.to});
      });
    }
  });
  return game;
}

void ask(Process& process, const std::string& world, const Errand& errand) {
  ASSERT_TRUE(process.host.input(world, errand));
  ASSERT_THAT(process.host.step(world), IsEmpty());
}

std::vector<std::uint64_t> ledger_of(Process& process, const std::string& world) {
  return process.world(world).resource<Ledger>().numbers;
}

void let_unload(Process& process, const std::string& world) {
  process.host.step(world);
  process.host.sleep(world);
  for (int looks = 0; looks < 3; ++looks) process.wait(10s);
  ASSERT_EQ(process.host.find(world), nullptr);
}

TEST_P(Residence, AWorldIsLoadedOnlyWhenItIsWantedAndItsNameStaysTaken) {
  {
    Process process{location, game};
    process.world("a");
    process.world("b");
    process.host.create("scratch", game, {}, {.kept = false});
    process.host.fork("a", "what if");
    process.host.step_until(2);
    EXPECT_THAT([&] { process.host.configure("a", [](WorldSettings& settings) { settings.kept = false; }); },
                fails_with(Code::invalid_argument, "kept"));
  }
  EXPECT_THAT(Archive{location}.names(), ElementsAre("a", "b"));
  Process process{location, game, {.settings_of = [](const std::string& name) {
                    return WorldSettings{.labels = {name}};
                  }}};
  process.host.step();
  EXPECT_THAT(process.host.names(), IsEmpty());
  EXPECT_EQ(process.host.load("scratch"), nullptr);
  EXPECT_THAT([&] { process.host.create("a", game); },
              fails_with(Code::invalid_argument, "already has a world named 'a'"));
  ASSERT_TRUE(process.host.input("b", Deposit{4}));
  process.host.step();
  EXPECT_THAT(process.host.names(labelled("b")), ElementsAre("b"));
  EXPECT_THAT(ledger_of(process, "b"), ElementsAre(4));
}

TEST_P(Residence, OnlyAWorldThatHasBeenIdleLongEnoughIsUnloaded) {
  Process process{location, game, {.unload_after = 10s}};
  for (const char* name : {"running", "paused", "asleep", "disturbed"}) process.world(name);
  process.host.step_until(5);
  process.host.pause("paused");
  process.host.sleep("asleep");
  process.host.sleep("disturbed");
  process.wait(1s);
  ASSERT_TRUE(process.host.input("disturbed", Deposit{}));
  process.host.step("disturbed");
  process.host.sleep("disturbed");
  process.wait(9s);
  EXPECT_EQ(process.host.names().size(), 4U);
  process.wait(1s);
  EXPECT_THAT(process.host.names(), testing::UnorderedElementsAre("running", "paused", "disturbed"));
  EXPECT_EQ(process.world("asleep").hash(), straight_hash(game, 5));
  process.store.flush();
  EXPECT_THAT(epochs_in(location, "asleep"), ElementsAre("start 0-5"));
}

TEST_P(Residence, AMessageATopicAndATransferEachLoadAWorld) {
  Process process{location, post_office(), {.unload_after = 1s}};
  process.world("a");
  process.world("b");
  ask(process, "b", {Errand::Kind::subscribe, "news"});
  for (const Errand& errand : {Errand{Errand::Kind::send, "b", 1},
                               {Errand::Kind::publish, "news", 2},
                               {Errand::Kind::move, "b", 3}}) {
    let_unload(process, "b");
    process.store.flush();
    process.wait(1s);
    ask(process, "a", errand);
    ASSERT_NE(process.host.find("b"), nullptr);
  }
  EXPECT_THAT(ledger_of(process, "b"), ElementsAre(1, 2));
  EXPECT_EQ(process.world("b").size(), 1U);
  process.store.close();
  expect_replays(location, post_office());

  Process next{location, post_office()};
  next.host.publish("news", Deposit{5});
  next.host.step();
  EXPECT_THAT(next.host.find("b")->resource<Ledger>().numbers, ElementsAre(1, 2, 5));
}

TEST_P(Residence, AnAlarmLoadsItsWorldOnceAlsoAfterACrash) {
  Process first{location, post_office(), {.unload_after = 1s}};
  first.world("a");
  ask(first, "a", {Errand::Kind::alarm, "", 3600});
  ASSERT_TRUE(first.host.send_at("a", first.wall_time + 60s, Deposit{60}));
  first.store.flush();
  const std::string crashed = after_a_crash();
  const WallTime start = first.wall_time;

  let_unload(first, "a");
  first.wait(29s);
  EXPECT_THAT(first.host.names(), IsEmpty());
  first.wait(1s);
  first.host.step();
  EXPECT_THAT(first.host.find("a")->resource<Ledger>().numbers, ElementsAre(60));

  for (int life = 0; life < 2; ++life) {
    Process later{crashed, post_office(), {}, start + 2h};
    later.host.step();
    EXPECT_EQ(later.host.names().size(), life == 0 ? 1U : 0U);
    EXPECT_THAT(ledger_of(later, "a"), ElementsAre(60, 3600));
  }
}

TEST_P(Residence, AMessageAndATransferHappenOnceWhereverTheCrashComes) {
  Process first{location, post_office(), {.keep_every = 5}};
  first.world("a");
  first.world("b");
  first.host.step();
  ASSERT_TRUE(first.host.input("a", Errand{Errand::Kind::send, "b", 7}));
  ASSERT_TRUE(first.host.input("a", Errand{Errand::Kind::move, "b", 8}));
  ASSERT_TRUE(first.host.input("a", Errand{Errand::Kind::create, "c"}));
  // The sender goes on, and empties its outbox, long before the receiver looks.
  for (const char* next : {"a", "a", "a", "b", "b"}) {
    first.store.flush();
    Process second{after_a_crash(), post_office()};
    second.world("a");
    second.host.step_until(10);
    EXPECT_THAT(ledger_of(second, "b"), ElementsAre(7));
    EXPECT_EQ(second.world("a").size(), 0U);
    EXPECT_EQ(second.world("b").size(), 1U);
    EXPECT_TRUE(second.store.worlds().at(2).made_by_rules);
    first.host.step(next);
  }
  expect_replays(location, post_office());
}

TEST_P(Residence, ARewindDeliversNothingAgainAndItsBranchSendsAnew) {
  Process process{location, post_office()};
  process.world("a");
  process.world("b");
  ask(process, "a", {Errand::Kind::send, "b", 1});
  ask(process, "a", {Errand::Kind::send, "b", 2});
  process.store.rewind("a", {.tick = 1});
  ask(process, "a", {Errand::Kind::send, "b", 3});
  process.host.step_until(5);
  EXPECT_THAT(ledger_of(process, "b"), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace orrery::test
