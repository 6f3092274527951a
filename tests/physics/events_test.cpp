#include <format>

#include "physics/stage.hpp"

namespace orrery::test {
namespace {

class Touches : public Stage {
 public:
  /// Steps, and gives each event as "+Watcher Other" or "-Watcher Other".
  std::vector<std::string> events_of(int ticks) {
    world.each([&](Entity entity, const Name& name) { names_[entity] = name.text; });
    std::vector<std::string> lines;
    const auto note = [&](Touch touch, Entity watcher, Entity other) {
      lines.push_back(
          std::format("{}{} {}", touch == Touch::began ? '+' : '-', names_[watcher], names_[other]));
    };
    for (int tick = 0; tick < ticks; ++tick) {
      world.step();
      for (const ContactEvent& event : world.events<ContactEvent>())
        note(event.touch, event.body, event.other);
      for (const SensorEvent& event : world.events<SensorEvent>())
        note(event.touch, event.sensor, event.visitor);
    }
    return lines;
  }
  Handle add(const char* name, glm::vec3 position, const Body& body = {}) {
    return world.spawn(Name{name}, body, Transform{position});
  }

  static inline const Body reporter{.reports_contacts = true};
  static inline const Body zone{.motion = Motion::fixed, .size = glm::vec3{3}, .sensor = true};

