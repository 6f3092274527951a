#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery {

/// A rectangle of pixels, from a picture's top left corner.
struct Tile {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  friend bool operator==(const Tile&, const Tile&) = default;
};

/// How worlds share a picture: 4:3 tiles in reading order, with a thin line around each.
class TileGrid {
 public:
  /// The picture is at most `max_width` wide; 0 chooses from 2,048 to 4,096 by the number of worlds.
  /// Throws if there are no worlds, or if a tile would be under 16 pixels wide.
  explicit TileGrid(std::size_t worlds, std::uint32_t max_width = 0);

  [[nodiscard]] std::uint32_t columns() const { return columns_; }
  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  [[nodiscard]] std::uint32_t width() const { return columns_ * cell_width_; }
  [[nodiscard]] std::uint32_t height() const { return rows_ * cell_height(); }
  [[nodiscard]] Tile tile(std::size_t world) const;

 private:
  [[nodiscard]] std::uint32_t cell_height() const { return cell_width_ - cell_width_ / 4; }

  std::uint32_t columns_ = 0;
  std::uint32_t rows_ = 0;
  std::uint32_t cell_width_ = 0;
};

}  // namespace orrery
