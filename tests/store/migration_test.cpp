/// Changed games, and the SQL tables that follow them.

#include <glm/vec2.hpp>

#include <orrery/core/notes.hpp>

#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

ORRERY_STORE_SUITE(ChangedGames);

namespace first {
struct Health {
  std::uint16_t hp = 0;
  std::uint8_t armour = 0;
};
struct Curse {
  float kmh = 0;
};

Game game() {
  Game rules;
  annotate<Health>(rules, {.sql_table = "Healths"});
  rules.on_start([](World& world) {
    world.spawn(Health{static_cast<std::uint16_t>(300 + world.seed()), 2});
    if (world.seed() == 1) world.spawn(Curse{36});
  });
  rules.system("heal", [](Health& health) { ++health.hp; });
  return rules;
}
}  // namespace first

namespace second {
struct Health {
  std::uint16_t points = 0;
  float regrowth = 0.5F;
  std::uint32_t armour = 0;
};
struct Slowed {
  double metres_a_second = 0;
};

Game game() {
  Game rules;
  annotate<Health>(rules, {.fields = {{.name = "points", .was = "hp"}}, .sql_table = "Healths"});
  rules.system("heal", [](Health& health) { ++health.points; });
  add_migration(rules,
                {"curses slow", {"Curse"}, "Curse", [](World& world, Entity entity, const OldValue& old) {
                   world.set(entity, Slowed{old.get<double>("kmh") / 3.6});
                 }});
  return rules;
}
}  // namespace second

void save_first_version(const std::string& location) {
  Process process{location, first::game()};
  process.world("w0");
  process.world("w1", 1);
  process.run_to(3);
}

std::vector<std::string> lines_of(const MigrationReport& report) {
  std::vector<std::string> lines(report.changes.size());
  std::ranges::transform(report.changes, lines.begin(),
                         [](const MigrationChange& change) { return to_string(change); });
  return lines;
}

const std::string commits = "SELECT last_commit FROM orrery_store";

TEST_P(ChangedGames, ADryRunListsEachChangeAndWritesNothingAndLoadingMakesThem) {
  save_first_version(location);
  const auto before = std::pair{contents(dir.path()), query(location, commits)};
  const MigrationReport plan = Archive{location}.plan_migration(second::game());
  EXPECT_THAT(plan.worlds, ElementsAre("w0", "w1"));
  EXPECT_THAT(lines_of(plan),
              UnorderedElementsAre("Health.regrowth was added", "Health.points was renamed from hp",
                                   "Health.armour went from u8 to u32", "Curse was dropped",
                                   "Curse was converted by 'curses slow'"));
  EXPECT_EQ(std::pair(contents(dir.path()), query(location, commits)), before);

  for (const std::uint64_t tick : {4, 5}) {
    Process process{location, second::game()};
    const World& world = process.world("w1");
    EXPECT_EQ(process.notices.size(), tick == 4 ? 5U : 0U);
    process.run_to(tick);
    EXPECT_THAT(world.get<second::Health>(Entity{0, 1}), testing::FieldsAre(301 + tick, 0.5F, 2));
    EXPECT_EQ(world.get<second::Slowed>(Entity{1, 1}).metres_a_second, 10);
  }
  EXPECT_THAT(epochs_in(location, "w1"), ElementsAre("start 0-3", "migration 3-5"));
  EXPECT_EQ(Archive{location}.read("w1", {.tick = 2}).hash(), straight_hash(first::game(), 2, 1));
  EXPECT_EQ(
      Archive{location}.read("w1", {.tick = 2}, second::game()).get<second::Health>(Entity{0, 1}).points,
      303);
  EXPECT_EQ(query(location, "SELECT world, points, regrowth FROM healths ORDER BY world"),
            "w0|303|;w1|306|0.5;");
  expect_sound(location);
}

TEST_P(ChangedGames, AllWorldsMigrateOrNoneAndNothingIsLostUnasked) {
  save_first_version(location);
  // No C++ type of this program has the name.
  Process{location, first::game()}.world("w1").spawn_values(std::vector{Value{record_type("Hex", {})}});
  const std::string before = query(location, commits);
  EXPECT_THAT([&] { Process(location, second::game()).store.migrate(); },
              fails_with(Code::type_conflict, "'w1'", "Hex", "would be lost"));
  EXPECT_THAT([&] { Process(location, second::game()).world("w1"); },
              fails_with(Code::type_conflict, "'w1'", "Hex"));
  EXPECT_EQ(query(location, commits), before);

  Process process{location, second::game(), {.loss = DataLoss::allow}};
  EXPECT_THAT(lines_of(process.store.migrate()), testing::Contains("Hex was dropped"));
  EXPECT_EQ(std::stoi(query(location, commits)), std::stoi(before) + 1);
  EXPECT_THAT(process.store.migrate().worlds, testing::IsEmpty());
  EXPECT_EQ(query(location, "SELECT * FROM healths ORDER BY world"), "w0|0v1|303|2|0.5;w1|0v1|304|2|0.5;");
}

