#include <cmath>
#include <set>

#include <orrery/host/host.hpp>

#include "host/sweep_game.hpp"

namespace orrery::test {

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Sweeping = SweepTest;

Walker first_walker(const WorldView& world) {
  return world.get<Walker>(world.entities(world.game().query<With<Walker>>())[0]);
}

}  // namespace

Game SweepTest::make_game(double drift) const {
  Game made;
  made.parameters<Trip>();
  made.on_start([tally = counts](World& world) {
    ++tally->starts;
    if (world.resource<Trip>().walkers == 0) throw std::runtime_error{"nobody walks"};
    world.spawn_many(world.resource<Trip>().walkers, Walker{});
  });
  made.system("walk", [drift](Walker& walker, Resource<const Trip> trip, Random& random) {
    walker.distance += trip->speed + drift;
    walker.luck += random.uniform();
  });
  made.system("trip", [tally = counts](Resource<const Trip> trip, const Tick& tick) {
    ++tally->ticks;
    if (trip->trips && tick.seed == 1 && tick.number == 3)
      throw std::runtime_error{"=1+1, a \"stone\"\nin the way"};
  });
  add_measure(
      made, {"distance", [](const WorldView& world) { return first_walker(world).distance; }, "How far <&>"});
  add_measure(made, {"luck", [](const WorldView& world) {
                       const std::string& label = world.resource<Trip>().label;
                       if (label == "unmeasurable") throw std::runtime_error{"no ruler"};
                       return label == "endless" && world.seed() > 0 ? INFINITY : first_walker(world).luck;
                     }});
  add_ending(made, {"arrived", [](const WorldView& world) {
                      return first_walker(world).distance >= world.resource<Trip>().goal;
                    }});
  return made;
}

SweepOptions SweepTest::small() const {
  return {.grid = {parse_axis("speed=0.5,1,2")}, .seeds = 4, .ticks = 10, .table = folder / "table.csv"};
}

std::string SweepTest::refusal(const SweepOptions& options) const {
  const auto content = [&] {
    return exists(options.table) ? std::optional{read_file(options.table)} : std::nullopt;
  };
  const auto before = content();
  try {
    sweep(game, options);
  } catch (const Error& error) {
    EXPECT_EQ(content(), before);
    return error.what();
  }
  return "not refused";
}

