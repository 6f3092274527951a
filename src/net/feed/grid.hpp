#pragma once

#include <optional>
#include <unordered_map>

#include <glm/vec3.hpp>

#include "net/feed/index_set.hpp"

namespace orrery::protocol {

/// Finds the entities within one distance of a point. A move within a cell costs one write.
class Grid {
 public:
  explicit Grid(float distance) : distance_(distance), cells_a_unit_(1 / static_cast<double>(distance)) {}

  /// Before any index up to this is used.
  void make_room(std::size_t indices);
  void place(std::uint32_t index, const glm::vec3& at) {
    const Spot& spot = spots_[index];
    const std::uint64_t key = key_of(at);
    if (spot.cell && spot.key == key) [[likely]] {
      (*spot.cell)[spot.entry].at = at;
    } else {
      change_cell(index, at, key);
    }
  }
  void remove(std::uint32_t index);

  const IndexSet& placed() const { return placed_; }
  std::optional<glm::vec3> place_of(std::uint32_t index) const;
  void add_near(const glm::vec3& point, IndexSet& found) const;

 private:
  struct Entry {
    glm::vec3 at;
    std::uint32_t index;
  };
  using Cell = std::vector<Entry>;
  struct Spot {
    Cell* cell = nullptr;
    std::uint64_t key = 0;
    std::uint32_t entry = 0;
  };

  static constexpr unsigned axis_bits = 21;

  /// The outermost cells hold all that is further out, and what is not a number. A neighbour's key never
  /// wraps.
  std::uint64_t cell_along(float coordinate) const {
    constexpr double middle = 1U << (axis_bits - 1);
    const double cell = std::min(std::max(1.0, coordinate * cells_a_unit_ + middle), 2 * middle - 2);
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(cell));
  }
  std::uint64_t key_of(const glm::vec3& at) const {
    return (cell_along(at.x) << axis_bits | cell_along(at.y)) << axis_bits | cell_along(at.z);
  }
  void change_cell(std::uint32_t index, const glm::vec3& at, std::uint64_t key);

  float distance_;
  double cells_a_unit_;
  std::unordered_map<std::uint64_t, Cell> cells_;
  std::vector<Spot> spots_;
  IndexSet placed_;
};

}  // namespace orrery::protocol
