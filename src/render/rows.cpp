#include "rows.hpp"

#include <algorithm>
#include <utility>

namespace orrery::render {
namespace {

constexpr std::size_t never_compacted = 64;

std::uint32_t pop(std::vector<std::uint32_t>& numbers) {
  const std::uint32_t last = numbers.back();
  numbers.pop_back();
  return last;
}

}  // namespace

std::uint32_t Rows::add(Entity entity) {
  if (!free_rows_.empty()) {
    rows_[free_rows_.back()].entity = entity;
    return pop(free_rows_);
  }
  const auto row = static_cast<std::uint32_t>(rows_.size());
  rows_.push_back({entity, free_slots_.empty() ? row : pop(free_slots_)});
  return row;
}

void Rows::remove(std::uint32_t row) {
  set_look(row, no_look, false);
  rows_[row].entity = {};
  free_rows_.push_back(row);
}

void Rows::set_look(std::uint32_t row, std::uint32_t look, bool is_faded) {
  Row& own = rows_[row];
  if (own.look != no_look) {
    const auto old = uses_.find(own.look);
    old->second.faded -= own.is_faded ? 1 : 0;
    if (--old->second.count == 0) uses_.erase(old);
  }
  own.look = look;
  own.is_faded = is_faded;
  if (look == no_look) return;
  Uses& uses = uses_[look];
  ++uses.count;
  uses.faded += is_faded ? 1 : 0;
}

void Rows::compact(FunctionRef<void(std::uint32_t, std::uint32_t)> moved) {
  const std::size_t kept = taken();
  if (rows_.size() <= never_compacted || 4 * kept >= rows_.size()) return;
  auto from = static_cast<std::uint32_t>(kept);
  for (std::uint32_t to = 0; to < kept; ++to) {
    if (rows_[to].entity) continue;
    while (!rows_[from].entity) ++from;
    std::swap(rows_[from], rows_[to]);
    moved(from, to);
  }

  for (std::size_t row = kept; row < rows_.size(); ++row) free_slots_.push_back(rows_[row].slot);
  rows_.resize(kept);
  rows_.shrink_to_fit();
  free_rows_ = std::vector<std::uint32_t>{};
  // Slots above all that are taken need no list. The lowest of the others goes first.
  std::uint32_t end = 0;
  for (const Row& row : rows_) end = std::max(end, row.slot + 1);
  std::erase_if(free_slots_, [end](std::uint32_t slot) { return slot >= end; });
  std::ranges::sort(free_slots_, std::greater{});
  free_slots_.shrink_to_fit();
}

}  // namespace orrery::render
