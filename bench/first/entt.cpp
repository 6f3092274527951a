#include <cstdio>

#include <entt/entity/registry.hpp>

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};

int main() {
  entt::registry registry;
  const auto ship = registry.create();
  registry.emplace<Position>(ship);
  registry.emplace<Velocity>(ship, 60.0F, 0.0F, 0.0F);
  registry.view<Position, const Velocity>().each([](Position& p, const Velocity& v) { p.x += v.x / 60; });
  std::printf("%g\n", registry.get<Position>(ship).x);
}
