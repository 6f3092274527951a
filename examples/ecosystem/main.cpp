// Rabbits eat grass, and foxes eat rabbits. Foxes that hunt badly starve. Foxes that hunt too well eat every
// rabbit, and then starve.
//
//     ecosystem sweep --vary skill=0:1:0.05 --vary regrowth=12,20,30 --seeds 24 --ticks 1000

#include <vector>

#include <orrery/host/measures.hpp>
#include <orrery/main.hpp>
#include <orrery/orrery.hpp>

using namespace orrery;

/// `--set` and `--vary` fill this.
struct Settings {
  float skill = 0.4F;           ///< The chance that a fox catches a rabbit that it meets.
  std::uint16_t regrowth = 20;  ///< The ticks that grass takes to grow back.
  std::uint16_t meal = 40;      ///< The energy that a fox gets from a rabbit.
  std::uint16_t grass = 6;      ///< The energy that a rabbit gets from a patch.
  float births = 0.05F;         ///< The chance a tick that an animal has a young one.
};

/// The meadow is a square of patches, whose opposite edges meet.
constexpr std::uint32_t side = 32;
constexpr std::uint32_t patches = side * side;

struct Animal {
  std::uint32_t patch = 0;
  std::int32_t energy = 0;  ///< Living takes one a tick.
};
struct Rabbit {};
struct Fox {};

struct Meadow {
  std::vector<std::uint64_t> grown_at = std::vector<std::uint64_t>(patches);  ///< A tick for each patch.
  std::vector<Entity> rabbit_on = std::vector<Entity>(patches);               ///< One of those there.
};

void start(World& world) {
  const Settings settings = world.resource<Settings>();
  if (!(settings.skill >= 0 && settings.skill <= 1)) {
    throw Error{Code::invalid_argument, "skill must be from 0 to 1"};
  }
  Random random = world.random("start");
  Meadow meadow;
  for (std::uint64_t& tick : meadow.grown_at) tick = random.below(settings.regrowth);
  world.set_resource(meadow);
  for (int i = 0; i < 150; ++i) world.spawn(Animal{random.below(patches), 10}, Rabbit{});
  for (int i = 0; i < 20; ++i) world.spawn(Animal{random.below(patches), settings.meal}, Fox{});
}

constexpr auto wander = [](Animal& animal, Random& random) {
  const std::uint32_t x = (animal.patch + side - 1 + random.below(3)) % side;
  const std::uint32_t y = (animal.patch / side + side - 1 + random.below(3)) % side;
  animal.patch = y * side + x;
};

constexpr auto graze = [](Entity self, Animal& rabbit, With<Rabbit>, Resource<Meadow> meadow,
                          Resource<const Settings> settings, const Tick& tick) {
  meadow->rabbit_on[rabbit.patch] = self;
  if (meadow->grown_at[rabbit.patch] > tick.number) return;
  meadow->grown_at[rabbit.patch] = tick.number + settings->regrowth;
  rabbit.energy += settings->grass;
};

constexpr auto hunt = [](Animal& fox, With<Fox>, Resource<Meadow> meadow, Resource<const Settings> settings,
                         Random& random, Commands& commands) {
  Entity& rabbit = meadow->rabbit_on[fox.patch];
  if (rabbit == Entity{} || !random.chance(settings->skill)) return;
  commands.despawn(rabbit);
  rabbit = {};
  fox.energy += settings->meal;
};

/// An animal starves, or else may give half of its energy to a young one.
template <class Species>
constexpr auto live = [](Entity self, Animal& animal, With<Species>, Resource<const Settings> settings,
                         Random& random, Commands& commands) {
  if (--animal.energy <= 0) return commands.despawn(self);
  if (!random.chance(settings->births)) return;
  animal.energy /= 2;
  commands.spawn(animal, Species{});
};

template <class Species>
std::size_t population(const WorldView& world) {
  return world.count(world.game().query<With<Species>>());
}

int main(int argc, char** argv) {
  Game game;
  game.parameters<Settings>();
  game.on_start(start);
  game.system("wander", wander);
  game.system("clear tracks", [](Resource<Meadow> meadow) { meadow->rabbit_on.assign(patches, {}); });
  game.system("graze", graze);
  game.system("hunt", hunt);
  game.system("rabbits live", live<Rabbit>).after("hunt");
  game.system("foxes live", live<Fox>);

  add_measure(game, {"rabbits", population<Rabbit>, "Rabbits at the end"});
  add_measure(game, {"foxes", population<Fox>, "Foxes at the end"});
  add_measure(game, {"collapsed", [](const WorldView& world) { return population<Fox>(world) == 0; },
                     "Share of runs in which the foxes die out"});
  add_ending(game, {"all died", [](const WorldView& world) { return world.size() == 0; }});
  add_ending(game, {"foxes died", [](const WorldView& world) { return population<Fox>(world) == 0; }});

  return orrery::main(game, argc, argv);
}
