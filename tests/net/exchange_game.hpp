#pragma once

/// The game of the recorded exchanges.

#include <glm/vec3.hpp>

#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/views.hpp>

#include "net/busy_game.hpp"

namespace orrery::test::recorded {

enum class Mood : std::uint8_t { calm, angry };
struct Everything {
  bool flag = false;
  std::int8_t tiny = 0;
  std::int16_t small = 0;
  std::int32_t whole = 0;
  std::uint32_t count = 0;
  std::int64_t large = 0;
  double exact = 0;
  double rounded = 0;
  Mood mood = Mood::calm;
  glm::vec3 at{};
  std::array<std::uint8_t, 17> long_array{};
  std::vector<Place> places = {};
  Place inner = {};
};
struct Wide {
  std::array<std::int16_t, 16> first{};
  std::array<float, 16> second{};
  std::string last;
};
struct Tide {
  float height = 0;
};
struct Coins {
  std::uint16_t count = 0;
};
struct Walk {
  float x = 0;
  Entity towards;
  std::string word;
};
struct Boom {
  Entity where;
  std::uint8_t size = 0;
};

inline Game exchange_game() {
  Game game = replicating_game();
  game.replicate<Wide>();
  annotate<Everything>(
      game, {.seen_by = SeenBy::all,
             .fields = {{.name = "rounded", .precision = 0.5}, {.name = "at", .precision = 0.125}}});
  annotate<Tide>(game, {Role::resource, "", SeenBy::all});
  annotate<Coins>(game, {.seen_by = SeenBy::owner});
  annotate<Boom>(game, {Role::event, "", SeenBy::all});
  set_view_distance(game, 10, &type_of<Place>());
  on_join(game, [](World& world, Entity player) {
    world.set(player, Place{});
    world.set(player, Coins{5});
  });
  on_input<Walk>(game, [](World& world, Entity player, const Walk& walk) -> Refusal {
    if (walk.x < 0) return "not backwards";
    world.patch(player, [&](Place& place) { place.x += walk.x; });
    if (walk.towards) emit(world, Boom{walk.towards, 3});
    return std::nullopt;
  });
  return game;
}

}  // namespace orrery::test::recorded
