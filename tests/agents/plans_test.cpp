#include <format>
#include <map>

#include "fixture.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum class Place : std::uint8_t { home, forest, shop };
struct Woodcutter {
  Place place = Place::home;
  bool axe = false;
  bool warm = false;
  bool afraid = false;
  std::uint8_t wood = 0;
  float mood = 0;
};
struct Haul {
  int logs = 1;
};
struct Wolf {};

class Planning : public Puppets {
 public:
  /// One that notes when it runs, and fails while its name is in `broken`.
  Action logged(Action action) {
    action.run = [this, name = action.name](Self& self) {
      note(self, name);
      return std::ranges::count(broken, name) > 0 ? Progress::failed : Progress::done;
    };
    action.undo = [name = action.name](Self& self) { note(self, "undo " + name); };
    return action;
  }
  void teach() {
    cutters.action(logged({.name = "to shop", .effects = {"place = shop"}, .seconds = 0.2}))
        .action(logged({.name = "to forest", .effects = {"place=forest"}, .seconds = 0.2}))
        .action(logged({.name = "buy axe", .needs = {"place == shop"}, .effects = {"axe"}}))
        .action(logged({.name = "chop", .needs = {"axe", "place == forest"}, .effects = {"wood += 2"}}))
        .action(logged({.name = "gather", .needs = {" place ~= home "}, .effects = {"wood += 1"}, .cost = 4}))
        .action(logged({.name = "burn", .needs = {"wood >= 2"}, .effects = {"wood -= 2", "warm"}}))
        .goal({"be warm", {"warm"}});
  }
  Entity cutter() { return cutter_ ? cutter_ : cutter_ = world().spawn(Woodcutter{}); }
  PlanView plan() { return inspect_agent(world(), cutter())->plan; }
  std::vector<std::string> story(int ticks) {
    cutter();
    steps(world(), ticks);
    return seen(cutter());
  }

  AgentOptions cutters = strings(entity_agent<Woodcutter>(game));
  std::vector<std::string> broken;

 private:
  Entity cutter_;
};
using Workflows = Planning;

TEST_F(Planning, FindsTheCheapestWayAndShowsIt) {
  teach();
  story(1);
  EXPECT_EQ(plan().goal, "be warm");
  EXPECT_EQ(plan().phase, PlanView::Phase::acting);
  EXPECT_EQ(plan().cost, 5);
  EXPECT_EQ(plan().steps.at(4).action, "burn");
  EXPECT_THAT(story(2), ElementsAre("to shop", "buy axe"));
  EXPECT_EQ(plan().step, 2);
  EXPECT_THAT(story(20), ElementsAre("to shop", "buy axe", "to forest", "chop", "burn", "be warm succeeded"));
  EXPECT_TRUE(world().get<Woodcutter>(cutter()).warm);
  EXPECT_EQ(world().get<Woodcutter>(cutter()).wood, 0);
  EXPECT_EQ(plan().phase, PlanView::Phase::idle);
}

TEST_F(Planning, GoesAnotherWayWhenAStepFails) {
  teach();
  broken = {"buy axe"};
  EXPECT_THAT(story(30), ElementsAre("to shop", "buy axe", "be warm failed at buy axe", "gather", "gather",
                                     "burn", "be warm succeeded"));
}

TEST_F(Planning, StartsAgainWhenTheWorldBreaksThePlan) {
  teach();
  story(4);
  world().patch(cutter(), [](Woodcutter& state) { state.axe = false; });
  EXPECT_THAT(story(30), testing::IsSupersetOf({"be warm failed at ", "be warm succeeded"}));
  EXPECT_EQ(std::ranges::count(seen(cutter()), "buy axe"), 2);
}

TEST_F(Planning, GivesWayToAHigherGoalThatItSensesAndComesBack) {
  teach();
  cutters
      .sense(
          [](Self& self) { self.edit<Woodcutter>().afraid = self.world().try_resource<Wolf>() != nullptr; })
      .think_every(0.1)
      .action(logged({.name = "run home", .effects = {"place = home"}}))
      .goal({.name = "be safe", .wants = {"place == home"}, .when = {"afraid"}, .priority = 2})
      .goal({.name = "be rich", .wants = {"wood > 255"}, .priority = 1});
  cutters.plan_budget(5000);
  story(3);
  world().set_resource(Wolf{});
  story(1);
  world().remove_resource<Wolf>();
  EXPECT_THAT(story(20), ElementsAre("to shop", "buy axe", "run home", "be warm failed at ",
                                     "be safe succeeded", "to forest", "chop", "burn", "be warm succeeded"));
}

