/// Messages and transfers between nodes.

#include <orrery/agents/agents.hpp>
#include <orrery/agents/work.hpp>
#include <orrery/host/agent_links.hpp>

#include "host/onlooker.hpp"
#include "store/cluster.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST_F(Nodes, MessagesOfEachKindCrossInOrderAndBounce) {
  a.host.create("x", game);
  b.host.create("y", game);
  order(b, "y", {Order::subscribe, "news"});
  b.host.step();
  b.store.flush();
  order(a, "x", {Order::send, "y", 1});
  order(a, "x", {Order::publish, "news", 2});
  order(a, "x", {Order::publish, "other", 9});
  order(a, "x", {Order::broadcast, "", 3});
  order(a, "x", {Order::send, "nobody", 9});
  ASSERT_TRUE(hears("x", 1));
  order(a, "x", {Order::create, "y"});
  std::vector<Message> replies;
  a.host.listen([&](const Message& message) { replies.push_back(message); });
  EXPECT_FALSE(a.host.send("y", Word{4}).undelivered);
  const Receipt lost = a.host.send("no one", Word{9});
  ASSERT_TRUE(hears("y", 4) && hears("x", 2) && until([&] { return !replies.empty(); }));
  EXPECT_THAT(heard("y"), ElementsAre("x 1", "x 2", "x 3", " 4"));
  EXPECT_THAT(heard("x"), ElementsAre("undelivered nobody", HasSubstr("already has a world named 'y'")));
  EXPECT_EQ(replies[0].reply_to, lost.number);
  EXPECT_EQ(replies[0].read<Undelivered>()->reason, Undelivered::Reason::unknown);
}

TEST_F(Nodes, ASteadySenderStaysInOrderWhileItsReceiverComesToItsNode) {
  a.host.create("x", game);
  b.host.create("y", game);
  std::vector<std::string> sent;
  const auto send_until = [&](FunctionRef<bool()> holds) {
    return until([&] {
      order(a, "x", {Order::send, "y", sent.size()});
      sent.push_back("x " + std::to_string(sent.size()));
      return holds();
    });
  };
  ASSERT_TRUE(send_until([&] { return heard("y").size() > 5; }));
  stop(b);
  // It ends only once messages go straight there again.
  ASSERT_TRUE(send_until([&] { return heard("y").size() + 2 >= sent.size(); }));
  ASSERT_TRUE(until([&] {
    return query(location, "SELECT count(*) FROM orrery_mail") == "0;" && heard("y").size() >= sent.size();
  }));
  EXPECT_EQ(heard("y"), sent);
}

TEST_F(Nodes, AWorldThatNobodyHasIsWokenOnceByItsTopicAndItsAlarm) {
  a.host.create("x", game);
  b.host.create("y", game);
  order(b, "y", {Order::subscribe, "news"});
  ASSERT_TRUE(b.host.send_at("y", WallTime::clock::now() + 24h, Word{2}));
  give_up(b, "y");
  order(a, "x", {Order::publish, "news", 1});
  ASSERT_TRUE(hears("y", 1));
  give_up(a.host.find("y") ? a : b, "y");
  for (Member& member : members) member.ahead += 25h;
  ASSERT_TRUE(hears("y", 2));
  EXPECT_THAT(heard("y"), ElementsAre("x 1", " 2"));
  EXPECT_NE(a.host.find("y") == nullptr, b.host.find("y") == nullptr);
}

struct Moves final : detail::Onlooker {
  explicit Moves(Member& member) : Onlooker(member.host), commons(member.commons) {}
  void world_came(const std::string&) override {}
  void world_went(const std::string&) override {}
  void ticked(std::span<detail::Hosted* const>) override {}
  void player_moved(const std::string& player, const std::string& from, const std::string& to) override {
    seen.push_back(player + " " + from + ">" + to);
    commons.move_player(player, from, to);
  }

  store::Commons& commons;
  std::vector<std::string> seen;
};

