#pragma once

/// The same entities in each engine.

#include <bit>

#include <entt/entity/registry.hpp>

#include <orrery/orrery.hpp>

#include "report.hpp"

namespace bench {

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};

inline constexpr float dt = 1.0F / 60;

inline constexpr auto advance = [](Position& p, const Velocity& v) noexcept {
  p.x += v.x * dt;
  p.y += v.y * dt;
  p.z += v.z * dt;
};

inline Position position_of(std::size_t number) { return {static_cast<float>(number % 4093), 1, 2}; }
inline Velocity velocity_of(std::size_t number) { return {1, static_cast<float>(number % 7), -3}; }

/// Sums of these do not depend on the order of visits.
inline std::uint64_t digest(const Position& p) {
  const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value)}; };
  return bits(p.x) + 3 * bits(p.y) + 7 * bits(p.z);
}

inline std::uint64_t digest(const orrery::WorldView& world) {
  std::uint64_t sum = 0;
  world.each([&](const Position& p) { sum += digest(p); });
  return sum;
}

inline std::uint64_t digest(const entt::registry& registry) {
  std::uint64_t sum = 0;
  registry.view<Position>().each([&](const Position& p) { sum += digest(p); });
  return sum;
}

/// The plain loop's data.
struct Arrays {
  std::vector<Position> positions;
  std::vector<Velocity> velocities;

  void step() {
    for (std::size_t at = 0; at < positions.size(); ++at) advance(positions[at], velocities[at]);
    keep(positions);
  }
};

inline std::uint64_t digest(const Arrays& arrays) {
  std::uint64_t sum = 0;
  for (const Position& p : arrays.positions) sum += digest(p);
  return sum;
}

template <class T>
std::uint64_t digest(const std::vector<T>& worlds) {
  std::uint64_t sum = 0;
  for (const T& world : worlds) sum += digest(world);
  return sum;
}

/// A contender's `result`.
template <class T>
auto digest_of(const T& subject) {
  return [&subject] { return digest(subject); };
}

inline std::vector<orrery::Entity> populate(orrery::World& world, std::size_t size) {
  std::vector<orrery::Entity> ids(size);
  for (std::size_t at = 0; at < size; ++at) ids[at] = world.spawn(position_of(at), velocity_of(at));
  return ids;
}

std::vector<entt::entity> populate(entt::registry& registry, std::size_t size);
void populate(Arrays& arrays, std::size_t size);

/// A game whose one system moves entities. Unless it is `noexcept`, each tick keeps what it needs to undo
/// itself.
orrery::Game moving_game(bool undoable);

/// The numbers below `size`, in a fixed random order.
std::vector<std::uint32_t> shuffled(std::size_t size);

template <class Id>
std::vector<Id> pick(const std::vector<Id>& ids, std::span<const std::uint32_t> numbers) {
  std::vector<Id> picked;
  for (const std::uint32_t number : numbers) picked.push_back(ids[number]);
  return picked;
}

/// Enough repeats for a sample to take some milliseconds.
inline Method repeated_method(std::size_t size) {
  return {static_cast<double>(size), 31, static_cast<int>(4'000'000 / size)};
}

inline Method single_method(std::size_t size) {
  return {static_cast<double>(size), size > 100'000 ? 11 : 101};
}

inline std::string sized(const std::string& work, std::size_t size) { return work + ", " + grouped(size); }

}  // namespace bench
