#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/orrery.hpp>

struct Position {
  float x = 0, y = 0, z = 0;
  bool operator==(const Position&) const = default;
};
struct Velocity {
  float x = 0, y = 0, z = 0;
};
struct Health {
  int points = 0;
};
struct Label {
  std::string text;
};
struct Follows {
  orrery::Entity target;
};
struct Frozen {};
struct Score {
  int points = 0;
};

namespace orrery {

inline void PrintTo(const Entity& entity, std::ostream* out) { *out << to_string(entity); }
inline void PrintTo(const Handle& entity, std::ostream* out) { *out << to_string(entity); }

/// Whether `action` throws an `Error` with this code, and with each of these words in its message.
inline testing::AssertionResult fails(FunctionRef<void()> action, Code code,
                                      std::initializer_list<std::string_view> words = {}) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (error.code() != code) return testing::AssertionFailure() << "another code: " << message;
    for (const std::string_view word : words) {
      if (message.find(word) == std::string_view::npos)
        return testing::AssertionFailure() << "no '" << word << "' in: " << message;
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// In the order of visits.
inline std::vector<int> healths(const WorldView& world) {
  std::vector<int> points;
  world.each([&](const Health& health) { points.push_back(health.points); });
  return points;
}

inline std::vector<Entity> everyone(const WorldView& world) { return world.entities(world.game().query<>()); }

/// Entities whose health is their number.
inline std::vector<Entity> spawn_numbered(World& world, int count) {
  std::vector<Health> numbers;
  numbers.reserve(count);
  for (int number = 0; number < count; ++number) numbers.push_back({number});
  return world.spawn_from(numbers);
}

/// The world as another process would load it.
inline World reload(const World& world, const Game& game) {
  return Snapshot::decode(game, world.snapshot().encode()).fork();
}

}  // namespace orrery

using namespace orrery;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
