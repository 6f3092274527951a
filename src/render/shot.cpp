#include "shot.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace orrery::render {
namespace {

constexpr std::uint32_t widest_shadow_cell = 3072;
constexpr std::uint32_t narrowest_shadow_cell = 4;
constexpr std::uint64_t most_shadow_pixels = std::uint64_t{widest_shadow_cell} * widest_shadow_cell;

std::uint32_t shadow_side(const Shot& shot) {
  return std::clamp(std::max(shot.size.x, shot.size.y) * 3 / 2, narrowest_shadow_cell, widest_shadow_cell);
}

/// A shadow cell's area also bounds the tile's, whatever its shape.
std::uint64_t weight_of(const Shot& shot) { return std::uint64_t{shadow_side(shot)} * shadow_side(shot); }

/// Puts the tiles on shelves, the tallest first, and returns the size of the whole.
glm::uvec2 pack(std::vector<Shot>& shots, Tile Shot::* place) {
  std::vector<Tile*> tiles;
  tiles.reserve(shots.size());
  double area = 0;
  std::uint32_t widest = 0;
  for (Shot& shot : shots) {
    const Tile& tile = *tiles.emplace_back(&(shot.*place));
    area += static_cast<double>(tile.width) * tile.height;
    widest = std::max(widest, tile.width);
  }
  std::ranges::stable_sort(tiles, std::greater{}, &Tile::height);
  // As many columns as rows, for tiles of one size.
  const double columns = std::ceil(std::sqrt(area / widest / tiles[0]->height));
  const std::uint32_t width = widest * static_cast<std::uint32_t>(columns);

  glm::uvec2 size{0};
  glm::uvec2 next{0};
  for (Tile* tile : tiles) {
    if (next.x + tile->width > width) next = {0, size.y};
    tile->x = next.x;
    tile->y = next.y;
    next.x += tile->width;
    size = glm::max(size, {next.x, next.y + tile->height});
  }
  return size;
}

}  // namespace

bool Round::has_room_for(const Shot& shot) const {
  return shots.empty() || shadow_pixels_ + weight_of(shot) <= most_shadow_pixels;
}

void Round::add(Shot shot) {
  shadow_pixels_ += weight_of(shot);
  const glm::uvec2 drawn = shot.only_pixel ? glm::uvec2{1} : shot.size;
  const std::uint32_t side = shot.shadows ? shadow_side(shot) : narrowest_shadow_cell;
  shot.tile = {0, 0, drawn.x, drawn.y};
  shot.shadow_cell = {0, 0, side, side};
  shots.push_back(shot);
}

void Round::lay_out() {
  size = pack(shots, &Shot::tile);
  shadow_size = pack(shots, &Shot::shadow_cell);
}

}  // namespace orrery::render
