#include "net/feed/grid.hpp"

#include <immintrin.h>

#include <limits>
#include <utility>

namespace orrery::protocol {
namespace {

constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t lanes = 8;
constexpr std::size_t neighbourhood = 27;
/// How many entities a sweep tests in the time that one takes by way of its cell.
constexpr std::size_t sweep_speed = 16;

}  // namespace

void Grid::begin_round(std::size_t indices) {
  ++round_;
  changed_.make_room(indices);
  changed_.fill(false);
  placed_.make_room(indices);
  const std::size_t room = placed_.words.size() * 64;
  for (std::vector<float>& axis : axes_) axis.resize(room, nowhere);
  keys_.resize(room);
  entries_.resize(room);
}

void Grid::end_round() {
  std::size_t count = 0;
  for (const std::uint64_t word : changed_.words) count += static_cast<std::size_t>(std::popcount(word));
  has_few_changes_ = count * 3 < std::min(cost_of_cells(), keys_.size());
  if (!has_few_changes_) return;
  near_changes_.resize(count / 64 + 2);
  for (std::vector<float>& axis : changed_axes_) axis.assign((count + lanes - 1) / lanes * lanes, nowhere);
  std::size_t rank = 0;
  each_index(
      changed_.words.size(), [&](std::size_t at) { return changed_.words[at]; },
      [&](std::uint32_t index) {
        for (std::size_t axis = 0; axis < axes_.size(); ++axis)
          changed_axes_[axis][rank] = axes_[axis][index];
        ++rank;
      });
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
  changed_.add(index);
  axes_[0][index] = nowhere;
}

/// In entities swept.
std::size_t Grid::cost_of_cells() const {
  return count_ * neighbourhood / std::max(cells_.size(), neighbourhood) * sweep_speed;
}

void Grid::find(std::uint32_t centre, Nearby& nearby) {
  const glm::vec3 point{axes_[0][centre], axes_[1][centre], axes_[2][centre]};
  IndexSet& found = nearby.found;
  found.make_room(keys_.size());
  if (has_few_changes_ && nearby.round + 1 == round_ && !changed_.has(centre)) {
    sweep(changed_axes_, point, near_changes_.data());
    from_ranks(near_changes_.data(), changed_, found);
  } else if (cost_of_cells() >= keys_.size()) {
    sweep(axes_, point, found.words.data());
  } else {
    found.fill(false);
    search_cells(point, found);
  }
  nearby.round = round_;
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

void Grid::sweep(const Axes& axes, glm::vec3 point, std::uint64_t* near) const {
  const __m256 squared = _mm256_set1_ps(distance_ * distance_);
  const std::array along{axes[0].data(), axes[1].data(), axes[2].data()};
  auto* eights = reinterpret_cast<std::uint8_t*>(near);
#pragma GCC unroll 4
  for (std::size_t first = 0, end = axes[0].size(); first < end; first += lanes) {
    const __m256 x = _mm256_loadu_ps(along[0] + first) - point.x;
    const __m256 y = _mm256_loadu_ps(along[1] + first) - point.y;
    const __m256 z = _mm256_loadu_ps(along[2] + first) - point.z;
    *eights++ = static_cast<std::uint8_t>(
        _mm256_movemask_ps(_mm256_cmp_ps(x * x + y * y + z * z, squared, _CMP_LE_OQ)));
  }
}

}  // namespace orrery::protocol
