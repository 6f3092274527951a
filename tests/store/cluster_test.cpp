/// Which node has which world, and what becomes of its history.

#include <future>

#include <orrery/core/notes.hpp>

#include "store/cluster.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using store::Place;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;

TEST_F(Nodes, TwoStartAtOnceOnABlankStoreAndShareItsTablesAndSettings) {
  const std::string blank = new_postgres_store();
  const auto live = [&](const std::string& name) {
    Game own = talking_game();
    annotate<Token>(own, {.sql_table = "tokens"});
    Member member{blank, own};
    member.host.create(name, own).spawn(Token{name.size()});
    member.store.set_setting(name, "set");
    member.store.close();
  };
  auto other = std::async(std::launch::async, live, "x");
  live("yy");
  other.get();
  EXPECT_EQ(query(blank, "SELECT world, id FROM tokens ORDER BY 1"), "x|1;yy|2;");
  expect_sound(blank);
  a.store.set_setting("key", "value");
  a.store.flush();
  EXPECT_EQ(b.store.setting("key"), "value");
}

TEST_F(Nodes, ALoneWriterAndNodesRefuseEachOther) {
  EXPECT_THAT([&] { Process(location, game); }, fails_with(Code::unavailable, "nodes of a server"));
  members.clear();
  const Process lone{location, game};
  EXPECT_THAT([&] { start(game); }, fails_with(Code::unavailable, "in use by process"));
}

TEST_F(Nodes, AWorldAndAPlayerAreOneNodesAndAllSeeWhose) {
  a.commons.set_contact("alpha");
  a.commons.set_load(7);
  a.host.create("hall", game);
  a.commons.set_card("hall", "open");
  EXPECT_EQ(b.host.load("hall"), nullptr);
  EXPECT_FALSE(b.reserve("hall"));
  EXPECT_THAT([&] { b.host.create("hall", game); }, fails_with(Code::invalid_argument, "already has"));
  EXPECT_THAT([&] { b.store.erase("hall"); }, fails_with(Code::unavailable, "another node"));
  EXPECT_THAT(b.locate("hall"), FieldsAre(Place::Where::elsewhere, a.commons.self()));
  b.host.create("yard", game);
  EXPECT_EQ(a.claim_player("ann", "hall", "one").room, "hall");
  EXPECT_THAT(b.claim_player("ann", "yard", "two"), FieldsAre("ann", "hall", "one", IsEmpty()));
  ASSERT_TRUE(until([&] { return b.commons.cards().size() == 1 && b.commons.nodes()[0].load == 7; }));
  EXPECT_THAT(b.commons.cards(), ElementsAre(Pair("hall", FieldsAre("open", a.commons.self()))));
  EXPECT_THAT(b.commons.nodes(),
              ElementsAre(FieldsAre(a.commons.self(), "alpha", 7), FieldsAre(b.commons.self(), "", 0)));

  std::string asked;
  a.commons.on_release_asked(
      [&](const std::string& id, const std::string& room) { asked = id + " " + room; });
  b.commons.ask_to_release("ann", "hall");
  EXPECT_TRUE(until([&] { return asked == "ann hall"; }));

  give_up(a, "hall");
  EXPECT_THAT([&] { b.host.create("hall", game); }, fails_with(Code::invalid_argument, "already has"));
  ASSERT_NE(b.host.load("hall"), nullptr);
  EXPECT_TRUE(until([&] { return a.commons.cards().at("hall").node == b.commons.self(); }));
}

TEST_F(Nodes, ADrainSharesWorldsOutAndTheirHistoryStaysWhole) {
  const Game counting = counting_game();
  members.clear();
  const StoreOptions options{.snapshot_every = 7, .node = patient};
  Member& first = start(counting, options);
  Member& second = start(counting, options);
  Member& third = start(counting, options);
  for (const char* name : {"w0", "w1", "w2", "w3"}) first.host.create(name, counting);
  for (const char* name : {"x0", "x1"}) second.host.create(name, counting);
  second.store.flush();
  first.host.step_until(20);
  stop(first);
  ASSERT_TRUE(until([&] { return second.host.names().size() + third.host.names().size() == 6; }));
  EXPECT_THAT(third.host.names(), SizeIs(3));
  members.clear();
  Member& next = start(counting, options);
  ASSERT_TRUE(until([&] { return next.host.names().size() == 6; }));
  const std::uint64_t tick = next.host.find("w0")->tick();
  EXPECT_EQ(next.host.find("w0")->hash(), straight_hash(counting, tick));
  members.clear();

  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-" + std::to_string(tick)));
  expect_sound(location);
  expect_replays(location, counting);
  EXPECT_EQ(Archive{location}.read("w0", {.tick = 21}).hash(), straight_hash(counting, 21));
  Process lone{location, counting};
  lone.store.rewind("w0", {.tick = 10});
  lone.store.erase("w1");
  EXPECT_EQ(lone.world().hash(), straight_hash(counting, 10));
  lone.store.close();
  expect_sound(location);
  query(location, "DELETE FROM orrery_log WHERE number = (SELECT max(number) FROM orrery_log)");
  EXPECT_THAT(Archive{location}.verify().problems, testing::Not(IsEmpty()));
}

