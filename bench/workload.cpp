#include "workload.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace bench {

std::vector<entt::entity> populate(entt::registry& registry, std::size_t size) {
  std::vector<entt::entity> ids(size);
  for (std::size_t at = 0; at < size; ++at) {
    ids[at] = registry.create();
    registry.emplace<Position>(ids[at], position_of(at));
    registry.emplace<Velocity>(ids[at], velocity_of(at));
  }
  return ids;
}

void populate(Arrays& arrays, std::size_t size) {
  arrays.positions.reserve(size);
  arrays.velocities.reserve(size);
  for (std::size_t at = 0; at < size; ++at) {
    arrays.positions.push_back(position_of(at));
    arrays.velocities.push_back(velocity_of(at));
  }
}

orrery::Game moving_game(bool undoable) {
  orrery::Game game;
  if (undoable) {
    game.system("move", [](Position& p, const Velocity& v) { advance(p, v); });
  } else {
    game.system("move", advance);
  }
  return game;
}

std::vector<std::uint32_t> shuffled(std::size_t size) {
  std::vector<std::uint32_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::mt19937{1});
  return numbers;
}

}  // namespace bench
