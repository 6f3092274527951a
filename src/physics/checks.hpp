#pragma once

/// The values that the solver can take. Each check throws an `Error` that gives the field and the remedy,
/// and `blame` adds the entity.

#include <span>
#include <string>

#include <orrery/core/error.hpp>
#include <orrery/core/world_view.hpp>
#include <orrery/physics/character.hpp>
#include <orrery/physics/components.hpp>
#include <orrery/physics/joint.hpp>

namespace orrery::physics {

/// The bound on positions and most other numbers. Its square is still far inside a float's range.
inline constexpr float largest = 1e12F;
/// The range of a collider's sides, in metres.
inline constexpr float shortest_side = 1e-4F;
inline constexpr float longest_side = 1e6F;

[[noreturn]] void refuse(const std::string& reason, Code code = Code::invalid_argument);
/// `what` is "body" or the like.
[[noreturn]] void refuse(const WorldView& world, const char* what, Entity entity, const Error& reason);
/// "entity 3v1 'Street/Lamp'", or without the path if nothing on it has a name.
std::string describe(const WorldView& world, Entity entity);

template <class Work>
auto blame(const WorldView& world, const char* what, Entity entity, Work work) {
  try {
    return work();
  } catch (const Error& reason) {
    refuse(world, what, entity, reason);
  }
}

void check_vector(const char* field, const glm::vec3& value);
void check_number(const char* field, float value, float low, float high);
/// Its position and rotation.
void check(const Transform& pose);
void check(const Velocity& velocity);
void check(const Force& force);
void check(const Impulse& impulse);
void check(const Character& character);
void check(const Joint& joint);
/// All but its collider.
void check(const Body& body);
/// `type` is the name of the component that has the collider.
void check_collider(const char* type, Collider collider, const AssetId& model, const glm::vec3& size,
                    const glm::vec3& scale);
/// For an entity with a parent: `matrix` is where its ancestors put `local`.
void check_placed(const Transform& local, const glm::mat4x3& matrix);
bool is_even(const glm::mat4x3& matrix);

}  // namespace orrery::physics
