#pragma once

#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <orrery/core/entity.hpp>
#include <orrery/scene/asset_id.hpp>

namespace orrery {

/// For people. It need not be unique.
struct Name {
  std::string text;
};

/// Where an entity is in its parent's space, or else in the world: scaled, then rotated, then moved.
/// Units are metres, and y is up.
struct Transform {
  glm::vec3 position{0.0F};
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);
  glm::vec3 scale{1.0F};
};

/// Along the world's axes; for a body, that of its centre of mass. Physics gives one to each moving body that
/// has none, and the renderer passes it to compute shaders. By itself it moves nothing.
struct Velocity {
  glm::vec3 linear{0.0F};   ///< Metres a second.
  glm::vec3 angular{0.0F};  ///< Radians a second.
};

/// Makes its entity a child, which moves and dies with its parent. This alone says what the hierarchy is.
struct Parent {
  Entity entity;
};

/// Derived, so only read it: the entities whose `Parent` is this one, by id. Absent where there are none.
struct Children {
  std::vector<Entity> entities;
};

/// Derived, so only read it: from an entity's space to the world's. Exactly the entities with a `Parent` and
/// a `Transform` have one; for any other, the `Transform` is already in the world's space.
struct WorldTransform {
  glm::mat4x3 matrix{1.0F};
};

/// An entity with this and a `Transform` appears in pictures.
struct Drawn {
  AssetId model = shapes::box;
  glm::vec4 tint{1.0F};  ///< Linear RGBA; multiplies the model's own colours and opacity.
  AssetId material{};    ///< A material or a texture to use in place of the model's own.
  bool hidden = false;
  bool unlit = false;  ///< Shows its colours as they are, whatever the light.
  bool casts_shadow = true;
  bool faces_camera = false;  ///< Its rotation is then from the camera's axes, and not from the world's.
};

/// An unlit square that faces the camera and shows a texture or a material.
inline Drawn sprite(const AssetId& picture, const glm::vec4& tint = glm::vec4{1.0F}) {
  return {shapes::quad, tint, picture, false, true, false, true};
}

/// Says how a world is framed: as a component, in its entity's space, or as a resource. See `active_camera`.
struct Camera {
  glm::vec3 eye{6.0F, 5.0F, 8.0F};
  glm::vec3 target{0.0F};
  float fov_degrees = 35.0F;  ///< From the top of the picture to the bottom.
  bool active = true;
  float orthographic_height = 0.0F;  ///< Above 0, the view has no perspective and is this many metres high.
};

/// A sun and its sky: as a component, in its entity's space, or as a resource. See `active_light`.
struct Light {
  glm::vec3 direction{0.42F, -0.78F, -0.46F};  ///< The way that the sunlight travels. Any length but zero.
  glm::vec3 colour{0.72F, 0.65F, 0.54F};       ///< Linear RGB, on a surface that faces the sun.
  glm::vec3 ambient{0.36F, 0.42F, 0.53F};      ///< Linear RGB, on a surface that faces the sky.
  bool active = true;
};

}  // namespace orrery