namespace {

TEST(SweepOfMessages, RunsAsAWorldAloneInAHostDoes) {
  Game game;
  add_messages(game, 4);
  game.system("tell", [](Resource<Outbox> outbox, const Tick& tick) {
    outbox->publish("score", Walker{});
    if (tick.seed == 1) throw std::runtime_error{"lost for words"};
  });
  Host host;
  const World& hosted = host.create("w0", game);
  host.step_until(20);

  const SweepResult result = sweep(game, {.seeds = 2, .ticks = 20});
  EXPECT_EQ(result.runs.at(0).hash, hosted.hash());
  EXPECT_THAT(result.runs.at(1).error.value_or(""), HasSubstr("in system 'tell': lost for words"));
}

TEST(SweepAxis, ReadsListsAndRanges) {
  const auto values = [](const char* text) { return parse_axis(text).values; };
  EXPECT_THAT(values("a=1, 2,5"), ElementsAre("1", "2", "5"));
  EXPECT_THAT(values("a=-0.3:0.3:0.1"), ElementsAre("-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(values("a=1:3,10:0:-4"), ElementsAre("1", "2", "3", "10", "6", "2"));
  EXPECT_THAT(values("a=1e-9:3e-9:1e-9"), ElementsAre("1e-09", "2e-09", "3e-09"));
  EXPECT_THAT(values(R"(a=[1,2],"x\",y","1:3",b=c)"), ElementsAre("[1,2]", R"("x\",y")", R"("1:3")", "b=c"));
}

TEST(SweepAxis, RefusesWhatItCannotRead) {
  const std::pair<const char*, const char*> cases[] = {{"speed", "NAME=1,2,5"},
                                                       {"=1", "lacks a name"},
                                                       {"a=1,,2", "empty value"},
                                                       {"a=1:5:0", "do not lead"},
                                                       {"a=5:1", "do not lead"},
                                                       {"a=0:0.1:1", "FROM:TO:STEP"},
                                                       {"a=0:1e300:1e-300", "longer step"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { parse_axis(entry.first); }, ThrowsMessage<Error>(HasSubstr(entry.second)))
        << entry.first;
  }
}

TEST_F(Sweeping, EachRunIsTheWorldThatItsValuesAndSeedMake) {
  const SweepResult result = sweep(game, {.grid = {{"speed", {"1", "2.0"}}, {"walkers", {"1", "2", "3"}}},
                                          .parameters = {{"label", "x"}},
                                          .seeds = 2,
                                          .seed = 7,
                                          .ticks = 5});
  ASSERT_EQ(result.runs.size(), 12U);
  EXPECT_THAT(result.variants[4].values, ElementsAre("2.0", "2"));
  std::set<std::uint64_t> hashes;
  for (const SweepRun& run : result.runs) {
    const auto& values = result.variants[run.variant].values;
    World world{
        game,
        {.seed = run.seed, .parameters = {{"label", "x"}, {"speed", values[0]}, {"walkers", values[1]}}}};
    while (world.tick() < 5) world.step();
    EXPECT_EQ(run.hash, world.hash());
    EXPECT_EQ(run.seed, 7 + run.number / 6);
    EXPECT_THAT(run.measures, ElementsAre(5 * std::stod(values[0]), first_walker(world).luck));
    hashes.insert(run.hash);
  }
  EXPECT_EQ(hashes.size(), 12U);
}

TEST_F(Sweeping, TheFilesAreTheSameAtAnyThreadCount) {
  const auto files = [&](unsigned threads) {
    const TempDir own;
    sweep(game, {.grid = {parse_axis("walkers=1,3000"), parse_axis("speed=1:4")},
                 .ticks = 20,
                 .table = own / "t",
                 .summary = own / "s",
                 .plot = own / "p",
                 .threads = threads});
    return read_file(own / "t") + read_file(own / "s") + read_file(own / "p");
  };
  EXPECT_EQ(files(1), files(4));
}

TEST_F(Sweeping, TheWarmUpRunsOnceAndEachRunForksItWithItsOwnSeed) {
  SweepOptions options = small();
  options.parameters = {{"speed", "100"}};
  options.warm_up = 6;
  const SweepResult result = sweep(game, options);
  EXPECT_EQ(counts->starts, 1);
  EXPECT_EQ(counts->ticks, 6 + 12 * 4);
  EXPECT_EQ(result.variants[2].measures[0].mean, 608);
  EXPECT_THAT(result.warnings, IsEmpty());

  World world{game};
  while (world.tick() < 6) world.step();
  world.reseed(3);
  while (world.tick() < 10) world.step();
  EXPECT_EQ(result.runs[11].measures[1], first_walker(world).luck);
  EXPECT_GT(result.variants[2].measures[1].deviation, 0);
}

TEST_F(Sweeping, WarnsOfAParameterThatCannotActAfterTheWarmUp) {
  const SweepOptions options{
      .grid = {parse_axis("walkers=1,2"), parse_axis("speed=1,2")}, .ticks = 4, .warm_up = 2};
  EXPECT_THAT(sweep(game, options).warnings, ElementsAre(HasSubstr("'walkers' changed no measure")));
}

TEST_F(Sweeping, AWarmUpThatEndsOrFailsIsAnError) {
  SweepOptions options = small();
  options.warm_up = 6;
  options.parameters = {{"goal", "2"}};
  EXPECT_THAT(refusal(options), HasSubstr("the warm-up reached the ending 'arrived' at tick 2"));
  options.parameters = {{"trips", "true"}};
  options.seed = 1;
  EXPECT_THAT(refusal(options), AllOf(HasSubstr("warm-up"), HasSubstr("stone")));
}

TEST_F(Sweeping, ARunStopsAtTheGamesEndingOrElseAtTheTick) {
  SweepOptions options = small();
  options.parameters = {{"goal", "10"}};
  const SweepResult result = sweep(game, options);
  const auto end_of = [&](int run) {
    return std::to_string(result.runs[run].tick) + result.runs[run].ending;
  };
  EXPECT_EQ(end_of(0), "10");
  EXPECT_EQ(end_of(1), "10arrived");
  EXPECT_EQ(end_of(2), "5arrived");
  EXPECT_THAT(result.variants[2].endings, ElementsAre(4));
}

TEST_F(Sweeping, AFailedRunIsRecordedAndTheOthersGoOn) {
  const SweepResult result =
      sweep(game, {.grid = {parse_axis("walkers=0,1"), parse_axis("label=a,unmeasurable")},
                   .parameters = {{"trips", "true"}},
                   .seeds = 3,
                   .ticks = 10});
  EXPECT_EQ(result.missing, 0U);
  EXPECT_EQ(result.runs[0].error, "failed to start: nobody walks");
  EXPECT_EQ(result.runs[3].error, "the measure 'luck' failed at tick 10: no ruler");
  EXPECT_THAT(*result.runs[6].error, AllOf(HasSubstr("tick 3"), HasSubstr("'trip'"), HasSubstr("stone")));
  EXPECT_EQ(result.runs[6].tick, 2U);
  EXPECT_EQ(result.variants[2].failed, 1U);
  EXPECT_EQ(result.variants[2].tick.mean, 10);
  EXPECT_EQ(result.variants[2].measures[0].count, 2U);
}

TEST_F(Sweeping, TheSummaryHasTheMeanAndTheSamplesDeviation) {
  Game seeds;
  add_measure(seeds, {"squared", [](const WorldView& world) { return world.seed() * world.seed(); }});
  add_measure(seeds, {"tenth", [](const WorldView&) { return 0.1; }});
  sweep(seeds, {.seeds = 3, .seed = 1, .ticks = 2, .summary = folder / "s.csv"});
  EXPECT_THAT(
      read_file(folder / "s.csv"),
      testing::MatchesRegex("runs,failed,squared mean,squared sd,squared min,squared max,tenth mean,.*\n"
                            "3,0,4.666666666666[0-9]+,4.04145188432[0-9]+,1,9,0.1,0,0.1,0.1,2,0,2,2\n"));
}

TEST_F(Sweeping, AMeasureThatIsNotFiniteIsNoValue) {
  SweepOptions options = small();
  options.parameters = {{"label", "endless"}};
  sweep(game, options);
  const SweepResult resumed = sweep(game, options);
  EXPECT_THAT(resumed.warnings, IsEmpty());
  EXPECT_EQ(resumed.variants[0].measures[1].count, 1U);
  EXPECT_TRUE(std::isnan(resumed.variants[0].measures[1].deviation));
}

TEST_F(Sweeping, ProgressCountsTheRunsAndEndsWithNoTimeLeft) {
  SweepOptions options = small();
  std::vector<SweepProgress> seen;
  options.on_progress = [&](const SweepProgress& progress) { return seen.push_back(progress), true; };
  sweep(game, options);
  ASSERT_GE(seen.size(), 12U);
  EXPECT_TRUE(std::ranges::is_sorted(seen, {}, &SweepProgress::finished));
  EXPECT_EQ(seen.back().finished, 12U);
  EXPECT_EQ(seen.back().planned, 12U);
  EXPECT_EQ(seen.back().time_left, std::chrono::seconds{0});
}

TEST_F(Sweeping, StopsInTheMiddleOfALongRunAndRecordsNothingOfIt) {
  SweepOptions options = small();
  options.ticks = 1'000'000'000'000;
  options.on_progress = [](const SweepProgress& progress) { return !progress.time_left; };
  const SweepResult result = sweep(game, options);
  EXPECT_EQ(result.missing, 12U);
  EXPECT_THAT(result.runs, IsEmpty());
  options.on_progress = [](const SweepProgress&) -> bool { throw std::logic_error{"the caller's"}; };
  EXPECT_THROW(sweep(game, options), std::logic_error);
}

TEST_F(Sweeping, WrongOptionsAreRefusedBeforeAnyWork) {
  const std::pair<SweepOptions, const char*> cases[] = {
      {{.grid = {{"sped", {"1"}}}}, "speed"},
      {{.grid = {{"speed", {"fast"}}}}, "needs a number"},
      {{.grid = {{"speed", {}}}}, "no values"},
      {{.grid = {{"speed", {"1", "1.0"}}}}, "1.0 twice"},
      {{.grid = {{"speed", {"1"}}, {"speed", {"2"}}}}, "varied twice"},
      {{.grid = {{"speed", {"1"}}}, .parameters = {{"speed", "2"}}}, "both set and varied"},
      {{.grid = {parse_axis("speed=1:1000"), parse_axis("goal=1:1000")}}, "more than 100000 variants"},
      {{.seeds = 0}, "at least one seed"},
      {{.seeds = ~0ULL}, "more than 1000000 runs"},
      {{.seed = ~0ULL}, "smaller"},
      {{.ticks = 5, .warm_up = 5}, "more ticks"},
      {{.plot = folder / "table.csv"}, "its own"},
      {{.plot = folder / "absent/plot.svg"}, "folder exists"},
      {{.shard = {3, 2}}, "no shard 3 of 2"}};
  for (auto [options, words] : cases) {
    options.table = folder / "table.csv";
    EXPECT_THAT(refusal(options), HasSubstr(words));
  }
  EXPECT_EQ(counts->starts, 0);
}

TEST(Measures, DefaultToTheEntitiesAndNeedANameAndAFunction) {
  Game game;
  World world{game};
  world.spawn(Walker{});
  const Measure entities = measures_of(game).at(0);
  EXPECT_EQ(entities.read(world), 1);
  add_measure(game, {"crowd", entities.read});
  EXPECT_THAT(measures_of(world.game()), ElementsAre(testing::Field(&Measure::name, "crowd")));
  EXPECT_THROW(add_measure(game, {"crowd", entities.read}), Error);
  EXPECT_THROW(add_ending(game, {"never", nullptr}), Error);
}

}  // namespace
}  // namespace orrery::test
