#include <format>

#include <orrery/host/fingerprint.hpp>
#include <orrery/host/players.hpp>

#include "host/player_command.hpp"
#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using Entry = LogEntry::Kind;

ORRERY_STORE_SUITE(Audit);

struct Purse {
  int gold = 10;
  int age = 0;
};
struct Spend {
  int gold = 0;
};
struct Birthday {
  Entity who;
};

/// Purses grow a year older at each fifth tick.
Game shop(int years = 1) {
  Game game;
  add_to_fingerprint(game, std::to_string(years));
  on_join(game, [](World& world, Entity player) { world.set(player, Purse{}); });
  on_input<Spend>(game, [](World& world, Entity player, const Spend& spend) {
    world.patch(player, [&](Purse& purse) { purse.gold -= spend.gold; });
  });
  game.system("age", [years](Entity entity, Purse& purse, const Tick& tick, Emit<Birthday> emit) {
    if (tick.number % 5 != 0) return;
    purse.age += years;
    emit({entity});
  });
  return game;
}

void play(const std::string& location, std::uint32_t keep_every) {
  Process process{location, shop(), {.keep_every = keep_every, .snapshot_every = 3}};
  World& world = process.world();
  const auto at = [&](std::uint64_t tick, const Value& input) {
    process.host.step_until(tick - 1);
    ASSERT_TRUE(process.host.input("w0", input));
    process.wall_time += 1s;
    process.run_to(tick);
  };
  at(1, player_joins("ann", "Ann"));
  at(2, player_joins("bo", "Bo"));
  at(4, player_sends("bo", Spend{3}));
  at(8, player_sends("ann", Spend{4}));
  world.patch(find_player(world, "ann"), [](Purse& purse) { purse.gold = 99; });
  at(9, player_leaves("bo"));
}

std::vector<std::string> lines_of(const std::string& location, const LogFilter& filter) {
  std::vector<std::string> lines;
  Archive{location}.log(filter, [&](const LogEntry& entry) {
    lines.push_back(std::format("{} {} {} {}.{} {}>{} {}", entry.tick, to_string(entry.kind),
                                entry.entity ? to_string(entry.entity) : "-", entry.type, entry.field,
                                entry.before, entry.after, entry.by.empty() ? "rules" : entry.by[0]));
  });
  return lines;
}

TEST_P(Audit, TheLogSaysWhoChangedAFieldAndWhen) {
  for (const std::uint32_t keep_every : {1, 100}) {
    location = new_store(GetParam(), dir);
    play(location, keep_every);
    EXPECT_THAT(lines_of(location, {.entity = Entity{0, 1}, .type = "Purse", .field = "gold"}),
                ElementsAre(R"(1 change 0v1 Purse. >{"gold":10,"age":0} player ann)",
                            "8 change 0v1 Purse.gold 10>6 player ann", "8 change 0v1 Purse.gold 6>99 host"));
    EXPECT_THAT(lines_of(location, {.player = "bo", .kinds = {Entry::input, Entry::spawn, Entry::despawn}}),
                ElementsAre(R"(2 input - join. >{"name":"Bo"} player bo)", "2 spawn 1v1 . > player bo",
                            R"(4 input - Spend. >{"gold":3} player bo)",
                            R"(9 input - leave. >{"name":""} player bo)", "9 despawn 1v1 . > player bo"));
    EXPECT_THAT(lines_of(location, {.entity = Entity{1, 1}, .kinds = {Entry::event}}),
                ElementsAre(R"(5 event 1v1 Birthday. >{"who":"1v1"} rules)"));
    EXPECT_THAT(lines_of(location, {.world = "w0", .first_tick = 3, .last_tick = 4, .type = "Purse"}),
                ElementsAre("4 change 1v1 Purse.gold 10>7 player bo"));

    std::vector<WallTime> times;
    Archive{location}.log({.type = "Spend"}, [&](const LogEntry& entry) { times.push_back(entry.time); });
    EXPECT_THAT(times,
                ElementsAre(WallTime{std::chrono::years{50} + 3s}, WallTime{std::chrono::years{50} + 4s}));
  }
}

TEST_P(Audit, TheLogNamesAnAdminsInputAndAConnectionsComingAndGoing) {
  struct Tax {
    int gold = 0;
  };
  using Command = detail::PlayerCommand;
  Game taxed = shop();
  on_admin_input<Tax>(taxed, [](World&, const Tax&) {});
  {
    Process process{location, taxed};
    process.world();
    for (const Value& input : {Value::of(Command{Command::Kind::connect, "ann", "Ann"}),
                               admin_sends(taxed, Tax{2}), Value::of(Command{Command::Kind::drop, "ann"})})
      ASSERT_TRUE(process.host.input("w0", input));
    process.run_to(1);
  }
  EXPECT_THAT(
      lines_of(location, {.kinds = {Entry::input}}),
      ElementsAre(R"(1 input - connect. >{"name":"Ann"} player ann)", R"(1 input - Tax. >{"gold":2} admin)",
                  R"(1 input - drop. >{"name":""} player ann)"));
}

TEST_P(Audit, AReplayNamesTheFirstTickEntityAndFieldThatDiffer) {
  play(location, 1);
  Archive archive{location};
  const Replay same = archive.replay("w0", shop()).at(0);
  EXPECT_TRUE(same.same_rules && !same.difference);
  EXPECT_EQ(same.epoch.last_tick, 9U);

  const Replay other = archive.replay("w0", shop(2)).at(0);
  EXPECT_FALSE(other.same_rules);
  ASSERT_TRUE(other.difference);
  EXPECT_THAT(*other.difference, testing::FieldsAre(5, Entity{0, 1}, "Purse", "age", "1", "2", ""));

  Game broken = shop();
  broken.system("break", [](const Tick& tick) {
    if (tick.number == 3) throw std::runtime_error{"out of order"};
  });
  const Replay::Difference failed = archive.replay("w0", broken).at(0).difference.value();
  EXPECT_EQ(failed.tick, 3U);
  EXPECT_THAT(failed.error, testing::HasSubstr("out of order"));
  EXPECT_THAT([&] { archive.replay("w0", shop(), 2); }, fails_with(Code::not_found, "no epoch 2"));
}

}  // namespace
}  // namespace orrery::test
