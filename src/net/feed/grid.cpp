#include "net/feed/grid.hpp"

#include <array>

namespace orrery::protocol {

void Grid::make_room(std::size_t indices) {
  spots_.resize(std::max(spots_.size(), indices));
  placed_.make_room(indices);
}

void Grid::change_cell(std::uint32_t index, const glm::vec3& at, std::uint64_t key) {
  remove(index);
  Cell& cell = cells_[key];
  spots_[index] = {&cell, key, static_cast<std::uint32_t>(cell.size())};
  cell.push_back({at, index});
  placed_.add(index);
}

void Grid::remove(std::uint32_t index) {
  const Spot spot = spots_[index];
  if (!spot.cell) return;
  Cell& cell = *spot.cell;
  cell[spot.entry] = cell.back();
  spots_[cell.back().index].entry = spot.entry;
  cell.pop_back();
  if (cell.empty()) cells_.erase(spot.key);
  spots_[index] = {};
  placed_.remove(index);
}

std::optional<glm::vec3> Grid::place_of(std::uint32_t index) const {
  const Spot& spot = spots_[index];
  return spot.cell ? std::optional{(*spot.cell)[spot.entry].at} : std::nullopt;
}

void Grid::add_near(const glm::vec3& point, IndexSet& found) const {
  constexpr std::array<std::uint64_t, 3> steps{~std::uint64_t{0}, 0, 1};
  const std::uint64_t middle = key_of(point);
  const glm::vec3 from = point;
  const float squared = distance_ * distance_;
  for (const std::uint64_t x : steps) {
    for (const std::uint64_t y : steps) {
      for (const std::uint64_t z : steps) {
        const auto cell = cells_.find(middle + (((x << axis_bits) + y) << axis_bits) + z);
        if (cell == cells_.end()) continue;
        for (const Entry& entry : cell->second) {
          const glm::vec3 way = entry.at - from;
          found.add(entry.index, way.x * way.x + way.y * way.y + way.z * way.z <= squared);
        }
      }
    }
  }
}

}  // namespace orrery::protocol
