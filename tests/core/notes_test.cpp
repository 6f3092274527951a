#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include <orrery/core/emit.hpp>
#include <orrery/core/notes.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Dial {
  float turn = 0;
  std::vector<int> marks = {};
  std::string label = {};
};
struct Panel {
  std::vector<Dial> dials;
};
struct Chime {
  int pitch = 0;
};
struct Chimes {
  std::vector<int> heard;
};

TEST(Notes, AreReplacedAndDeclareTheirType) {
  Game game;
  EXPECT_EQ(notes_of(game, type_of<Dial>()), nullptr);
  annotate<Dial>(game, {.doc = "first", .fields = {{.name = "turn", .doc = "How far"}}});
  EXPECT_EQ(notes_of(game, game.type("Dial"))->field("turn")->doc, "How far");
  EXPECT_THAT(game.replicated(), IsEmpty());

  annotate<Dial>(game, {.doc = "second", .seen_by = SeenBy::all});
  annotate<Chime>(game, {.role = Role::event, .seen_by = SeenBy::all});
  EXPECT_EQ(notes_of(game, type_of<Dial>())->field("turn"), nullptr);
  EXPECT_THAT(game.replicated(), ElementsAre(&type_of<Dial>()));
}

TEST(Notes, ABadRangeIsRefusedByName) {
  Game game;
  const auto with = [&](FieldNotes field) {
    return [&game, field] { annotate<Dial>(game, {.fields = {field}}); };
  };
  EXPECT_THAT(with({.name = "trun"}), ThrowsMessage<Error>(HasSubstr("'turn'")));
  EXPECT_THAT(with({.name = "label", .min = 0}),
              ThrowsMessage<Error>(HasSubstr("Dial.label holds no numbers")));
  EXPECT_THAT(with({.name = "turn", .min = 1, .max = 0}),
              ThrowsMessage<Error>(HasSubstr("min above its max")));
  EXPECT_THAT(with({.name = "turn", .min = 1}), ThrowsMessage<Error>(HasSubstr("a default in that range")));
  EXPECT_FALSE(game.knows(type_of<Dial>()));
}

TEST(Notes, RangesHoldHoweverDeep) {
  Game game;
  annotate<Dial>(game, {.fields = {{.name = "turn", .min = 0, .max = 0.1}, {.name = "marks", .max = 5}}});
  const auto check = [&](const Dial& dial) {
    return [&game, dial] { require_in_range(game, Panel{{{}, dial}}); };
  };
  EXPECT_NO_THROW(check({0.1F, {-9, 5}})());
  EXPECT_THAT(check({0.2F}), ThrowsMessage<Error>("Dial.turn must be from 0 to 0.1, and cannot be 0.2"));
  EXPECT_THAT(check({0, {1, 6}}), ThrowsMessage<Error>(HasSubstr("Dial.marks must be at most 5")));
  EXPECT_THROW(check({std::numeric_limits<float>::quiet_NaN()})(), Error);
}

TEST(Notes, AnArticleKeepsItsPlaceWhenItIsReplaced) {
  Game game;
  add_article(game, {"system", "move", "old"});
  add_article(game, {"prefab", "move", "other"});
  add_article(game, {"system", "move", "new"});
  EXPECT_THAT(articles_of(game),
              ElementsAre(testing::Field(&Article::doc, "new"), testing::Field(&Article::doc, "other")));
}

Game chiming_game() {
  Game game;
  game.on_start([](World& world) {
    world.set_resource(Chimes{});
    emit(world, Chime{0});
  });
  game.system("ring", [](World& world) {
    emit(world, Value::of(Chime{static_cast<int>(world.tick())}));
    if (world.tick() == 2) throw std::runtime_error{"cracked"};
  });
  game.system("hear", [](Events<Chime> chimes, Resource<Chimes> log) {
    for (const Chime& chime : chimes) log->heard.push_back(chime.pitch);
  });
  return game;
}

TEST(EmitFromWorld, ReachesReadersAndIsShownOnlyIfItCameFromATick) {
  World world{chiming_game()};
  EXPECT_THAT(world.events<Chime>(), IsEmpty());
  world.step();
  EXPECT_THAT(world.resource<Chimes>().heard, ElementsAre(0, 1));
  EXPECT_THAT(world.events<Chime>(), ElementsAre(testing::Field(&Chime::pitch, 1)));
}

TEST(EmitFromWorld, IsStateAndIsUndoneWithItsTick) {
  World world{chiming_game()};
  world.step();
  const std::uint64_t hash = world.hash();
  EXPECT_THROW(world.step(), TickError);
  EXPECT_EQ(world.hash(), hash);
  emit(world, Chime{5});
  EXPECT_NE(world.hash(), hash);
}

}  // namespace
}  // namespace orrery