TEST_F(Planning, KeepsToItsBudgetInEachTickAndGivesUpAtItsLimit) {
  cutters.action({.name = "stack", .effects = {"wood += 1"}})
      .action({.name = "tease", .needs = {"afraid"}, .effects = {"warm"}})
      .goal({.name = "never", .wants = {"warm"}, .priority = 1})
      .goal({"pile", {"wood == 20"}})
      .plan_budget(7, 30);
  for (std::size_t tick = 1; tick <= 4; ++tick) {
    send(world(), {cutter()}, Word{"a signal gives no more time"});
    world().step();
    EXPECT_EQ(plan().phase, PlanView::Phase::searching);
    EXPECT_EQ(plan().visited, 7 * tick);
  }
  world().step();
  EXPECT_EQ(plan().goal, "pile");
  EXPECT_EQ(plan().visited, 5);
  story(3);
  EXPECT_EQ(world().get<Woodcutter>(cutter()).wood, 20);
}

TEST_F(Planning, AsksActionsForTheirCostAndParametersAndChecksThose) {
  annotate<Haul>(game, {.role = Role::action, .fields = {{.name = "logs", .min = 1, .max = 5}}});
  annotate<Woodcutter>(game, {.fields = {{.name = "wood", .max = 3}}});
  const auto way = [](const std::string& name, const std::string& effect, std::optional<double> cost,
                      int logs) {
    return Action{
        .name = name,
        .parameters = &type_of<Haul>(),
        .effects = {effect},
        .seconds = 1,
        .consider =
            [=](Self&) { return cost ? std::optional{Choice{cost, Value::of(Haul{logs})}} : std::nullopt; },
        .start =
            [name](Self& self) { note(self, name + " " + std::to_string(self.parameters<Haul>().logs)); }};
  };
  cutters.action(way("absent", "wood += 1", std::nullopt, 1))
      .action(way("too many", "wood += 1", 0, 6))
      .action(way("overflowing", "wood += 4", 0, 1))
      .action(way("dear", "wood += 1", 9, 2))
      .action(way("cheap", "wood += 1", 0.5, 3))
      .goal({"stock", {"wood > 0"}});
  EXPECT_THAT(story(1), ElementsAre("cheap 3"));
  EXPECT_THAT(world().events<AgentFailed>()[0].error,
              HasSubstr("Haul.logs must be from 1 to 5, and cannot be 6"));
  EXPECT_EQ(plan().steps.at(0).parameters, R"({"logs":3})");
}

TEST_F(Planning, NamesMistakesInConditionsAndEffects) {
  const auto needs = [&](const std::string& text) { cutters.action({.name = "a", .needs = {text}}); };
  const auto effect = [&](const std::string& text) { cutters.action({.name = "a", .effects = {text}}); };
  EXPECT_TRUE(fails([&] { needs("not ax"); }, Code::not_found, {"the action 'a'", "'Woodcutter'", "'axe'"}));
  EXPECT_TRUE(fails([&] { needs("place == forrest"); }, Code::not_found, {"'forest'"}));
  EXPECT_TRUE(fails([&] { needs("mood > 1"); }, Code::invalid_argument, {"`sense`"}));
  EXPECT_TRUE(fails([&] { needs("wood = 1"); }, Code::invalid_argument, {"one of =="}));
  EXPECT_TRUE(fails([&] { needs("wood"); }, Code::invalid_argument, {"one of =="}));
  EXPECT_TRUE(fails([&] { needs("wood > 1.5"); }, Code::invalid_argument, {"whole number"}));
  EXPECT_TRUE(fails([&] { effect("wood = 256"); }, Code::invalid_argument, {"cannot hold 256"}));
  EXPECT_TRUE(fails([&] { effect("axe += true"); }, Code::invalid_argument, {"no number"}));
  EXPECT_TRUE(fails([&] { cutters.action({.name = "a", .cost = -1}); }, Code::invalid_argument, {"cost"}));
  EXPECT_TRUE(fails([&] { cutters.goal({"idle", {}}); }, Code::invalid_argument, {"wants nothing"}));
  cutters.action({.name = "chop"});
  EXPECT_TRUE(fails([&] { cutters.workflow("w", {{"chp"}}); }, Code::not_found, {"'chop'"}));
  EXPECT_TRUE(fails([&] { cutters.workflow("w", {{"chop", Value::of(Haul{})}}); }, Code::invalid_argument,
                    {"no parameters"}));
}

