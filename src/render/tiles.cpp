#include <algorithm>
#include <cmath>
#include <format>
#include <orrery/core/error.hpp>
#include <orrery/render/tiles.hpp>

namespace orrery {
namespace {

constexpr std::size_t smallest_cell = 16;
constexpr std::size_t readable_cell = 96;
constexpr std::size_t usual_width = 2048;
constexpr std::size_t largest_chosen_width = 4096;

/// Square, or one column wider where that leaves fewer cells empty.
std::size_t choose_columns(std::size_t worlds) {
  const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(worlds))));
  const auto empty_cells = [worlds](std::size_t columns) { return (columns - worlds % columns) % columns; };
  return square < 8 && empty_cells(square + 1) < empty_cells(square) ? square + 1 : square;
}

}  // namespace

TileGrid::TileGrid(std::size_t worlds, std::uint32_t max_width) {
  if (worlds == 0) throw Error{Code::invalid_argument, "a picture needs a world; give at least one"};
  const std::size_t columns = choose_columns(worlds);
  const std::size_t room =
      max_width != 0 ? max_width : std::clamp(columns * readable_cell, usual_width, largest_chosen_width);
  if (room / columns < smallest_cell) {
    throw Error{Code::limit,
                std::format("{} worlds do not fit in a picture {} pixels wide, since a tile needs {}; draw "
                            "fewer worlds",
                            worlds, room, smallest_cell)};
  }
  columns_ = static_cast<std::uint32_t>(columns);
  rows_ = static_cast<std::uint32_t>((worlds + columns - 1) / columns);
  cell_width_ = static_cast<std::uint32_t>(room / columns);
}

Tile TileGrid::tile(std::size_t world) const {
  const auto index = static_cast<std::uint32_t>(world);
  return {index % columns_ * cell_width_ + 1, index / columns_ * cell_height() + 1, cell_width_ - 2,
          cell_height() - 2};
}

}  // namespace orrery
