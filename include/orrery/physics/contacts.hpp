#pragma once

/// What touches what. Events come in the order of the steps and then of the two entities' ids. Each `began`
/// is followed by one `ended`, which may name an entity that has died. Falling asleep ends nothing.

#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

#include <orrery/core/entity.hpp>

namespace orrery {

enum class Touch : std::uint8_t { began, ended };

/// For a body that `reports_contacts`. Where both do, each gets its own event.
struct ContactEvent {
  Touch touch = Touch::began;
  Entity body{};
  Entity other{};
  glm::vec3 point{0.0F};   ///< This and the rest are zero when a contact ends.
  glm::vec3 normal{0.0F};  ///< From `other` towards `body`.
  float speed = 0.0F;      ///< At which the two were closing, along the normal.
};

/// A sensor notices no other sensor, and a fixed one no fixed body.
struct SensorEvent {
  Touch touch = Touch::began;
  Entity sensor{};
  Entity visitor{};
};

/// Derived, so only read it. On each sensor, and each body that reports contacts: what it touches, by id.
struct Touching {
  std::vector<Entity> entities;
};

}  // namespace orrery