 private:
  std::map<Entity, std::string> names_{{floor, "Floor"}};
};

using Contacts = Touches;
using Sensors = Touches;

TEST_F(Contacts, SayWhereAndHowHardABodyLanded) {
  const Handle ball = add("Ball", {3, 5.5F, 4},
                          {.collider = Collider::sphere, .linear_damping = 0, .reports_contacts = true});
  while (world.events<ContactEvent>().empty() && world.tick() < 100) world.step();
  ASSERT_EQ(world.events<ContactEvent>().size(), 1);
  const ContactEvent& event = world.events<ContactEvent>()[0];
  EXPECT_EQ(event.touch, Touch::began);
  EXPECT_EQ(event.body, ball);
  EXPECT_EQ(event.other, floor);
  EXPECT_THAT(event.point, is_near({3, 0, 4}, 0.1F));
  EXPECT_THAT(event.normal, is_near({0, 1, 0}, 1e-3F));
  EXPECT_NEAR(event.speed, std::sqrt(2 * 9.81 * 5), 0.2);
}

TEST_F(Contacts, DoNotEndWithSleepNorBeginAgainAfterAnyKindOfRestore) {
  const Handle box = add("Box", {0, 1, 0}, reporter);
  add("Quiet", {5, 1, 0});
  EXPECT_THAT(events_of(120), ElementsAre("+Box Floor"));
  ASSERT_FALSE(is_awake(world, box));
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  for (const Snapshot& asleep : {world.snapshot(), world.light_snapshot()}) {
    world.restore(asleep);
    world.set(box, Velocity{{1, 0, 0}});
    EXPECT_THAT(events_of(30), IsEmpty());
    world.patch(box, [](Body& body) { body.friction = 1; });
    EXPECT_THAT(events_of(60), IsEmpty());
    EXPECT_THAT(world.get<Touching>(box).entities, ElementsAre(floor));
    world.set(box, Velocity{{0, 3, 0}});
    EXPECT_THAT(events_of(60), ElementsAre("-Box Floor", "+Box Floor"));
  }
}

TEST_F(Contacts, ComeForEachReporterInTheOrderOfIds) {
  add("Top", {0, 1.5F, 0}, reporter);
  add("Far", {9, 0.5F, 0}, reporter);
  add("Base", {0, 0.5F, 0}, reporter);
  EXPECT_THAT(events_of(1), ElementsAre("+Far Floor", "+Base Floor", "+Top Base", "+Base Top"));
  EXPECT_THAT(world.events<ContactEvent>()[2].normal, is_near({0, 1, 0}, 1e-3F));
  EXPECT_THAT(world.events<ContactEvent>()[3].normal, is_near(down, 1e-3F));
}

TEST_F(Contacts, IncludeABounceInsideOneSlowTickAndReachSystems) {
  struct Bounces {
    int count = 0;
  };
  Game counting = physics_game();
  counting.system("count", [](Events<ContactEvent> events, Resource<Bounces> bounces) {
    bounces->count += static_cast<int>(std::ranges::count(events, Touch::began, &ContactEvent::touch));
  });
  world = World{counting, {.tick_rate = 1}};
  world.set_resource(Bounces{});
  add_floor(world);
  add("Ball", {0, 3, 0}, {.collider = Collider::sphere, .restitution = 1, .reports_contacts = true});
  EXPECT_THAT(events_of(1), ElementsAre("+Ball Floor", "-Ball Floor"));
  world.step();
  EXPECT_EQ(world.resource<Bounces>().count, 1);
}

TEST_F(Contacts, EndHoweverEitherBodyGoes) {
  const Handle box = add("Box", {0, 0.5F, 0}, reporter);
  events_of(60);
  const std::function<void()> ways[] = {
      [&] { world.despawn(floor); },
      [&] { world.despawn(box); },
      [&] { world.despawn_many({box, floor}); },
      [&] { world.remove<Body>(box); },
      [&] { world.set(box, Body{}); },
      [&] { move(floor, {0, -9, 0}); },
      [&] { world.patch(floor, [](Body& body) { body.collides_with = 0; }); },
  };
  for (const Snapshot& start : {world.snapshot(), world.light_snapshot()}) {
    for (const auto& part_them : ways) {
      world.restore(start);
      part_them();
      EXPECT_THAT(events_of(5), ElementsAre("-Box Floor")) << &part_them - ways;
      const auto* touching = world.try_get<Touching>(box);
      EXPECT_TRUE(!touching || touching->entities.empty());
    }
  }
}

TEST_F(Contacts, OfACopyAreItsOwn) {
  const Handle box = add("Box", {0, 0.5F, 0}, reporter);
  events_of(60);
  const Handle twin = copy({box}, world, world)[0];
  world.set(twin, Name{"Twin"});
  move(twin, {5, 1, 0});
  EXPECT_THAT(events_of(1), IsEmpty());
  EXPECT_THAT(world.get<Touching>(twin).entities, IsEmpty());
  EXPECT_THAT(events_of(60), ElementsAre("+Twin Floor"));
}

TEST_F(Sensors, NoticeABodyPassThroughAndDoNotSlowIt) {
  add("Zone", {0, 5, 0}, zone);
  const Handle through = add("Box", {0, 9, 0}, reporter);
  const Handle beside = add("Other", {9, 9, 0});
  EXPECT_THAT(events_of(70), ElementsAre("+Zone Box", "-Zone Box"));
  EXPECT_EQ(height(through), height(beside));
}

TEST_F(Sensors, KeepASleepingBodyAndFindOneWithoutWakingIt) {
  const Handle first = add("First", {0, 1, 0}, zone);
  const Handle box = add("Box", {0, 0.5F, 0});
  EXPECT_THAT(events_of(120), ElementsAre("+First Box"));
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  world.restore(world.light_snapshot());
  const Handle second = add("Second", {0, 1, 0}, zone);
  EXPECT_THAT(events_of(1), ElementsAre("+Second Box"));
  move(second, {9, 1, 0});
  EXPECT_THAT(events_of(1), ElementsAre("-Second Box"));
  EXPECT_FALSE(is_awake(world, box));
  EXPECT_THAT(world.get<Touching>(first).entities, ElementsAre(box));
  world.despawn(first);
  EXPECT_THAT(events_of(1), ElementsAre("-First Box"));
}

TEST_F(Sensors, NoticeKinematicBodiesAndCharactersInTheirLayers) {
  world.patch(add("Zone", {0, 1, 0}, zone), [](Body& body) { body.collides_with = 1; });
  world.set(add("Cart", {-3, 1, 1}, {.motion = Motion::kinematic}), Velocity{{8, 0, 0}});
  world.set(add("Unseen", {-3, 1, 1}, {.motion = Motion::kinematic, .layers = 2}), Velocity{{8, 0, 0}});
  world.spawn(Name{"Hero"}, Character{.walk = {4, 0, 0}}, Transform{{-5, 0.9F, -1}});
  EXPECT_THAT(events_of(120), ElementsAre("+Zone Cart", "-Zone Cart", "+Zone Hero", "-Zone Hero"));
}

TEST_F(Sensors, AreCarriedByABodyThatMoves) {
  const Handle hero = world.spawn(Name{"Hero"}, Character{.walk = {4, 0, 0}}, Transform{{-5, 0.9F, 0}});
  world.patch(add("Reach", {0, 0, 0}, zone), [](Body& body) { body.collides_with = 2; });
  set_parent(world, find_named(world, "Reach"), hero);
  add("Coin", {0, 0.5F, 1.5F}, {.layers = 2});
  EXPECT_THAT(events_of(120), ElementsAre("+Reach Coin", "-Reach Coin"));
}

}  // namespace
}  // namespace orrery::test
