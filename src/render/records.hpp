// What C++ and this module's shaders share. The WGSL declarations are generated from these.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <orrery/render/instance.hpp>
#include <string>

namespace orrery::render {

/// Where an instance was before it last moved, for showing it between two ticks.
struct PreviousRecord {
  glm::vec3 position{};
  std::uint32_t stamp = 0;  ///< Of the sync that moved it, or 0 after a jump.
  glm::vec4 rotation{};
  glm::vec3 scale{};
  std::uint32_t spare = 0;
};

/// An instance as one view shows it. Culling writes this, so that vertices need not work it out.
struct PlacedRecord {
  glm::vec3 position{};
  std::uint32_t view = 0;
  glm::vec3 x_axis{};
  std::uint32_t flags = 0;
  glm::vec3 y_axis{};
  std::uint32_t tint_rg = 0;
  glm::vec3 z_axis{};
  std::uint32_t tint_ba = 0;
};

/// The instances of one view's world.
struct SpanRecord {
  std::uint32_t first_workgroup = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t stamp = 0;  ///< Those whose `PreviousRecord` has this are blended. 0 is none.
  float blend = 1;
  std::uint32_t shadows = 0;
  std::uint32_t culling = 0;
};

/// The instances that have one look, in all the worlds of a round.
struct BatchRecord {
  glm::vec3 centre{};       ///< Of the model's bounds.
  std::uint32_t first = 0;  ///< Where its lists of visible instances start.
  glm::vec3 half_size{};
  std::uint32_t size = 0;  ///< How many instances it has, and so the room in each of its lists.
  glm::vec2 spare{};
  std::uint32_t see_through = 0;  ///< Whether some material of it is.
  std::uint32_t lists = 0;        ///< A bit for each `list_number` that it has.
};

/// How one world is seen, by a camera or by the sun.
struct ViewRecord {
  glm::mat4 to_clip{};
  glm::vec4 tile{};       ///< Left, top, right and bottom, in the atlas's pixels.
  glm::vec4 placement{};  ///< The scale (xy) and offset (zw) from the view's clip space to the atlas's.
  glm::vec4 rotation{};   ///< Of the camera.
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

/// What `scatter_look` does besides, in bits of the flags that an `Instance` leaves free.
inline constexpr std::uint32_t is_new_bit = 1U << 13;
inline constexpr std::uint32_t jumps_bit = 1U << 14;
inline constexpr std::uint32_t keeps_tint_bit = 1U << 15;

/// From this opacity on a surface hides what is behind it.
inline constexpr float opaque = 0.99F;

/// Which of a view's pictures a list of visible instances is for.
enum class Layer : std::uint8_t { solid, see_through, shadow };
/// How an instance lies to its tile.
enum class Fit : std::uint8_t {
  inside,
  across,  ///< An edge, so the fragments beyond are dropped.
  beyond,  ///< So far that its triangles are cut to the tile (see clip.wgsl).
};
inline constexpr std::uint32_t lists_per_batch = 3 * 3 * 2;
/// Mirrored instances wind the other way, and so are drawn apart. cull.wgsl numbers lists in the same way.
constexpr std::uint32_t list_number(Layer layer, Fit fit, bool mirrored) {
  return (static_cast<std::uint32_t>(layer) * 3 + static_cast<std::uint32_t>(fit)) * 2 + (mirrored ? 1 : 0);
}

/// Only a coarse model is clipped: above this many triangles, that costs more than it saves.
inline constexpr std::size_t max_clipped_triangles = 1024;
/// A triangle cut by a tile's four edges has up to seven corners, which make five triangles.
inline constexpr std::uint32_t vertices_per_clipped_triangle = 15;

std::string wgsl_records();

}  // namespace orrery::render