TEST_F(Nodes, ANodeWithTheSameContactReplacesItsForerunnerWhichCommitsNoMore) {
  stop(b);
  a.commons.set_contact("alpha");
  a.host.create("w0", game);
  a.host.step_until(5);
  a.store.flush();
  ASSERT_TRUE(eventually(
      [&] { return query(location, "SELECT count(*) FROM orrery_leases WHERE contact = 'alpha'") == "1;"; }));
  Member& again = start(game);
  again.commons.set_contact("alpha");
  ASSERT_TRUE(eventually([&] { return again.commons.poll(), again.host.find("w0"); }));
  const std::uint64_t mark = a.commons.mark();
  EXPECT_THAT([&] { a.store.flush(); }, fails_with(Code::unavailable, "replaced"));
  EXPECT_THAT([&] { a.host.step(); }, fails_with(Code::unavailable, "replaced"));
  EXPECT_THAT([&] { a.commons.poll(); }, fails_with(Code::unavailable, "replaced"));
  EXPECT_FALSE(a.commons.is_durable(mark));
  again.host.step_until(8);
  members.clear();
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-5", "recovery 5-8"));
  expect_sound(location);
}

namespace older {
struct Purse {
  std::uint16_t coins = 0;
  bool is_open = false;
};
}  // namespace older
namespace newer {
struct Purse {
  std::uint64_t gems = 3;
  std::uint64_t coins = 0;
};
}  // namespace newer

TEST_F(Nodes, ARollingDeployMigratesParcelsAndWorldsAndKeepsTheSqlTable) {
  members.clear();
  Game before = talking_game();
  annotate<older::Purse>(before, {.sql_table = "purses"});
  Game after = talking_game();
  annotate<newer::Purse>(after, {.sql_table = "purses"});
  Member& old_node = start(before);
  World& x = old_node.host.create("x", before);
  x.spawn(Token{1}, older::Purse{5, true});
  old_node.host.create("z", before).spawn(older::Purse{6, true});
  old_node.store.flush();
  EXPECT_THAT([&] { Member(location, after).store.migrate(); }, fails_with(Code::type_conflict, "is_open"));

  Member& new_node = start(after, {.loss = DataLoss::allow, .node = patient});
  EXPECT_THAT(new_node.store.migrate().worlds, IsEmpty());
  new_node.host.create("y", after);
  new_node.store.flush();
  x.spawn(older::Purse{7, true});
  order(old_node, "x", {Order::move, "y"});
  ASSERT_TRUE(hears("x", 1));
  stop(old_node);
  ASSERT_TRUE(until([&] { return find("x") && find("z"); }));
  members.clear();
  EXPECT_EQ(query(location, "SELECT world, coins, gems FROM purses ORDER BY 1"), "x|7|3;y|5|3;z|6|3;");
  expect_sound(location);
}

TEST_F(Nodes, NodesGoOnFromALoneWritersCrashAndKnowItsSubscriptions) {
  const TempDir dir;
  const std::string file = new_store(Backend::sqlite, dir);
  Process lone{file, game};
  lone.world("w0");
  lone.world("asleep");
  ASSERT_TRUE(lone.host.input("asleep", Order{Order::subscribe, "news"}));
  lone.run_to(3);
  store::commons_of(lone.store).unload("asleep");
  lone.store.flush();
  members.clear();
  location = new_postgres_store();
  Archive{file}.copy_to(location);

  Member& node = start(game);
  ASSERT_TRUE(until([&] { return find("w0") != nullptr; }));
  EXPECT_EQ(find("asleep"), nullptr);
  node.host.publish("news", Word{1});
  EXPECT_TRUE(hears("asleep", 1));
  node.store.rewind("w0", {.tick = 2});
  node.store.rewind("w0", {.tick = 1}, "branch");
  node.store.erase("asleep");
  members.clear();
  EXPECT_THAT(epochs_in(location),
              ElementsAre("start 0-3", testing::StartsWith("recovery 3-"), "rewind 2-2"));
  EXPECT_THAT(Archive{location}.names(), ElementsAre("branch", "w0"));
  expect_sound(location);
}

TEST_F(Nodes, OldHistoryAndErasedWorldsLeaveTheLog) {
  members.clear();
  const StoreOptions options{.snapshot_every = 5, .keep_for = 1h, .node = patient};
  Member& first = start(game, options);
  Member& second = start(game, options);
  second.host.create("w0", game);
  second.host.step_until(10);
  stop(second);
  ASSERT_TRUE(until([&] { return find("w0") && find("w0")->tick() > 30; }));
  first.store.flush();
  first.ahead += 2h;
  EXPECT_TRUE(
      until([&] { return query(location, "SELECT count(DISTINCT number >> 36) FROM orrery_log") == "1;"; }));
  EXPECT_GT(Archive{location}.epochs("w0")[0].first_tick, 10U);
  expect_sound(location);
  first.commons.erase("w0");
  EXPECT_TRUE(until([&] { return query(location, "SELECT count(*) FROM orrery_log") == "0;"; }));
}

}  // namespace
}  // namespace orrery::test
