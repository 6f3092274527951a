#include "canvases.hpp"

#include <algorithm>
#include <numeric>

namespace orrery::render {
namespace {

constexpr std::size_t most_canvases = 8;
/// Beside the one in use. A pixel takes 36 bytes or more.
constexpr std::uint64_t most_spare_pixels = 5'000'000;

std::uint64_t area(glm::uvec2 size) { return std::uint64_t{size.x} * size.y; }

bool suits(glm::uvec2 size, glm::uvec2 needed) {
  return size.x >= needed.x && size.y >= needed.y && 2 * area(size) <= 3 * area(needed);
}

}  // namespace

Texture make_attachment(Gpu& gpu, glm::uvec2 size, WGPUTextureFormat format, std::uint32_t samples) {
  const WGPUTextureUsage reads =
      WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  return gpu.texture("the picture", {.usage = WGPUTextureUsage_RenderAttachment | (samples == 1 ? reads : 0),
                                     .size = {size.x, size.y, 1},
                                     .format = format,
                                     .sampleCount = samples});
}

Canvas::Sampled Canvases::sampled(glm::uvec2 size, WGPUTextureFormat format) {
  return {make_attachment(gpu_, size, format, samples_per_pixel), make_attachment(gpu_, size, format)};
}

const Canvas& Canvases::get(const Round& round, bool with_layers) {
  const auto found = std::ranges::find_if(canvases_, [&](const Canvas& canvas) {
    return suits(canvas.size, round.size) && suits(canvas.shadow_size, round.shadow_size);
  });
  if (found != canvases_.end()) {
    canvases_.splice(canvases_.begin(), canvases_, found);
  } else {
    const auto add_pixels = [](std::uint64_t sum, const Canvas& canvas) { return sum + area(canvas.size); };
    while (canvases_.size() >= most_canvases ||
           std::accumulate(canvases_.begin(), canvases_.end(), std::uint64_t{0}, add_pixels) >
               most_spare_pixels) {
      canvases_.pop_back();
    }
    canvases_.push_front({round.size, round.shadow_size, sampled(round.size, colour_format),
                          make_attachment(gpu_, round.size, depth_format, samples_per_pixel),
                          make_attachment(gpu_, round.shadow_size, shadow_format)});
  }
  Canvas& canvas = canvases_.front();
  if (with_layers && canvas.layers.empty()) {
    std::vector<Canvas::Sampled> layers;
    layers.reserve(layer_formats.size());
    for (const WGPUTextureFormat format : layer_formats) layers.push_back(sampled(canvas.size, format));
    canvas.layers = std::move(layers);
  }
  return canvas;
}

}  // namespace orrery::render
