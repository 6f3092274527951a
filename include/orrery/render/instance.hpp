#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>

namespace orrery {

/// The `look` of a record that no entity has.
inline constexpr std::uint32_t no_look = 0xFFFF'FFFF;

/// The bits of `Instance::flags`, from `Drawn` and `GpuOwned`. In WGSL each name starts with `flag_`.
namespace instance_flags {
inline constexpr std::uint32_t hidden = 1;
inline constexpr std::uint32_t unlit = 2;
inline constexpr std::uint32_t casts_shadow = 4;
inline constexpr std::uint32_t faces_camera = 8;
inline constexpr std::uint32_t owns_transform = 16;
inline constexpr std::uint32_t owns_velocity = 32;
inline constexpr std::uint32_t owns_tint = 64;
inline constexpr std::uint32_t tag_shift = 16;  ///< `GpuOwned::tag` is the upper half.
}  // namespace instance_flags

/// One drawn entity on the GPU, in the world's space. WGSL's `Instance` is generated from this.
struct Instance {
  glm::vec3 position{0.0F};
  std::uint32_t slot = 0;  ///< The entity's for life, and unique in its world. Only read it.
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);
  glm::vec3 scale{1.0F};
  std::uint32_t look = no_look;  ///< The id of its model with its material or texture. Only read it.
  glm::vec3 velocity{0.0F};
  std::uint32_t flags = 0;
  glm::vec3 angular_velocity{0.0F};
  std::uint32_t tint_rg = 0;  ///< Two half floats.
  /// Zero unless a parent's uneven scale skews it: how far its y axis leans along x, and its z axis along x
  /// and along y, before the rotation.
  glm::vec3 shear{0.0F};
  std::uint32_t tint_ba = 0;

  [[nodiscard]] glm::vec4 tint() const;
};

/// The WGSL declarations of `Instance`, its flags and its helper functions.
std::string instance_wgsl();

}  // namespace orrery
