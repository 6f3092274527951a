// What C++ and the shaders share. The WGSL declarations are generated from these.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>

namespace orrery::render {

/// The batch of a free slot.
inline constexpr std::uint32_t no_batch = 0xFFFF'FFFF;

/// One drawn entity. It has axes, since a child of an unevenly scaled parent may be sheared.
struct InstanceRecord {
  glm::vec3 position{};
  std::uint32_t batch = no_batch;
  glm::vec3 x_axis{};
  std::uint32_t world = 0;
  glm::vec3 y_axis{};
  std::uint32_t tint_rg = 0;  ///< Two half floats.
  glm::vec3 z_axis{};
  std::uint32_t tint_ba = 0;
};

/// The instances that show one model with one material and handedness, in all worlds.
struct BatchRecord {
  glm::vec3 centre{};       ///< Of the model's bounds.
  std::uint32_t first = 0;  ///< Where its lists of visible slots start.
  glm::vec3 half_size{};
  std::uint32_t size = 0;  ///< How many instances it has, and so the room in each of its lists.
  glm::vec3 spare{};
  std::uint32_t lists = 0;  ///< How many lists it uses: the clipped ones only if its model is coarse.
};

/// How one world is seen, by its camera or by the sun.
struct ViewRecord {
  glm::mat4 to_clip{};
  glm::vec4 tile{};       ///< Left, top, right and bottom, in the target's pixels.
  glm::vec4 placement{};  ///< The scale (xy) and offset (zw) from the view's clip space to the target's.
  glm::vec3 eye{};        ///< For the sun: the direction towards it.
  float texel_size = 0;   ///< For the sun: the width of a pixel in the world.
  glm::vec3 light{};      ///< For the sun: its colour. For the camera: the sky's.
  float spare = 0;
};

struct PartRecord {
  glm::mat4 transform{};
  glm::vec4 colour{};
  float alpha_cutoff = 0;
  std::uint32_t see_through = 0;
  glm::vec2 spare{};
};

/// A `Vertex`, for the shader that clips triangles and so must read all three of their corners.
struct CornerRecord {
  glm::vec3 position{};
  float u = 0;
  glm::vec3 normal{};
  float v = 0;
  glm::vec4 colour{};
};

/// An indirect draw before culling has given it a count.
struct DrawRecord {
  std::uint32_t index_count = 0;
  std::uint32_t list = 0;
};

/// As WebGPU reads an indexed indirect draw. A draw with no indices reads the first four fields.
struct CommandRecord {
  std::uint32_t index_count = 0;
  std::uint32_t instance_count = 0;
  std::uint32_t first_index = 0;
  std::uint32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// Each world has a view of each kind, in this order.
enum class Viewer : std::uint8_t { camera, sun };
inline constexpr std::uint32_t viewers = 2;

/// A batch has a list of visible slots for each viewer, and then one more for each, of the instances
/// that reach far beyond their tile and are clipped to it (see clip.wgsl).
inline constexpr std::uint32_t lists_per_batch = 2 * viewers;
/// Only a coarse model is clipped: above this many triangles, that costs more than it saves.
inline constexpr std::size_t max_clipped_triangles = 1024;
/// A triangle cut by a tile's four edges has up to seven corners, which make five triangles.
inline constexpr std::uint32_t vertices_per_clipped_triangle = 15;

std::string wgsl_records();

}  // namespace orrery::render
