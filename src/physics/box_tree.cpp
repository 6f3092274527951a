#include "physics/box_tree.hpp"

#include <algorithm>
#include <bit>

namespace orrery::physics {
namespace {

/// The tree is rebuilt after this many moves a box. A newcomer is in no cluster, and counts for many moves.
constexpr std::size_t moves_a_build = 16;
constexpr std::size_t wear_a_newcomer = 512;

}  // namespace

void BoxTree::set(std::uint32_t item, const JPH::AABox& box) {
  if (item >= by_item_.size()) by_item_.resize(item + 1);
  Item& known = by_item_[item];
  known.box = box;
  const bool is_new = known.leaf == no_leaf;
  wear_ += is_new ? wear_a_newcomer : 1;
  stale_ |= wear_ > moves_a_build * (items_.size() + 256) || (is_new && items_.size() == leaves());
  if (stale_) return;
  if (is_new) {
    known.leaf = static_cast<std::uint32_t>(items_.size());
    items_.push_back(item);
  }
  std::size_t node = leaves() + known.leaf;
  nodes_[node] = box;
  for (node /= 2; node > 0; node /= 2) refit(node);
}

void BoxTree::tidy() {
  if (!stale_) return;
  items_.clear();
  for (std::uint32_t item = 0; item < by_item_.size(); ++item) {
    by_item_[item].leaf = no_leaf;
    if (by_item_[item].box.IsValid()) items_.push_back(item);
  }
  nodes_.assign(2 * std::bit_ceil(items_.size() + items_.size() / 32 + 8), JPH::AABox{});
  cluster(items_, leaves());
  for (std::uint32_t leaf = 0; leaf < items_.size(); ++leaf) {
    by_item_[items_[leaf]].leaf = leaf;
    nodes_[leaves() + leaf] = by_item_[items_[leaf]].box;
  }
  for (std::size_t node = leaves() - 1; node > 0; --node) refit(node);
  wear_ = 0;
  stale_ = false;
}

void BoxTree::cluster(std::span<std::uint32_t> items, std::size_t width) const {
  if (items.size() <= 2) return;
  const std::size_t half = width / 2;
  if (items.size() <= half) return cluster(items, half);
  const auto centre = [&](std::uint32_t item) { return by_item_[item].box.GetCenter(); };
  JPH::AABox centres;
  for (const std::uint32_t item : items) centres.Encapsulate(centre(item));
  const auto axis = static_cast<JPH::uint>(centres.GetSize().GetHighestComponentIndex());
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](std::uint32_t item) { return centre(item)[axis]; });
  cluster(items.first(half), half);
  cluster(items.subspan(half), half);
}

void BoxTree::refit(std::size_t node) {
  nodes_[node] = nodes_[2 * node];
  nodes_[node].Encapsulate(nodes_[2 * node + 1]);
}

}  // namespace orrery::physics