TEST_P(ChangedGames, AComponentThatTheBuildDoesNotKnowSurvivesLoadAndSave) {
  const Type& rune = record_type("Rune", {{"power", type_of<int>(), "7"}});
  const Entity marked = Process{location, counting_game()}.world().spawn_values(std::vector{Value{rune}});
  Process process{location, counting_game()};
  process.world();
  process.run_to(2);
  const Snapshot stored = Archive{location}.read("w0");
  const Game described = stored.game();
  const Type& kept = described.type("Rune");
  EXPECT_EQ(to_json(kept, stored.get(marked, kept)), R"({"power":7})");
}

TEST_P(ChangedGames, AReloadStartsAnEpoch) {
  Process process{location, first::game()};
  process.world();
  process.run_to(2);
  process.host.reload(all_worlds, second::game());
  process.run_to(4);
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-2", "reload 2-4"));
  EXPECT_EQ(query(location, "SELECT points FROM healths"), "304;");
  Process recovered{after_a_crash(), second::game()};
  EXPECT_EQ(recovered.world().hash(), process.world().hash());
}

struct Score {
  std::string name;
  std::int32_t order = 0;
  std::uint64_t world = 0;
  glm::vec2 at{0.1F, 2};
  std::optional<Entity> rival = {};
  std::vector<int> rounds = {};
  bool out = false;
};

TEST_P(ChangedGames, ALeaderboardIsOneSelectAndFollowsEachCommit) {
  Game scores;
  annotate<Score>(scores, {.sql_table = "top \"ten\"; --"});
  const std::string from = R"( FROM "top ""ten""; --")";
  const std::string best = R"(SELECT world, name, "order")" + from + R"( ORDER BY "order" DESC)";
  Process process{location, scores};
  const Entity ann = process.world("a").spawn(Score{"Ann'); DROP TABLE x; --", 5});
  process.world("b").spawn(Score{std::string{"B\0\xffo", 4}, 7, 12, {}, ann, {1, 2}, true});
  const Entity cy = process.world("b").spawn(Score{"Cy", 1});
  process.store.flush();
  EXPECT_EQ(query(location, best), "b|B\uFFFD\uFFFDo|7;a|Ann'); DROP TABLE x; --|5;b|Cy|1;");
  const std::string details = "SELECT entity, world_2, rival, rounds" + from + " WHERE out";
  EXPECT_EQ(query(location, details), "0v1|12|0v1|[1,2];");
  EXPECT_EQ(query(location, "SELECT at_x, rival" + from + " WHERE world = 'a'"), "0.1|;");
  for (const Backend backend : {Backend::sqlite, Backend::postgres}) {
    const std::string copy = new_store(backend, dir);
    Archive{location}.copy_to(copy);
    EXPECT_EQ(query(copy, best) + query(copy, details), query(location, best) + query(location, details));
  }

  process.host.step();
  process.world("a").set(ann, Score{"Ann", 9});
  process.world("b").despawn(cy);
  EXPECT_THAT(query(location, best), testing::EndsWith("Cy|1;"));
  process.store.flush();
  EXPECT_EQ(query(location, best), "a|Ann|9;b|B\uFFFD\uFFFDo|7;");
  process.store.rewind("b", {.tick = 0});
  process.store.erase("a");
  EXPECT_EQ(query(location, best), "b|B\uFFFD\uFFFDo|7;b|Cy|1;");
}

TEST_P(ChangedGames, ATableThatIsNotTheStoresIsLeftAlone) {
  Process{location, game}.world();
  query(location, "CREATE TABLE healths (mine TEXT)");
  EXPECT_THAT([&] { Process(location, first::game()); }, fails_with(Code::invalid_argument, "'healths'"));
  Game other;
  EXPECT_THAT([&] { annotate<Score>(other, {.sql_table = "Orrery_log"}); },
              fails_with(Code::invalid_argument, "orrery_"));
}

}  // namespace
}  // namespace orrery::test
