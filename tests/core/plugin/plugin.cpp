/// A library with hidden symbols, which so has its own copy of everything that a header keeps for a type.

#include <orrery/orrery.hpp>

struct Health {
  int points = 0;
};

namespace other {
struct Health {
  double points = 0;
};
}  // namespace other

extern "C" [[gnu::visibility("default")]] int swap_health(orrery::World& world, orrery::Entity entity,
                                                          int points) {
  const int old = world.get<Health>(entity).points;
  world.each([&](Health& health) { health.points = points; });
  world.spawn(Health{old});
  return old;
}

extern "C" [[gnu::visibility("default")]] double read_other_health(orrery::World& world,
                                                                   orrery::Entity entity) {
  return world.get<other::Health>(entity).points;
}

namespace {
struct Cache {
  std::string text = "the plug-in's own";
};
}  // namespace

extern "C" [[gnu::visibility("default")]] void provide_cache(orrery::World& world) {
  world.provide(std::make_shared<Cache>());
}
