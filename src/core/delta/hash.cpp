#include "core/delta/hash.hpp"

#include <orrery/core/world_view.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "core/storage/cells.hpp"

namespace orrery::detail {
namespace {

template <class... Parts>
std::uint64_t combine(Parts... parts) {
  const std::uint64_t words[] = {static_cast<std::uint64_t>(parts)...};
  return hash_bytes(std::as_bytes(std::span{words}));
}

std::uint64_t hash_values(const Type& type, const void* values, std::size_t count) {
  if (type.unsaved) return 0;
  if (type.packed) return hash_bytes({static_cast<const std::byte*>(values), count * type.size});
  Bytes bytes;
  bytes.reserve(count * least_binary_size(type));
  ByteWriter out{bytes};
  write_values(out, type, values, count);
  return hash_bytes(bytes);
}

/// Where a live entity is follows from the tables, and is written with numbers local to the process.
std::uint64_t hash_free_ids(const Type&, const void* page, std::size_t count) {
  std::vector<std::uint32_t> words;
  const auto* locations = static_cast<const Location*>(page);
  for (std::uint32_t at = 0; at < count; ++at) {
    if (locations[at].archetype == 0)
      words.insert(words.end(), {at, locations[at].generation, locations[at].row});
  }
  return hash_bytes(std::as_bytes(std::span{words}));
}

template <class HashBlock>
std::uint64_t hash_table(const Table& table, std::uint64_t key, HashBlock hash_block) {
  std::uint64_t hash = combine(key, table.rows);
  for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
    for (std::uint32_t column = 0; column < table.width; ++column) {
      const std::byte* values = table.links(block)[column].get();
      std::atomic<std::uint64_t>& cached = header_of(values).hash;
      std::uint64_t part = cached.load(std::memory_order_relaxed);
      if (part == 0) {
        part = hash_block(column_type(table, column), values, rows_in_block(table, block));
        cached.store(part, std::memory_order_relaxed);
      }
      hash = combine(hash, part);
    }
  }
  return hash;
}

/// A sum, since a state keeps its tables in an order that is local to the process.
std::uint64_t hash_tables(const State& state) {
  std::uint64_t sum = 0;
  for (std::uint32_t id = 1; id < state.table_count; ++id) {
    const Table* table = state.table(id);
    if (rows_of(table) > 0) sum += hash_table(*table, table->archetype->key, hash_values);
  }
  return sum;
}

std::uint64_t hash_cell(const Cell& cell) {
  std::uint64_t hash = combine(cell.kind, hash_text(cell.system));
  if (cell.type) hash = combine(hash, hash_text(cell.type->name), cell.type->shape);
  if (cell.baseline) return combine(hash, hash_tables(*cell.baseline));
  if (!cell.values) return hash;
  const ValueList& list = cell.values->list;
  return combine(hash, list.size(), hash_values(*cell.type, list.at(0), list.size()));
}

}  // namespace

std::uint64_t hash_world(const State& state, std::uint64_t tick, std::uint64_t seed) {
  std::uint64_t hash = combine(WorldView::hash_version, tick, seed, state.first_free,
                               hash_table(state.index(), 0, hash_free_ids), hash_tables(state));
  for (const Cell& cell : cells_of(state)) hash = combine(hash, hash_cell(cell));
  return hash;
}

}  // namespace orrery::detail
