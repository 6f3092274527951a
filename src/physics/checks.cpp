#include "physics/checks.hpp"

#include <cmath>
#include <format>

namespace orrery::physics {
namespace {

/// Its square is still far inside a float's range.
constexpr float largest = 1e12F;
constexpr float lightest = 1e-6F;

/// False for NaN.
bool within(float value, float low, float high) { return value >= low && value <= high; }
bool within(const glm::vec3& v, float low, float high) {
  return within(v.x, low, high) && within(v.y, low, high) && within(v.z, low, high);
}
bool nearly_equal(float a, float b) { return std::abs(a - b) <= 1e-4F * a; }
std::string text(const glm::vec3& v) { return std::format("({}, {}, {})", v.x, v.y, v.z); }

void check_vector(Entity entity, const char* field, const glm::vec3& value) {
  if (within(value, -largest, largest)) return;
  refuse_body(entity, std::format("{} is {}. Use finite numbers up to {}", field, text(value), largest));
}

void check_number(Entity entity, const char* field, float value, float low, float high) {
  if (within(value, low, high)) return;
  refuse_body(entity, std::format("{} is {}. Use a number from {} to {}", field, value, low, high));
}

void check_size(Entity entity, const Body& body, const glm::vec3& scale) {
  const auto require = [&](bool holds, const std::string& remedy) {
    if (holds) return;
    refuse_body(entity, std::format("Transform.scale {} times Body.size {} does not suit its collider. {}",
                                    text(scale), text(body.size), remedy));
  };
  const glm::vec3 sides = glm::abs(body.size * scale);
  if (body.collider == Collider::hull) {
    require(within(sides, 1 / largest, largest), "Use finite factors that are not zero");
    return;
  }
  static const std::string range = std::format("Make each side {} to {} m long", shortest_side, longest_side);
  require(within(sides, shortest_side, longest_side), range);
  const bool round = nearly_equal(sides.x, sides.z);
  const bool even = round && nearly_equal(sides.x, sides.y);
  if (body.collider == Collider::sphere) require(even, "Scale a sphere evenly, or use a hull");
  if (body.collider == Collider::capsule) {
    require(even || (round && sides.y > sides.x), "Give a capsule equal x and z, and at least as much y");
  }
}

}  // namespace

void refuse_body(Entity entity, const std::string& reason, Code code) {
  throw Error{code, std::format("the body of entity {} cannot be simulated: {}", to_string(entity), reason)};
}

void check_motion(Entity entity, const BodyParts& parts) {
  const Transform& transform = *parts.transform;
  check_vector(entity, "Transform.position", transform.position);
  if (const glm::quat& q = transform.rotation; !within(glm::dot(q, q), 1 / largest, largest)) {
    refuse_body(entity, std::format("Transform.rotation is ({}, {}, {}, {}). Use a quaternion of length 1",
                                    q.x, q.y, q.z, q.w));
  }
  if (parts.velocity) {
    check_vector(entity, "Velocity.linear", parts.velocity->linear);
    check_vector(entity, "Velocity.angular", parts.velocity->angular);
  }
}

void check_properties(Entity entity, const BodyParts& parts) {
  const Body& body = *parts.body;
  if (body.motion > Motion::dynamic || body.collider > Collider::hull) {
    refuse_body(entity, "Body.motion or Body.collider is out of range. Use one of their enumerators");
  }
  check_size(entity, body, parts.transform->scale);
  if (body.mass != 0) check_number(entity, "Body.mass", body.mass, lightest, largest);
  if (body.mass == 0) check_number(entity, "Body.density", body.density, lightest, largest);
  check_number(entity, "Body.friction", body.friction, 0, largest);
  check_number(entity, "Body.restitution", body.restitution, 0, 1);
}

void check_gravity(const glm::vec3& acceleration) {
  if (within(acceleration, -largest, largest)) return;
  throw Error{Code::invalid_argument, std::format("Gravity.acceleration is {}. Use finite numbers up to {}",
                                                  text(acceleration), largest)};
}

}  // namespace orrery::physics
