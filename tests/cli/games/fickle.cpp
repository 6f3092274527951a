// A game that misbehaves on request, in the world with seed 1.

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include <orrery/main.hpp>
#include <orrery/orrery.hpp>
#include <orrery/render/compute.hpp>

struct Mischief {
  bool fail_to_start = false;
  std::uint64_t throw_at = 0;
  bool grows = false;
};

struct Counter {
  std::uint64_t value = 0;
};

int main(int argc, char** argv) {
  orrery::Game game;
  game.parameters<Mischief>();
  game.on_start([](orrery::World& world) {
    std::puts("a line that the game prints");
    if (world.seed() == 1 && world.resource<Mischief>().fail_to_start) throw std::runtime_error{"no map"};
    world.spawn(Counter{});
  });
  game.system("count", [](Counter& counter, orrery::Random& random) { counter.value += random.below(10); });
  game.system("grow", [](orrery::Resource<const Mischief> mischief, const orrery::Tick& tick,
                         orrery::Commands& commands) {
    if (tick.seed == 1 && mischief->grows) commands.spawn(Counter{});
  });
  game.system("misbehave", [](const orrery::World& world) {
    if (world.seed() != 1 || world.tick() != world.resource<Mischief>().throw_at) return;
    throw std::runtime_error{"out of \"fuel\" \xff"};
  });
  if (std::getenv("FICKLE_SHADER") != nullptr)
    add_pass(game, {"fickle.wgsl", "fn update(i: u32) {\n  oops\n}"});
  return orrery::main(game, argc, argv);
}