TEST_F(Workflows, RetryAStepAndThenUndoThoseBeforeItLastFirst) {
  cutters.action(logged({.name = "go", .effects = {"place = shop"}}))
      .action(logged({.name = "borrow", .effects = {"wood += 3"}, .seconds = 0.1}))
      .action(logged({.name = "pay", .retries = 2, .retry_seconds = 0.5}))
      .workflow("errand", {{"go"}, {"borrow"}, {"pay"}});
  broken = {"pay"};
  act(cutter(), [](Self& self) { self.perform("errand"); });
  EXPECT_THAT(story(10), ElementsAre("go", "borrow", "pay", "pay"));
  world().patch(cutter(), [](Woodcutter& state) { state.wood += 1; });
  EXPECT_THAT(story(1), ElementsAre("go", "borrow", "pay", "pay", "pay", "undo borrow", "undo go",
                                    "errand failed at pay"));
  EXPECT_EQ(world().get<Woodcutter>(cutter()).place, Place::home);
  EXPECT_EQ(world().get<Woodcutter>(cutter()).wood, 1);

  act(cutter(), [](Self& self) { self.perform("errand"); });
  story(2);
  broken.clear();
  EXPECT_EQ(story(5).back(), "errand succeeded");
  EXPECT_EQ(world().get<Woodcutter>(cutter()).wood, 4);
}

TEST_F(Workflows, RunOnceATickOrWaitForAnAnswer) {
  cutters.supervise({Policy::resume})
      .action({.name = "saw",
               .parameters = &type_of<Haul>(),
               .run =
                   [](Self& self) {
                     return ++self.edit<Woodcutter>().wood < self.parameters<Haul>().logs ? Progress::running
                                                                                          : Progress::done;
                   }})
      .action({.name = "ask", .run = [](Self&) { return Progress::waiting; }});
  act(cutter(), [](Self& self) { self.perform("job", {{"saw", Value::of(Haul{3})}, {"ask"}}); });
  EXPECT_THAT(act(cutter(), [](Self& self) { self.perform("other", {}); }), HasSubstr("'job' is under way"));
  EXPECT_EQ(world().get<Woodcutter>(cutter()).wood, 2);
  EXPECT_THAT(story(30), IsEmpty());
  EXPECT_EQ(plan().step, 1);
  act(cutter(), [](Self& self) { self.finish_step(true); });
  EXPECT_THAT(seen(cutter()), ElementsAre("job succeeded"));
}

TEST_F(Workflows, AreNotEndedByTheAnswerToAnEarlierStepAndReportTheirEndToAFullMailbox) {
  Recipient asker;
  puppets.on([&](Self& self, const Wolf&) { asker = self.sender(); });
  Entity slow;
  cutters.mailbox(1)
      .on([](Self& self, const Haul&) { self.finish_step(true); })
      .action({.name = "ask",
               .run = [&](Self& self) { return self.request(slow, Wolf{}, 9), Progress::waiting; }});
  slow = spawn();
  act(cutter(), [](Self& self) { self.perform("job", {{"ask"}, {"ask"}}); });
  const Recipient first = asker;
  act(cutter(), [](Self& self) { self.finish_step(true); });
  act(slow, [&](Self& self) { self.send(first, Haul{}); });
  EXPECT_EQ(plan().step, 1);
  act(cutter(), [](Self& self) {
    self.send(self.entity(), Word{"fills the mailbox"});
    self.finish_step(true);
  });
  EXPECT_THAT(seen(cutter()), ElementsAre("fills the mailbox", "job succeeded"));
}

TEST_F(Workflows, AreUndoneWhenAStepThrowsOrLacksWhatItNeedsOrTheAgentRestarts) {
  const auto crash = [](Self&) { throw std::runtime_error{"boom"}; };
  cutters.action(logged({.name = "go"}))
      .action({.name = "trip", .start = crash})
      .action({.name = "chop", .needs = {"axe"}})
      .action({.name = "rest", .seconds = 9});
  for (const std::string last : {"trip", "chop", "rest"})
    act(cutter(), [&](Self& self) { self.perform("w", {{"go"}, {last}}); });
  act(cutter(), crash);
  EXPECT_THAT(story(2), ElementsAre("go", "undo go", "w failed at trip", "go", "undo go", "w failed at chop",
                                    "go", "undo go"));
}

struct Counters {
  std::int8_t a = 0;
  std::int8_t b = 0;
  std::int8_t c = 0;
  std::int8_t d = 0;
};

/// Four numbers from 0 to 3, and random ways to change them. It knows nothing of the engine's parser or
/// search.
class Puzzle {
 public:
  using Numbers = std::array<int, 4>;
  struct Term {
    int fact;
    int sign;
    int value;
  };
  struct Move {
    std::vector<Term> needs;
    std::vector<Term> effects;
    double cost;
  };

