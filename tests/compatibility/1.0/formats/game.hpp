#pragma once

/// The game that wrote the files beside this one. Its worlds hold every kind of type and of state.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <orrery/agents/agents.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/orrery.hpp>
#include <orrery/scene/hierarchy.hpp>

namespace fair {

enum class Weather : std::int8_t { storm = -1, rain, sun };
enum class Side : bool { left, right };
struct Flagged {};
struct Pair {
  std::uint8_t small = 0;
  double large = 0;
};
struct Sampler {
  bool flag = false;
  std::int8_t i8 = 0;
  std::int16_t i16 = 0;
  std::int32_t i32 = 0;
  std::int64_t i64 = 0;
  std::uint16_t u16 = 0;
  std::uint32_t u32 = 0;
  std::uint64_t u64 = 0;
  float exact = 0;
  std::string text = {};
  orrery::Entity other = {};
  Weather weather = Weather::rain;
  Side side = Side::left;
  glm::vec3 at{};
  glm::quat turn{};
  std::array<Pair, 2> pairs{};
  std::array<bool, 17> lamps{};
  std::vector<std::string> words = {};
  std::vector<Flagged> flags = {};
  std::optional<orrery::Entity> maybe = {};
  std::optional<std::vector<Pair>> more = {};
};
struct Age {
  std::uint32_t ticks = 0;
};
struct Scratch {
  std::uint32_t anything = 0;
};
/// A resource.
struct Tally {
  std::uint32_t bells = 0;
  std::uint32_t aged = 0;
  std::uint32_t idled = 0;
};
/// An event.
struct Bell {
  std::uint32_t strokes = 0;
  orrery::Entity ringer = {};
};
/// An input.
struct Wish {
  std::uint8_t count = 0;
  Sampler sampler = {};
};
/// These two are the profile.
struct Purse {
  std::uint32_t coins = 0;
};
struct Diary {
  std::vector<std::string> pages;
  std::optional<Weather> liked = {};
};

// Agents, and their signals
struct Stall {
  std::uint32_t sold = 0;
};
struct Visitor {
  std::uint32_t receipts = 0;
  std::uint32_t news = 0;
  std::uint32_t bounces = 0;
};
struct Builder {
  std::uint8_t wood = 0;
  bool has_hut = false;
};
struct Clumsy {
  std::uint32_t starts = 0;
};
struct Buy {
  std::string what;
};
struct Receipt {};
struct Hunger {};
struct Ball {
  std::uint32_t bounces = 0;
};

}  // namespace fair

template <>
inline constexpr bool orrery::unsaved<fair::Scratch> = true;

