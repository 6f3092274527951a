#pragma once

#include <vector>

#include <orrery/core/detail/storage.hpp>
#include <orrery/core/type.hpp>

#include "core/storage/id_map.hpp"

namespace orrery::detail {

struct Column {
  const Type* type;
  std::uint32_t size;
  bool trivial;
};

inline constexpr std::uint32_t largest_plain_value = 64;

/// The way to the archetype with one component more or fewer. It repeats what a move needs of both ends.
struct Edge {
  Edge(const Archetype& from, const Archetype& target, const Type& type);

  const Archetype* to;
  const Column* from_columns;
  std::byte* tag_place;
  std::uint32_t from_width;
  std::uint32_t from_id;
  std::uint32_t to_id;
  std::uint32_t column;  ///< That component's, in the archetype that has it. For a tag, past the last.
  std::uint32_t size;    ///< That component's.
  bool adds_column;
  bool is_plain;  ///< Each of `from_columns` is trivial, and no larger than `largest_plain_value`.
};

/// A set of components. Its game holds it, and each world may have one table for it.
struct Archetype {
  /// `first` is the type of column 0, and `components` are in the order of their names.
  Archetype(std::uint32_t archetype_id, const Type& first, std::vector<const Type*> components);
  std::int16_t column(const Type& type) const {
    return type.id < column_of.size() ? column_of[type.id] : no_column;
  }

  std::uint32_t id;   ///< Its place in a `State`. It depends on the process's history, so nothing else may.
  std::uint64_t key;  ///< From the names and shapes alone. Tables are visited in this order.
  const Archetype* whole = this;  ///< Of a projection, which has its id and key but only one component.
  bool trivial = true;
  std::vector<Column> columns;
  std::vector<const Type*> types;
  std::vector<std::int16_t> column_of;  ///< By type id.
  mutable IdMap<Edge> edges;            ///< By type id, as are the next.
  mutable IdMap<Archetype> projections;
};

/// The archetype of the entity index.
const Archetype& index_archetype();

/// The components of a spawn, in the caller's order.
struct Bundle {
  struct Part {
    const Type* type;
    std::int16_t column;
  };
  const Archetype* archetype;
  std::vector<Part> parts;
};

/// Stands in for the column of any tag. Nothing reads or writes it.
std::byte* tag_storage();

}  // namespace orrery::detail
