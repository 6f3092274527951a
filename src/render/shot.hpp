#pragma once

#include <optional>
#include <orrery/render/tiles.hpp>
#include <orrery/scene/components.hpp>
#include <vector>

namespace orrery::render {

class ShownWorld;

/// One picture of one world.
struct Shot {
  const ShownWorld* world = nullptr;
  Camera camera;
  glm::uvec2 size{0};
  bool shadows = true;
  bool culling = true;
  std::optional<glm::uvec2> only_pixel = {};  ///< Narrows the picture to this one of its pixels.
  Tile tile = {};                             ///< In the atlas of pictures.
  Tile shadow_cell = {};                      ///< In the shadow map.
};

/// Shots of different worlds, which are culled and drawn together, side by side in one atlas.
class Round {
 public:
  /// Whether the atlas would stay of a moderate size. An empty round takes any shot.
  [[nodiscard]] bool has_room_for(const Shot& shot) const;
  void add(Shot shot);
  /// Gives each shot its places.
  void lay_out();

  std::vector<Shot> shots;
  glm::uvec2 size{0};
  glm::uvec2 shadow_size{0};

 private:
  std::uint64_t shadow_pixels_ = 0;
};

}  // namespace orrery::render
