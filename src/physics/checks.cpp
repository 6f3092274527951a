#include "physics/checks.hpp"

#include <cmath>
#include <format>
#include <numbers>

#include "scene/ancestors.hpp"

namespace orrery::physics {
namespace {

/// Even on the lightest body and the longest lever, this gives a finite spin.
constexpr float strongest = 1e9F;
constexpr float lightest = 1e-6F;
/// How far from square and even a matrix may be, for rounding.
constexpr float tolerance = 1e-3F;

/// False for NaN.
bool within(float value, float low, float high) { return value >= low && value <= high; }
bool within(const glm::vec3& v, float low, float high) {
  return within(v.x, low, high) && within(v.y, low, high) && within(v.z, low, high);
}
bool nearly_equal(float a, float b) { return std::abs(a - b) <= 1e-4F * a; }
std::string text(const glm::vec3& v) { return std::format("({}, {}, {})", v.x, v.y, v.z); }

void check_up_to(float limit, const char* field, const glm::vec3& value) {
  if (within(value, -limit, limit)) return;
  refuse(std::format("{} is {}. Use finite numbers up to {}", field, text(value), limit));
}

void check_rotation(const char* field, const glm::quat& q) {
  if (within(glm::dot(q, q), 1 / largest, largest)) return;
  refuse(std::format("{} is ({}, {}, {}, {}). Use a quaternion of length 1", field, q.x, q.y, q.z, q.w));
}

bool is_sheared(const glm::mat4x3& matrix) {
  const auto leans = [&](int a, int b) {
    return std::abs(glm::dot(matrix[a], matrix[b])) >
           tolerance * glm::length(matrix[a]) * glm::length(matrix[b]);
  };
  return leans(0, 1) || leans(1, 2) || leans(2, 0);
}

}  // namespace

void refuse(const std::string& reason, Code code) { throw Error{code, reason}; }

void refuse(const WorldView& world, const char* what, Entity entity, const Error& reason) {
  refuse(std::format("the {} of {} cannot be simulated: {}", what, describe(world, entity), reason.what()),
         reason.code());
}

std::string describe(const WorldView& world, Entity entity) {
  bool named = world.has<Name>(entity);
  if (world.alive(entity) && !named) {
    scene::each_ancestor(world, entity, [&](Entity ancestor) {
      named = world.has<Name>(ancestor);
      return !named;
    });
  }
  return "entity " + to_string(entity) + (named ? " '" + path_of(world, entity) + "'" : "");
}

void check_vector(const char* field, const glm::vec3& value) { check_up_to(largest, field, value); }

void check_number(const char* field, float value, float low, float high) {
  if (within(value, low, high)) return;
  refuse(std::format("{} is {}. Use a number from {} to {}", field, value, low, high));
}

void check(const Transform& pose) {
  check_vector("Transform.position", pose.position);
  check_rotation("Transform.rotation", pose.rotation);
}

void check(const Velocity& velocity) {
  check_vector("Velocity.linear", velocity.linear);
  check_vector("Velocity.angular", velocity.angular);
}

void check(const Force& force) {
  check_up_to(strongest, "Force.linear", force.linear);
  check_up_to(strongest, "Force.torque", force.torque);
}

void check(const Impulse& impulse) {
  check_up_to(strongest, "Impulse.linear", impulse.linear);
  check_up_to(strongest, "Impulse.angular", impulse.angular);
  if (impulse.point) check_vector("Impulse.point", *impulse.point);
}

void check(const Character& character) {
  check_vector("Character.walk", character.walk);
  check_number("Character.acceleration", character.acceleration, 0, largest);
  check_number("Character.max_slope_degrees", character.max_slope_degrees, 1, 89);
  check_number("Character.step_height", character.step_height, 0, longest_side);
  check_number("Character.strength", character.strength, 0, strongest);
}

void check(const Joint& joint) {
  if (joint.kind > JointKind::distance) refuse("Joint.kind is out of range. Use one of its enumerators");
  if (joint.body && joint.body == joint.other) refuse("Joint.body is also Joint.other. Name two entities");
  check_up_to(longest_side, "Joint.anchor", joint.anchor);
  check_up_to(longest_side, "Joint.other_anchor", joint.other_anchor);
  if (joint.rest) {
    check_vector("Joint.rest.position", joint.rest->position);
    check_rotation("Joint.rest.rotation", joint.rest->rotation);
  }
  if (joint.kind == JointKind::hinge) {
    constexpr float pi = std::numbers::pi_v<float>;
    if (!within(glm::dot(joint.axis, joint.axis), 1 / largest, largest))
      refuse(std::format("Joint.axis is {}. Use a finite direction", text(joint.axis)));
    check_number("Joint.min", joint.min.value_or(0), -pi, 0);
    check_number("Joint.max", joint.max.value_or(0), 0, pi);
  } else if (joint.kind == JointKind::distance) {
    check_number("Joint.min", joint.min.value_or(0), 0, longest_side);
    check_number("Joint.max", joint.max.value_or(longest_side), joint.min.value_or(0), longest_side);
  }
}

void check(const Body& body) {
  if (body.motion > Motion::dynamic) refuse("Body.motion is out of range. Use one of its enumerators");
  if (body.mass != 0) check_number("Body.mass", body.mass, lightest, largest);
  if (body.mass == 0) check_number("Body.density", body.density, lightest, largest);
  check_number("Body.friction", body.friction, 0, largest);
  check_number("Body.restitution", body.restitution, 0, 1);
  check_number("Body.linear_damping", body.linear_damping, 0, largest);
  check_number("Body.angular_damping", body.angular_damping, 0, largest);
}

void check_collider(const char* type, Collider collider, const AssetId& model, const glm::vec3& size,
                    const glm::vec3& scale) {
  if (collider > Collider::none) refuse(std::format("{}.collider is out of range. Use an enumerator", type));
  const auto refuse_size = [&](const std::string& remedy) {
    const std::string factor = size == glm::vec3{1} ? "" : std::format(" times {}.size {}", type, text(size));
    refuse(std::format("Transform.scale {}{} does not suit its collider. {}", text(scale), factor, remedy));
  };
  const glm::vec3 sides = glm::abs(size * scale);
  if (collider >= Collider::hull) {
    if (!within(sides, 1 / largest, largest)) refuse_size("Use finite factors that are not zero");
    if (collider != Collider::none && !model) refuse(std::format("a hull or a mesh needs a {}.model", type));
    return;
  }
  if (!within(sides, shortest_side, longest_side))
    refuse_size(std::format("Make each side {} to {} m long", shortest_side, longest_side));
  const bool round = nearly_equal(sides.x, sides.z);
  const bool even = round && nearly_equal(sides.x, sides.y);
  if (collider == Collider::sphere && !even) refuse_size("Scale a sphere evenly, or use a hull");
  if (collider == Collider::capsule && !even && !(round && sides.y > sides.x))
    refuse_size("Give a capsule equal x and z, and at least as much y");
}

void check_placed(const Transform& local, const glm::mat4x3& matrix) {
  check_vector("Transform.position", local.position);
  check_vector("Transform.scale", local.scale);
  if (!std::isfinite(glm::dot(local.rotation, local.rotation))) check(local);
  for (int column = 0; column < 4; ++column) {
    if (!within(matrix[column], -largest, largest))
      refuse(std::format("an ancestor's Transform takes it beyond {}, or is not finite. Mend that", largest));
  }
  if (is_sheared(matrix))
    refuse("it is turned under an ancestor with an uneven scale, which shears it. Scale that evenly");
}

bool is_even(const glm::mat4x3& matrix) {
  const float side = glm::length(matrix[0]);
  const auto differs = [&](int axis) {
    return std::abs(glm::length(matrix[axis]) - side) > tolerance * side;
  };
  return !is_sheared(matrix) && !differs(1) && !differs(2);
}

}  // namespace orrery::physics