  explicit Puzzle(std::uint64_t seed) : random_(seed), wants(terms(1, 6)) {
    for (int& number : start) number = below(4);
    for (int count = 3 + below(8); count > 0; --count)
      moves.push_back({terms(0, 6), terms(1, 3), below(9) / 2.0});
  }

  static std::vector<std::string> texts(const std::vector<Term>& terms,
                                        const std::vector<const char*>& signs) {
    std::vector<std::string> all(terms.size());
    std::ranges::transform(terms, all.begin(), [&](const Term& term) {
      return std::format("{} {} {}", "abcd"[term.fact], signs[term.sign], term.value);
    });
    return all;
  }
  static bool hold(const std::vector<Term>& terms, const Numbers& now) {
    return std::ranges::all_of(terms, [&](const Term& term) {
      const int x = now[term.fact];
      const int y = term.value;
      return std::array{x == y, x != y, x < y, x <= y, y < x, x >= y}[term.sign];
    });
  }
  static std::optional<Numbers> after(const Move& move, Numbers now) {
    if (!hold(move.needs, now)) return std::nullopt;
    for (const Term& term : move.effects) {
      int& x = now[term.fact];
      x = std::array{term.value, x + term.value, x - term.value}[term.sign];
      if (x < 0 || x > 3) return std::nullopt;
    }
    return now;
  }

  /// Tries every move from every state until no cost falls.
  std::optional<double> least_cost() const {
    std::map<Numbers, double> costs{{start, 0}};
    for (bool fell = true; std::exchange(fell, false);) {
      for (const auto& [numbers, cost] : costs) {
        for (const Move& move : moves) {
          const std::optional<Numbers> next = after(move, numbers);
          if (!next || (costs.contains(*next) && costs[*next] <= cost + move.cost)) continue;
          costs[*next] = cost + move.cost;
          fell = true;
        }
      }
    }
    std::optional<double> least;
    for (const auto& [numbers, cost] : costs) {
      if (hold(wants, numbers)) least = std::min(least.value_or(cost), cost);
    }
    return least;
  }

 private:
  int below(std::uint32_t bound) { return static_cast<int>(random_.below(bound)); }
  std::vector<Term> terms(int least, std::uint32_t signs) {
    std::vector<Term> all(least + below(3));
    for (Term& term : all) term = {below(4), below(signs), below(4)};
    return all;
  }

  Random random_;

 public:
  std::vector<Term> wants;
  Numbers start{};
  std::vector<Move> moves;
};

TEST(Planner, CostsWhatExhaustiveSearchFindsOnSeededPuzzles) {
  const std::vector comparisons{"==", "!=", "<", "<=", ">", ">="};
  int long_plans = 0;
  int impossible = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const Puzzle puzzle{seed};
    if (Puzzle::hold(puzzle.wants, puzzle.start)) continue;
    Game game;
    TypeNotes notes;
    for (const char* name : {"a", "b", "c", "d"}) notes.fields.push_back({.name = name, .min = 0, .max = 3});
    annotate<Counters>(game, notes);
    AgentOptions solver = entity_agent<Counters>(game).think_every(0).plan_budget(1 + seed % 7);
    solver.goal({"solve", Puzzle::texts(puzzle.wants, comparisons)});
    for (int number = 0; const Puzzle::Move& move : puzzle.moves) {
      solver.action({.name = std::to_string(number++),
                     .needs = Puzzle::texts(move.needs, comparisons),
                     .effects = Puzzle::texts(move.effects, {"=", "+=", "-="}),
                     .cost = move.cost,
                     .seconds = 1});
    }
    World world{game};
    const auto start = [&](int at) { return static_cast<std::int8_t>(puzzle.start[at]); };
    const Entity agent = world.spawn(Counters{start(0), start(1), start(2), start(3)});
    PlanView plan;
    do {
      world.step();
      plan = inspect_agent(world, agent)->plan;
    } while (plan.phase == PlanView::Phase::searching);

    const std::optional<double> least = puzzle.least_cost();
    ASSERT_EQ(plan.phase == PlanView::Phase::acting, least.has_value()) << "seed " << seed;
    impossible += !least;
    if (!least) continue;
    EXPECT_EQ(plan.cost, *least) << "seed " << seed;
    Puzzle::Numbers now = puzzle.start;
    for (const auto& step : plan.steps)
      now = Puzzle::after(puzzle.moves[std::stoi(step.action)], now).value();
    EXPECT_TRUE(Puzzle::hold(puzzle.wants, now)) << "seed " << seed;
    long_plans += plan.steps.size() >= 3;
  }
  EXPECT_GT(long_plans, 20);
  EXPECT_GT(impossible, 100);
}

}  // namespace
}  // namespace orrery::test