namespace fair {

inline Sampler full_sampler(orrery::Entity other) {
  Sampler sampler{true,  -128,  -300,    -70'000, -5'000'000'000, 65'535,      4'000'000'000,
                  ~0ULL, -0.25, "Grüße", other,   Weather::storm, Side::right, {1, -2, 0.5F}};
  sampler.turn = glm::quat::wxyz(1, 0, 0, 0);
  sampler.pairs[1] = {7, 0.1};
  sampler.lamps[16] = true;
  sampler.words = {"", "two"};
  sampler.flags.resize(2);
  sampler.maybe = other;
  sampler.more = std::vector<Pair>{{1, 2}};
  return sampler;
}

inline void add_people(orrery::Game& game) {
  using orrery::Self;
  add_agents(game, 2);
  orrery::system_agent<Stall>(game).on([](Self& self, Stall& stall, const Buy& buy) {
    ++stall.sold;
    self.reply(Receipt{});
    self.publish("sales", buy);
  });
  orrery::entity_agent<Visitor>(game)
      .on_start([](Self& self) {
        self.subscribe("sales");
        self.watch(system_agent_in(self.world(), "Stall"));
        self.every(0.2, Hunger{});
        self.send(self.entity(), Ball{});
      })
      .on([](Self& self, const Hunger&) { self.request({.agent = "Stall"}, Buy{"bun"}, 1); })
      .on([](Self&, Visitor& visitor, const Receipt&) { ++visitor.receipts; })
      .on([](Self&, Visitor& visitor, const Buy&) { ++visitor.news; })
      .on([](Self& self, Visitor& visitor, const Ball& ball) {
        visitor.bounces = ball.bounces;
        self.send(self.entity(), Ball{ball.bounces + 1});
      });
  orrery::entity_agent<Builder>(game)
      .action({.name = "Chop", .needs = {"wood < 9"}, .effects = {"wood += 1"}, .seconds = 0.2})
      .action({.name = "Build", .needs = {"wood >= 6"}, .effects = {"wood -= 6", "has_hut"}})
      .goal({"Shelter", {"has_hut"}})
      .think_every(0)
      .plan_budget(1);
  orrery::entity_agent<Clumsy>(game)
      .supervise({.max_restarts = 1, .back_off_seconds = 0.8})
      .on_start([](Self& self) {
        ++self.edit<Clumsy>().starts;
        self.start_child({orrery::Value::of(Builder{5})});
        self.after(0.3, Hunger{});
      })
      .on([](Self&, const Hunger&) { throw orrery::Error{orrery::Code::misuse, "it trips"}; });
}

inline orrery::Game make_game() {
  using namespace orrery;
  Game game;
  game.set_tick_rate(20);
  add_hierarchy(game);
  add_timers(game);
  add_people(game);
  game.system("age", [](Age& age) { ++age.ticks; });
  game.system("ring", [](Entity entity, With<Flagged>, Emit<Bell> ring) { ring({1, entity}); });
  game.system("count",
              [](Resource<Tally> tally, Events<Bell> bells, Changes<Age> ages) {
                for (const Bell& bell : bells) tally->bells += bell.strokes;
                ages.each([&](Entity, const Age*, const Age*) { ++tally->aged; });
              })
      .every(3);
  game.system("idle", [](Resource<Tally> tally) { ++tally->idled; });

  annotate<Sampler>(game, {.seen_by = SeenBy::all, .fields = {{.name = "at", .precision = 0.5}}});
  annotate<Tally>(game, {Role::resource, "", SeenBy::all});
  annotate<Bell>(game, {Role::event, "", SeenBy::all});
  annotate<Wish>(game, {.role = Role::input, .fields = {{.name = "count", .max = 9}}});
  game.replicate<Age>();
  game.replicate<Flagged>();
  game.replicate<Parent>();
  game.declare<Scratch>();
  game.declare<Name>();
  add_profile<Purse>(game);
  add_profile<Diary>(game);
  on_input<Wish>(game,
                 [](World& world, Entity player, const Wish& wish) { world.set(player, wish.sampler); });
  return game;
}

/// At tick 5.
inline orrery::World make_world(const orrery::Game& game) {
  using namespace orrery;
  World world{game, {.seed = 77, .tick_rate = 10}};
  world.set_resource(Tally{});
  world.enable("idle", false);
  const std::vector<Entity> aging = world.spawn_many(5, Age{});
  const Entity tent = world.spawn(Name{"Tent"}, Transform{.position = {1, 2, 3}}, Flagged{}, Scratch{9});
  world.spawn(Name{"Pole"}, Transform{}, Parent{tent}, full_sampler(tent));
  world.spawn(Visitor{});
  world.spawn(Builder{});
  world.spawn(Builder{5});
  world.spawn(Clumsy{});
  emit_every(world, 0.4, Bell{100, tent});
  world.step({player_joins("ada", "Ada")});
  world.set(find_player(world, "ada"), Purse{12});
  world.set(find_player(world, "ada"), Diary{{"Dear diary"}, Weather::sun});
  while (world.tick() < 5) world.step();
  world.despawn(aging[3]);
  world.despawn(aging[0]);
  send(world, {.agent = "Stall"}, Buy{"tea"});
  return world;
}

/// What the delta holds.
inline void move_on(orrery::World& world) {
  using namespace orrery;
  world.spawn(Sampler{}, Age{40});
  world.step({player_sends("ada", Wish{3, full_sampler({})})});
  world.remove<Sampler>(find_named(world, "Pole"));
  world.despawn(world.entities(world.game().query<With<Age>, Without<Sampler>>()).front());
  world.step();
}

}  // namespace fair
