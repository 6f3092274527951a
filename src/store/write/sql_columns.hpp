#pragma once

#include <orrery/core/type.hpp>

#include "store/format/catalog.hpp"

namespace orrery::store {

/// A column, and the part of a component that fills it.
struct Leaf {
  SqlTable::Column column;
  const Type* type = nullptr;
  std::size_t offset = 0;
  const Field* field = nullptr;  ///< The component's own field that it lies in.
};

/// Records and vectors are spread over columns. The names differ from each other, `world` and `entity`.
std::vector<Leaf> leaves_of(const Type& component);
Datum datum_of(const Leaf& leaf, const void* component);

/// Both databases take a name in lower case with or without quotes, and Postgres cuts a long one.
std::string sql_name(std::string_view name);
/// Whatever is in the name stays a name.
std::string quoted_name(std::string_view name);

inline constexpr std::string_view unsigned_column = "NUMERIC(20)";

}  // namespace orrery::store
