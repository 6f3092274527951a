#include "core/storage/archetype.hpp"

#include <algorithm>
#include <limits>

#include <orrery/core/reflect.hpp>

#include "core/schema/binary.hpp"

namespace orrery::detail {

Archetype::Archetype(std::uint32_t archetype_id, const Type& first, std::vector<const Type*> components)
    : id(archetype_id), key(0), columns{{&first, first.size, true}}, types(std::move(components)) {
  for (const Type* type : types) {
    const std::uint64_t parts[] = {key, hash_text(type->name), type->shape};
    key = hash_bytes(std::as_bytes(std::span{parts}));
    if (column_of.size() <= type->id) column_of.resize(type->id + 1, no_column);
    column_of[type->id] = type->is_tag() ? tag_column : static_cast<std::int16_t>(columns.size());
    if (!type->is_tag()) columns.push_back({type, type->size, type->trivial});
    trivial &= type->trivial;
  }
}

Edge::Edge(const Archetype& from, const Archetype& target, const Type& type)
    : to(&target),
      from_columns(from.columns.data()),
      tag_place(tag_storage()),
      from_width(static_cast<std::uint32_t>(from.columns.size())),
      from_id(from.id),
      to_id(target.id),
      column(std::numeric_limits<std::uint32_t>::max()),
      size(type.size),
      adds_column(target.columns.size() > from.columns.size()),
      is_plain(from.trivial &&
               std::ranges::max(from.columns, {}, &Column::size).size <= largest_plain_value) {
  if (!type.is_tag()) column = static_cast<std::uint32_t>((adds_column ? target : from).column(type));
}

const Archetype& index_archetype() {
  static const auto* const archetype = new Archetype{0, type_of<Location>(), {}};
  return *archetype;
}

std::byte* tag_storage() {
  alignas(64) static std::byte storage[block_rows * 64];
  return storage;
}

}  // namespace orrery::detail
