#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/notes.hpp>
#include <orrery/host/host.hpp>
#include <orrery/host/requests.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Terms {
  int size = 1;
  std::string title = "plain";
};
struct Pawn {};
struct Answers {
  std::vector<std::string> lines;
};
/// An input: makes the world, and sends the pawns there.
struct Found {
  NewWorld wanted;
  std::vector<Entity> pawns = {};
};
struct Exile {
  Entity pawn;
  std::string world;
};

Game founding_game() {
  Game game;
  add_messages(game);
  game.parameters<Terms>();
  annotate<Terms>(game, {.role = Role::parameters, .fields = {{.name = "size", .max = 9}}});
  game.on_start([](World& world) {
    if (world.name() == "cursed") throw std::runtime_error{"no ground"};
    world.set_resource(Answers{});
  });
  game.system("ask", [](Events<Found> founds, Events<Exile> exiles, Resource<Outbox> outbox) {
    for (const Found& found : founds) {
      create_world(*outbox, found.wanted);
      if (!found.pawns.empty()) move_to_world(*outbox, found.pawns, found.wanted.name);
    }
    for (const Exile& exile : exiles) move_to_world(*outbox, {exile.pawn}, exile.world);
  });
  game.system("hear", [](Events<Message> messages, Resource<Answers> answers) {
    for (const Message& message : messages) {
      const WorldRequestDone done = message.read<WorldRequestDone>().value();
      answers->lines.push_back(std::to_string(message.reply_to) + " " + done.world + ": " + done.error);
    }
  });
  return game;
}

class Requests : public testing::Test {
 protected:
  void ask(ValueView input, const char* world = "home") {
    ASSERT_TRUE(host.input(world, input));
    ASSERT_THAT(host.step(), IsEmpty());
  }
  std::vector<std::string> answers() {
    host.step();
    return home.resource<Answers>().lines;
  }

  Game game = founding_game();
  Host host{HostOptions{.threads = 2, .max_made_by_rules = 2}};
  World& home = host.create("home", game, {.seed = 5, .parameters = {{"size", "3"}, {"title", "a \"b\""}}},
                            {.labels = {"town"}});
};

TEST_F(Requests, AWorldIsMadeAndEntitiesMoveThereAfterTheSameTick) {
  host.listen([](const Message& message) { ADD_FAILURE() << "host code heard " << message.type; });
  ask(Found{{.name = "cave", .parameters = {{"size", "4"}}}, {home.spawn(Pawn{})}});
  const World* cave = host.find("cave");
  ASSERT_TRUE(cave);
  EXPECT_EQ(cave->size(), 1U);
  EXPECT_EQ(home.size(), 0U);
  EXPECT_EQ(to_json(cave->resource<Terms>()), to_json(Terms{4, "a \"b\""}));
  EXPECT_THAT(host.names(labelled("town")), ElementsAre("home", "cave"));
  EXPECT_TRUE(host.settings("cave").made_by_rules);
  EXPECT_THAT(answers(), ElementsAre("1 cave: ", "2 cave: "));
  EXPECT_EQ(cave->tick(), 1U);

  ask(Found{{.name = "hill", .seed = 77}});
  EXPECT_EQ(host.find("hill")->seed(), 77U);
  EXPECT_NE(cave->seed(), home.seed());
}

TEST_F(Requests, ABadOneIsAnsweredAndChangesNothing) {
  host.create("away", game);
  const Entity pawn = home.spawn(Pawn{});
  const Entity dead = home.spawn(Pawn{});
  home.despawn(dead);
  for (const char* name : {"away", "", "cursed", "two\nlines"}) ask(Found{{name}});
  ask(Found{{.name = "big", .parameters = {{"size", "10"}}}});
  ask(Found{{.name = "odd", .parameters = {{"sise", "1"}}}});
  ask(Exile{dead, "away"});
  ask(Exile{pawn, "nowhere"});
  ask(Exile{pawn, "home"});
  EXPECT_THAT(answers(), ElementsAre(HasSubstr("already has"), HasSubstr("needs a name"),
                                     HasSubstr("no ground"), HasSubstr("control characters"),
                                     HasSubstr("at most 9"), HasSubstr("'size'"), HasSubstr(to_string(dead)),
                                     HasSubstr("no world named 'nowhere'"), HasSubstr("that they are in")));
  EXPECT_THAT(host.names(), ElementsAre("home", "away"));
  EXPECT_TRUE(home.alive(pawn));
}

TEST_F(Requests, RulesMayHaveOnlySoManyWorldsAtOnce) {
  for (const char* name : {"a", "b", "c"}) ask(Found{{name}});
  host.destroy("a");
  ask(Found{{"d"}});
  EXPECT_THAT(answers(), ElementsAre("1 a: ", "2 b: ", HasSubstr("the host's limit"), "4 d: "));
}

TEST_F(Requests, AForkAndARewindAskNothing) {
  host.fork("home", "ghost");
  ask(Found{{"haunt"}}, "ghost");
  const Snapshot before = home.snapshot();
  ask(Found{{"cave"}});
  host.destroy("cave");
  home.restore(before);
  ask(Found{{"cave"}});
  EXPECT_THAT(host.names(), ElementsAre("home", "ghost"));
}

TEST_F(Requests, AWorldThatIsSavedBeforeItsAnswerGetsItAndNothingIsDoneTwice) {
  ask(Found{{"cave"}, {home.spawn(Pawn{})}});
  Host next{1};
  for (const World& world : host.worlds())
    next.add(world.name(), Snapshot::decode(game, world.snapshot().encode()).fork());
  next.step();
  EXPECT_THAT(answers(), ElementsAre("1 cave: ", "2 cave: "));
  for (const World& world : host.worlds()) EXPECT_EQ(next.find(world.name())->hash(), world.hash());
}

}  // namespace
}  // namespace orrery
