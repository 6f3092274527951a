#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <orrery/scene/asset_id.hpp>

namespace orrery {

/// Where an entity is: scaled, then rotated, then moved. Units are metres, and y is up.
struct Transform {
  glm::vec3 position{0.0F};
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);
  glm::vec3 scale{1.0F};
};

/// An entity with this and a `Transform` appears in pictures.
struct Drawn {
  AssetId model = shapes::box;
  glm::vec4 tint{1.0F};  ///< Linear RGBA; multiplies the model's own colours and opacity.
};

/// A resource that says how its world is framed. A world without one is seen through the default.
struct Camera {
  glm::vec3 eye{6.0F, 5.0F, 8.0F};
  glm::vec3 target{0.0F};
  float fov_degrees = 35.0F;  ///< From the top of the picture to the bottom.
};

}  // namespace orrery
