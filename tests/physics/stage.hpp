#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "physics/scenes.hpp"

namespace orrery::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr glm::vec3 down{0, -1, 0};
inline constexpr glm::vec3 east{1, 0, 0};

inline glm::quat about_z(float degrees) { return glm::angleAxis(glm::radians(degrees), glm::vec3{0, 0, 1}); }

/// Whether a vector is this near to another.
inline auto is_near(glm::vec3 expected, float tolerance) {
  const auto distance = [=](const glm::vec3& found) { return glm::distance(found, expected); };
  return testing::ResultOf("distance from " + to_json(expected), distance, testing::Le(tolerance));
}

/// A world with a floor.
class Stage : public testing::Test {
 public:
  glm::vec3 place(Handle entity) const { return world_matrix(world, entity)[3]; }
  float height(Handle entity) const { return place(entity).y; }
  const Velocity& velocity(Handle entity) const { return world.get<Velocity>(entity); }
  void move(Handle entity, glm::vec3 to) {
    world.patch(entity, [&](Transform& transform) { transform.position = to; });
  }
  void float_freely() { world.set_resource(Gravity{{0, 0, 0}}); }

  /// The components that one more tick changes.
  std::vector<const Type*> changed_by_a_tick() {
    const Snapshot before = world.light_snapshot();
    world.step();
    return diff(before, world.light_snapshot()).changed_components();
  }

  Game game = physics_game();
  World world{game};
  Handle floor = add_floor(world);
};

}  // namespace orrery::test