TEST_F(Nodes, ATransferArrivesOrComesBackAndThePlayerFollows) {
  const Moves at_a{a};
  const Moves at_b{b};
  a.host.create("x", game).spawn(Token{1}, PlayerSeat{"ann", "Ann"});
  b.host.create("small", game, {}, {.budget = {.entities = 1}}).spawn(Token{2});
  b.host.create("y", game);
  a.claim_player("ann", "x", "one");
  order(a, "x", {Order::move, "small"});
  ASSERT_TRUE(hears("x", 1));
  order(a, "x", {Order::move, "nobody"});
  ASSERT_TRUE(hears("x", 2));
  EXPECT_THAT(tokens_in(*find("x")), ElementsAre(1));
  EXPECT_EQ(a.find_player("ann").room, "x");
  order(a, "x", {Order::move, "y"});
  ASSERT_TRUE(hears("x", 3));
  EXPECT_THAT(heard("x"), ElementsAre(HasSubstr("budget"), HasSubstr("no world named 'nobody'"), "done y "));
  EXPECT_THAT(tokens_in(*find("x")), IsEmpty());
  EXPECT_THAT(tokens_in(*find("y")), ElementsAre(1));
  EXPECT_EQ(b.find_player("ann").room, "y");
  EXPECT_THAT(at_a.seen,
              ElementsAre("ann x>small", "ann small>x", "ann x>nobody", "ann nobody>x", "ann x>y"));
  EXPECT_THAT(at_b.seen, ElementsAre("ann x>y"));
}

TEST_F(Nodes, ALoneWriterTakesOverTheMailAndTheLogThatNodesLeft) {
  a.host.create("x", game).spawn(Token{1});
  a.host.find("x")->spawn(Token{2});
  b.host.create("y", game);
  b.store.flush();
  for (const Order& what :
       {Order{Order::send, "y", 1}, Order{Order::move, "y"}, Order{Order::move, "nobody"}}) {
    order(a, "x", what);
    a.host.step();
  }
  a.store.flush();
  const TempDir dir;
  const std::string copy = new_store(Backend::sqlite, dir);
  Archive{location}.copy_to(copy);
  Process lone{copy, game};
  lone.host.send("y", Word{2});
  lone.world("x");
  lone.host.step();
  EXPECT_THAT(lone.world("y").resource<Heard>().lines, ElementsAre("x 1", " 2"));
  EXPECT_THAT(lone.world("x").resource<Heard>().lines,
              UnorderedElementsAre("done y ", HasSubstr("no world named")));
  EXPECT_THAT(tokens_in(lone.world("y")), ElementsAre(1));
  EXPECT_THAT(tokens_in(lone.world("x")), ElementsAre(2));
  lone.store.close();
  EXPECT_EQ(query(copy, "SELECT count(*) FROM orrery_mail"), "0;");
  expect_sound(copy);
}

struct Traveller {
  std::uint64_t naps = 0;
  std::uint64_t greetings = 0;
  std::uint64_t bounces = 0;
};
struct Nap {};
struct Greet {
  std::string world;
  Entity agent;
};
struct Hello {};

TEST_F(Nodes, AnAgentKeepsItsTimersOnAnotherNodeAndItsLettersCrossOrComeBack) {
  members.clear();
  Game lively = talking_game();
  link_agents(lively);
  entity_agent<Traveller>(lively)
      .on_start([](Self& self) { self.every(0.05, Nap{}); })
      .on([](Self&, Traveller& own, const Nap&) { ++own.naps; })
      .on([](Self& self, Traveller&, const Greet& whom) {
        self.send(Recipient{.entity = whom.agent, .world = whom.world}, Hello{});
      })
      .on([](Self&, Traveller& own, const Hello&) { ++own.greetings; })
      .on([](Self&, Traveller& own, const SignalBounced&) { ++own.bounces; });
  Member& first = start(lively);
  World& x = first.host.create("x", lively);
  World& y = start(lively).host.create("y", lively);
  const Entity host = x.spawn(Traveller{});
  const Entity guest = x.spawn(Traveller{}, Token{1});
  ASSERT_TRUE(until([&] { return x.get<Traveller>(guest).naps > 0; }));
  order(first, "x", {Order::move, "y"});
  ASSERT_TRUE(hears("x", 1));
  const Entity arrived = y.entities(lively.query<With<Traveller>>()).at(0);
  const std::uint64_t naps = y.get<Traveller>(arrived).naps;
  send(y, {.entity = arrived}, Greet{"x", host});
  send(y, {.entity = arrived}, Greet{"nobody", host});
  EXPECT_TRUE(until([&] {
    const Traveller& away = y.get<Traveller>(arrived);
    return away.naps > naps && away.bounces == 1 && x.get<Traveller>(host).greetings == 1;
  }));
}

}  // namespace
}  // namespace orrery::test
