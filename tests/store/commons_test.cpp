/// What a server asks of its store. A lone writer and a node give the same answers.

#include "store/nodes.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using store::Place;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;

enum class Kind : std::uint8_t { sqlite, postgres, node };

void PrintTo(Kind kind, std::ostream* out) {
  *out << std::array{"sqlite", "postgres", "node"}.at(static_cast<std::size_t>(kind));
}

class TheCommons : public testing::TestWithParam<Kind> {
 public:
  TheCommons() { start(); }

  void start() {
    member.reset();
    member.emplace(location, game,
                   StoreOptions{.node = GetParam() == Kind::node ? std::optional{patient} : std::nullopt});
  }
  store::Commons& commons() { return member->commons; }

  TempDir dir;
  std::string location = new_store(GetParam() == Kind::sqlite ? Backend::sqlite : Backend::postgres, dir);
  Game game = counting_game();
  std::optional<Member> member;
};

INSTANTIATE_TEST_SUITE_P(On, TheCommons, testing::Values(Kind::sqlite, Kind::postgres, Kind::node),
                         testing::PrintToStringParamName{});

TEST_P(TheCommons, AMarkBecomesDurableThoughNothingHappens) {
  std::atomic<int> news = 0;
  commons().on_news([&] { ++news; });
  const std::uint64_t mark = commons().mark();
  EXPECT_FALSE(commons().is_durable(mark));
  ASSERT_TRUE(eventually([&] { return commons().poll(), commons().is_durable(mark) && news > 0; }));
  commons().on_news({});
  EXPECT_EQ(member->store.lag(), 0s);
}

TEST_P(TheCommons, NamesAreLocatedAndReserved) {
  EXPECT_EQ(member->locate("hall").where, Place::Where::nowhere);
  EXPECT_TRUE(member->reserve("hall"));
  EXPECT_FALSE(member->reserve(std::string(300, 'x')));
  member->host.create("hall", game);
  EXPECT_FALSE(member->reserve("hall"));
  commons().set_card("hall", "open");
  start();
  EXPECT_THAT(member->locate("hall"), FieldsAre(Place::Where::here, commons().self()));
  EXPECT_FALSE(member->reserve("hall"));
  EXPECT_THAT(commons().cards(), ElementsAre(Pair("hall", FieldsAre("open", commons().self()))));
}

TEST_P(TheCommons, OneRoomAtATimeHoldsAPlayer) {
  const std::string ann{"ann\0\xff", 5};
  const Bytes profile{std::byte{7}};
  member->host.create("a", game);
  member->host.create("b", game);
  EXPECT_THAT(member->find_player(ann), FieldsAre(ann, "", "", IsEmpty()));
  EXPECT_THAT(member->claim_player(ann, "a", "one"), FieldsAre(ann, "a", "one", IsEmpty()));
  EXPECT_THAT(member->claim_player(ann, "b", "two"), FieldsAre(ann, "a", "one", IsEmpty()));
  EXPECT_EQ(member->claim_player(ann, "a", "three").session, "three");
  commons().release_player(ann, "b", profile);
  commons().move_player(ann, "a", "b");
  EXPECT_THAT(member->find_player(ann), FieldsAre(ann, "b", "three", IsEmpty()));
  commons().release_player(ann, "b", profile);
  EXPECT_THAT(member->claim_player(ann, "a", "four"), FieldsAre(ann, "a", "four", profile));
  commons().release_player(ann, "a", {});
  start();
  EXPECT_THAT(member->find_player(ann), FieldsAre(ann, "", "", profile));
  EXPECT_THAT([&] { member->find_player(std::string(2000, 'x')); },
              fails_with(Code::invalid_argument, "1024"));

  const std::string copy = new_store(Backend::sqlite, dir);
  Archive{location}.copy_to(copy);
  EXPECT_EQ(Member(copy, game).find_player(ann).profile, profile);
  expect_sound(copy);
  query(copy,
        "UPDATE orrery_players SET profile = x'08'; INSERT INTO orrery_mail VALUES ('a', 1, 1, "
        "x'000000000000000000')");
  EXPECT_THAT(Archive{copy}.verify().problems,
              ElementsAre(testing::HasSubstr("profile"), testing::HasSubstr("mail")));
}

TEST_P(TheCommons, AnErasedRoomLeavesNothingAndItsNameIsFreeAtOnce) {
  member->host.create("lobby", game);
  member->host.create("match", game);
  commons().set_card("match", "full");
  member->claim_player("ann", "match", "one");
  member->host.step_until(5);
  member->store.flush();
  commons().erase("match");
  EXPECT_THAT(commons().cards(), IsEmpty());
  member->host.create("match", game, {.seed = 1});
  EXPECT_EQ(member->find_player("ann").room, "");
  member->host.step_until(7);
  member->store.flush();
  EXPECT_THAT(epochs_in(location, "match"), ElementsAre("start 0-7"));

  commons().erase("match");
  start();
  member->host.create("next", game);
  member->host.step_until(9);
  member->store.close();
  EXPECT_THAT(Archive{location}.names(), ElementsAre("lobby", "next"));
  expect_sound(location);
}

TEST_P(TheCommons, ARoomIsUnloadedOnlyWhenNothingWaitsAndIsLoadedToReleaseAPlayer) {
  member->host.create("a", game);
  member->claim_player("ann", "a", "one");
  ASSERT_TRUE(member->host.input("a", Deposit{1}));
  commons().unload("a");
  ASSERT_NE(member->host.find("a"), nullptr);
  member->host.step();
  commons().unload("a");
  ASSERT_EQ(member->host.find("a"), nullptr);

  std::string asked;
  commons().on_release_asked(
      [&](const std::string& id, const std::string& room) { asked = id + " " + room; });
  commons().ask_to_release("ann", "a");
  ASSERT_TRUE(eventually([&] { return commons().poll(), asked == "ann a"; }));
  EXPECT_NE(member->host.find("a"), nullptr);

  commons().move_player("ann", "a", "nowhere");
  commons().ask_to_release("ann", "nowhere");
  EXPECT_TRUE(eventually([&] { return member->find_player("ann").room.empty(); }));
}

}  // namespace
}  // namespace orrery::test
