#include <cstdio>

#include <orrery/orrery.hpp>

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};

int main() {
  orrery::Game game;
  game.system("move", [](Position& p, const Velocity& v, const orrery::Tick& tick) { p.x += v.x * tick.dt; });
  orrery::World world{game};
  const auto ship = world.spawn(Position{}, Velocity{60, 0, 0});
  world.step();
  std::printf("%g\n", world.get<Position>(ship).x);
}
