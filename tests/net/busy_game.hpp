#pragma once

#include <map>
#include <string>
#include <vector>

#include <orrery/net/mirror.hpp>
#include <orrery/orrery.hpp>

namespace orrery::test {

struct Place {
  float x = 0, y = 0, z = 0;
  std::uint16_t heading = 0;
};
struct Label {
  std::string text;
  std::optional<std::int32_t> rank = {};
};
struct Friends {
  Entity best;
  std::vector<Entity> others;
};
struct Marked {};
/// Not replicated.
struct Secret {
  std::uint64_t code = 0;
};

inline Game replicating_game() {
  Game game;
  game.replicate<Place>();
  game.replicate<Label>();
  game.replicate<Friends>();
  game.replicate<Marked>();
  return game;
}

/// One random change, of any kind that a view can undergo.
inline void stir(World& world, Random& random) {
  std::vector<Entity> entities;
  world.each([&](Entity entity) { entities.push_back(entity); });
  const auto any = [&] { return entities[random.below(static_cast<std::uint32_t>(entities.size()))]; };
  if (entities.size() < 12) {
    world.spawn(Secret{random.bits()});
    return;
  }
  const Entity entity = any();
  switch (random.below(11)) {
    case 0:
      return world.despawn(entity);
    case 1:
      world.spawn(Place{random.uniform()}, Friends{entity, {}});
      return;
    case 2:
      return world.set(entity, Place{random.uniform(), 0, random.chance(0.5F) ? 1.0F : -0.0F});
    case 3:
      return world.set(entity, Label{std::string(random.below(40), 'x'),
                                     random.chance(0.5F) ? std::optional{7} : std::nullopt});
    case 4:
      return world.set(entity, Friends{any(), {any(), Entity{}, entity}});
    case 5:
      return world.set(entity, Marked{});
    case 6:
      return world.set(entity, Secret{random.bits()});
    case 7:
      return world.remove<Place>(entity);
    case 8:
      return world.remove<Label>(entity);
    case 9:
      return world.remove<Friends>(entity);
    default:
      return world.remove<Marked>(entity);
  }
}

inline Game busy_game() {
  Game game = replicating_game();
  game.system("stir", [](World& world) {
    Random random = world.random("stir");
    for (int i = 0; i < 20; ++i) stir(world, random);
  });
  return game;
}

/// Each component as JSON, under "entity type". It is worked out with no delta and no hash.
using View = std::map<std::string, std::string>;

/// `rename` gives the id under which an entity is listed or referred to.
inline View list_view(const WorldView& world, FunctionRef<Entity(Entity)> rename) {
  View view;
  world.each([&](Entity entity) {
    for (const Type* type : world.types_of(entity)) {
      Value value{*type, world.get(entity, *type)};
      visit_entities(*type, value.data(), [&](Entity& target) { target = rename(target); });
      view[to_string(rename(entity)) + " " + type->name] = to_json(*type, value.data());
    }
  });
  return view;
}

/// What a client should see of a world.
inline View view_of(const WorldView& world) {
  View view = list_view(world, [&](Entity entity) {
    const bool seen = world.alive(entity) && world.types_of(entity).size() > world.has<Secret>(entity);
    return seen ? entity : Entity{};
  });
  std::erase_if(view, [](const auto& row) { return row.first.ends_with(" Secret"); });
  return view;
}

/// What it does see, under the server's ids.
inline View view_of(const Mirror& mirror) {
  return list_view(mirror.world(), [&](Entity entity) { return mirror.server_id(entity); });
}

}  // namespace orrery::test
