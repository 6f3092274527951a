#pragma once

#include <array>
#include <atomic>
#include <map>
#include <vector>

#include <orrery/core/detail/binding.hpp>

#include "core/storage/state.hpp"

namespace orrery::detail {

/// An archetype that a plan selects.
struct Match {
  std::atomic<const Match*> following{nullptr};
  const Archetype* archetype = nullptr;
  std::uint32_t table = 0;
  std::array<std::int16_t, max_parameters> columns{};  ///< For each of the plan's accesses.

  const Match* next() const { return following.load(std::memory_order_acquire); }
};

/// A query, resolved for one game. Its matches are a list in the order of their keys, which any thread may
/// walk while the registry adds to it.
struct Plan {
  struct Access {
    const Type* type;
    std::uint32_t size;
    std::uint8_t slot;
    bool writes;
  };

  /// The terms hold the game's own types. Those that select no rows are ignored.
  explicit Plan(const Terms& terms);
  const Match* first() const { return head.load(std::memory_order_acquire); }
  void consider(const Archetype& archetype);

  std::atomic<const Match*> head{nullptr};
  std::vector<Access> accesses;
  bool writes = false;
  std::vector<const Type*> required;
  std::vector<const Type*> excluded;
  std::multimap<std::uint64_t, Match> matches;  ///< By key.
};

constexpr bool selects_rows(Use use) { return use <= Use::without; }

/// A match's table, made the state's own if the plan writes. Null if it has no rows.
inline Table* table_for(const Plan& plan, const Match& match, State& state) {
  const Table* table = state.table(match.table);
  if (rows_of(table) == 0) return nullptr;
  return plan.writes ? &writable_table(state, match.table) : const_cast<Table*>(table);
}

/// Points a batch at `count` rows that lie in one block.
inline void bind_rows(const Plan& plan, const Match& match, Table& table, std::uint32_t first,
                      std::uint32_t count, Batch& batch) {
  const std::uint32_t block = first >> block_shift;
  const std::int16_t* column = match.columns.data();
  for (const Plan::Access& access : plan.accesses) {
    std::byte* values = nullptr;
    if (*column >= 0) [[likely]] {
      values = access.writes ? writable_block(table, *column, block) : table.links(block)[*column].get();
      values += std::size_t{first & row_mask} * access.size;
    } else if (*column == tag_column) {
      values = tag_storage();
    }
    batch.slots[access.slot] = values;
    ++column;
  }
  batch.entities = table.at<Entity>(0, first);
  batch.size = count;
}

std::size_t count_rows(const Plan& plan, const State& state);

}  // namespace orrery::detail
