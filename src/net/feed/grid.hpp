#pragma once

#include <array>
#include <unordered_map>

#include <glm/vec3.hpp>

#include "net/feed/index_set.hpp"

namespace orrery::protocol {

/// What was near one entity when a grid was last asked.
struct Nearby {
  IndexSet found;
  std::uint64_t round = 0;
};

/// Finds the entities within one distance of a point. A move within a cell touches no cell.
class Grid {
 public:
  explicit Grid(float distance) : distance_(distance), cells_a_unit_(1 / static_cast<double>(distance)) {}

  /// Changes come in rounds, which are between these two. Each index in one is below `indices`.
  void begin_round(std::size_t indices);
  void end_round();
  void place(std::uint32_t index, const glm::vec3& at) {
    changed_.add(index);
    axes_[0][index] = at.x;
    axes_[1][index] = at.y;
    axes_[2][index] = at.z;
    if (const std::uint64_t key = key_of(at); keys_[index] != key) [[unlikely]] {
      change_cell(index, key);
    }
  }
  void remove(std::uint32_t index);

  const IndexSet& placed() const { return placed_; }
  /// Around an index that is placed. Where that has not moved since the round before, it looks only at what
  /// has changed.
  void find(std::uint32_t centre, Nearby& nearby);

 private:
  using Axes = std::array<std::vector<float>, 3>;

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
  std::size_t cost_of_cells() const;
  void search_cells(glm::vec3 point, IndexSet& found) const;
  /// Writes a bit for each place. Their number is a multiple of 8.
  void sweep(const Axes& axes, glm::vec3 point, std::uint64_t* near) const;

  float distance_;
  double cells_a_unit_;
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> cells_;
  std::size_t count_ = 0;

  // By index
  Axes axes_;  ///< x is NaN where nothing is placed.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> entries_;  ///< In the cell.
  IndexSet placed_;
  IndexSet changed_;

  std::uint64_t round_ = 1;
  Axes changed_axes_;  ///< The places of `changed_`, in order. Only while they are few.
  std::vector<std::uint64_t> near_changes_;
  bool has_few_changes_ = false;
};

}  // namespace orrery::protocol
