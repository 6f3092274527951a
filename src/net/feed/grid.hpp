#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include <glm/vec3.hpp>

#include "net/feed/index_set.hpp"

namespace orrery::protocol {

/// Finds the entities within one distance of a point. A move within a cell touches no cell.
class Grid {
 public:
  explicit Grid(float distance) : distance_(distance), cells_a_unit_(1 / static_cast<double>(distance)) {}

  /// Before any index below this is used.
  void make_room(std::size_t indices);
  void place(std::uint32_t index, const glm::vec3& at) {
    axes_[0][index] = at.x;
    axes_[1][index] = at.y;
    axes_[2][index] = at.z;
    if (const std::uint64_t key = key_of(at); keys_[index] != key) [[unlikely]] {
      change_cell(index, key);
    }
  }
  void remove(std::uint32_t index);

  const IndexSet& placed() const { return placed_; }
  std::optional<glm::vec3> place_of(std::uint32_t index) const;
  void add_near(const glm::vec3& point, IndexSet& found) const;

 private:
  static constexpr unsigned axis_bits = 21;

  /// The outermost cells hold all that is further out, and what is not a number. A neighbour's key never
  /// wraps, and no key is 0.
  std::uint64_t cell_along(float coordinate) const {
    constexpr double middle = 1U << (axis_bits - 1);
    const double cell = std::min(std::max(1.0, coordinate * cells_a_unit_ + middle), 2 * middle - 2);
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(cell));
  }
  std::uint64_t key_of(const glm::vec3& at) const {
    return (cell_along(at.x) << axis_bits | cell_along(at.y)) << axis_bits | cell_along(at.z);
  }
  void change_cell(std::uint32_t index, std::uint64_t key);
  void leave_cell(std::uint32_t index);
  void search_cells(glm::vec3 point, IndexSet& found) const;
  void sweep(glm::vec3 point, IndexSet& found) const;

  float distance_;
  double cells_a_unit_;
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> cells_;
  std::size_t count_ = 0;

  // By index
  std::array<std::vector<float>, 3> axes_;  ///< x is NaN where nothing is placed.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> entries_;  ///< In the cell.
  IndexSet placed_;
};

}  // namespace orrery::protocol
