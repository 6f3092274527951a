#pragma once

#include <list>

#include "pipelines.hpp"
#include "shot.hpp"

namespace orrery::render {

/// The textures that a round is drawn in. A pass clears and resolves the whole of each, so they must not be
/// much larger than the round.
struct Canvas {
  /// With four samples a pixel, and resolved to one.
  struct Sampled {
    Texture samples;
    Texture pixels;
  };

  glm::uvec2 size{0};
  glm::uvec2 shadow_size{0};
  Sampled picture;
  Texture depth;
  Texture shadow_map;
  std::vector<Sampled> layers = {};  ///< Empty until something see-through is drawn.
};

/// Keeps the canvases of the last few sizes, for all targets.
class Canvases {
 public:
  explicit Canvases(Gpu& gpu) : gpu_{gpu} {}

  /// Good until the next call.
  const Canvas& get(const Round& round, bool with_layers);

 private:
  Canvas::Sampled sampled(glm::uvec2 size, WGPUTextureFormat format);

  Gpu& gpu_;
  std::list<Canvas> canvases_;  ///< The last used first.
};

Texture make_attachment(Gpu& gpu, glm::uvec2 size, WGPUTextureFormat format, std::uint32_t samples = 1);

}  // namespace orrery::render
