#pragma once

#include "physics/jolt.hpp"

#include <Jolt/Geometry/AABox.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace orrery::physics {

/// Boxes with small numbers, in a complete binary tree. A change refits one path, and the tree is built anew
/// once changes have loosened it.
class BoxTree {
 public:
  static constexpr float missed = std::numeric_limits<float>::infinity();

  /// Adds or moves. A box that is not valid removes.
  void set(std::uint32_t item, const JPH::AABox& box);
  /// Must come between changes and searches.
  void tidy();

  /// Calls `visit(item)` for each box whose `distance(box)` is not `missed`, nor above `limit`, which `visit`
  /// may lower. Nearer ones tend to come first. No box may be nearer than one that holds it.
  template <class Distance, class Visit>
  void search(Distance distance, const float& limit, Visit visit) const {
    const auto measure = [&](std::size_t node) {
      return nodes_[node].IsValid() ? distance(nodes_[node]) : missed;
    };
    const auto descend = [&](const auto& self, std::size_t node, float away) -> void {
      if (away == missed || away > limit) return;
      if (node >= leaves()) return visit(items_[node - leaves()]);
      const float children[2] = {measure(2 * node), measure(2 * node + 1)};
      const std::size_t nearer = children[1] < children[0] ? 1 : 0;
      self(self, 2 * node + nearer, children[nearer]);
      self(self, 2 * node + 1 - nearer, children[1 - nearer]);
    };
    if (!nodes_.empty()) descend(descend, 1, measure(1));
  }

 private:
  static constexpr std::uint32_t no_leaf = std::numeric_limits<std::uint32_t>::max();

  struct Item {
    JPH::AABox box;
    std::uint32_t leaf = no_leaf;
  };

  std::size_t leaves() const { return nodes_.size() / 2; }
  /// Orders items so that those under each node of a tree with this many leaves are close together.
  void cluster(std::span<std::uint32_t> items, std::size_t width) const;
  void refit(std::size_t node);

  std::vector<Item> by_item_;
  std::vector<std::uint32_t> items_;  ///< By leaf. Newcomers are appended.
  std::vector<JPH::AABox> nodes_;     ///< The root is 1, and the children of n are 2n and 2n + 1.
  std::size_t wear_ = 0;              ///< In moves.
  bool stale_ = false;
};

}  // namespace orrery::physics
