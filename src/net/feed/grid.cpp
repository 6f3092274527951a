#include "net/feed/grid.hpp"

#include <immintrin.h>

#include <limits>
#include <utility>

namespace orrery::protocol {
namespace {

constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t neighbourhood = 27;
/// How many entities a sweep tests in the time that one takes by way of its cell.
constexpr std::size_t sweep_speed = 16;

}  // namespace

void Grid::make_room(std::size_t indices) {
  placed_.make_room(indices);
  const std::size_t room = placed_.words.size() * 64;
  for (std::vector<float>& axis : axes_) axis.resize(room, nowhere);
  keys_.resize(room);
  entries_.resize(room);
}

void Grid::change_cell(std::uint32_t index, std::uint64_t key) {
  leave_cell(index);
  std::vector<std::uint32_t>& cell = cells_[key];
  keys_[index] = key;
  entries_[index] = static_cast<std::uint32_t>(cell.size());
  cell.push_back(index);
  placed_.add(index);
  ++count_;
}

void Grid::leave_cell(std::uint32_t index) {
  if (keys_[index] == 0) return;
  const auto found = cells_.find(std::exchange(keys_[index], 0));
  std::vector<std::uint32_t>& cell = found->second;
  cell[entries_[index]] = cell.back();
  entries_[cell.back()] = entries_[index];
  cell.pop_back();
  if (cell.empty()) cells_.erase(found);
  placed_.remove(index);
  --count_;
}

void Grid::remove(std::uint32_t index) {
  leave_cell(index);
  axes_[0][index] = nowhere;
}

std::optional<glm::vec3> Grid::place_of(std::uint32_t index) const {
  if (keys_[index] == 0) return std::nullopt;
  return glm::vec3{axes_[0][index], axes_[1][index], axes_[2][index]};
}

void Grid::add_near(const glm::vec3& point, IndexSet& found) const {
  // Where the cells around a point hold much of the world, they save nothing.
  const std::size_t likely_near = count_ * neighbourhood / std::max(cells_.size(), neighbourhood);
  likely_near* sweep_speed >= keys_.size() ? sweep(point, found) : search_cells(point, found);
}

void Grid::search_cells(glm::vec3 point, IndexSet& found) const {
  constexpr std::array<std::uint64_t, 3> steps{~std::uint64_t{0}, 0, 1};
  const std::uint64_t middle = key_of(point);
  const float squared = distance_ * distance_;
  for (const std::uint64_t x : steps) {
    for (const std::uint64_t y : steps) {
      for (const std::uint64_t z : steps) {
        const auto cell = cells_.find(middle + (((x << axis_bits) + y) << axis_bits) + z);
        if (cell == cells_.end()) continue;
        for (const std::uint32_t index : cell->second) {
          const glm::vec3 way = glm::vec3{axes_[0][index], axes_[1][index], axes_[2][index]} - point;
          found.add(index, way.x * way.x + way.y * way.y + way.z * way.z <= squared);
        }
      }
    }
  }
}

void Grid::sweep(glm::vec3 point, IndexSet& found) const {
  const float* const xs = axes_[0].data();
  const float* const ys = axes_[1].data();
  const float* const zs = axes_[2].data();
  const __m256 squared = _mm256_set1_ps(distance_ * distance_);
  for (std::size_t word = 0; word < placed_.words.size(); ++word) {
    std::uint64_t near = 0;
    for (std::size_t bit = 0; bit < 64; bit += 8) {
      const __m256 x = _mm256_loadu_ps(xs + word * 64 + bit) - point.x;
      const __m256 y = _mm256_loadu_ps(ys + word * 64 + bit) - point.y;
      const __m256 z = _mm256_loadu_ps(zs + word * 64 + bit) - point.z;
      const int within = _mm256_movemask_ps(_mm256_cmp_ps(x * x + y * y + z * z, squared, _CMP_LE_OQ));
      near |= static_cast<std::uint64_t>(within) << bit;
    }
    found.words[word] |= near;
  }
}

}  // namespace orrery::protocol
