#include "store/write/sql_columns.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <set>

#include <orrery/core/value.hpp>

#include "core/schema/kinds.hpp"

namespace orrery::store {
namespace {

using namespace detail;

constexpr std::size_t longest_name = 63;
/// A row of this many long texts still fits in one of Postgres's pages.
constexpr std::size_t max_columns = 250;

std::string_view column_type_of(const Type& type) {
  if (type.kind == Kind::optional) return column_type_of(*type.element);
  if (type.kind == Kind::boolean) return "BOOLEAN";
  if (type.kind == Kind::u64) return unsigned_column;
  if (is_integer(type.kind)) return "BIGINT";
  return type.kind == Kind::f32 || type.kind == Kind::f64 ? "DOUBLE PRECISION" : "TEXT";
}

void spread(const std::string& name, const Type& type, std::size_t offset, const Field& own,
            std::vector<Leaf>& leaves) {
  if (type.kind == Kind::record) {
    for (const Field& field : type.fields)
      spread(name + "_" + field.name, *field.type, offset + field.offset, own, leaves);
  } else if (type.kind == Kind::vector || type.kind == Kind::quaternion) {
    for (std::size_t axis = 0; axis < type.length; ++axis)
      spread(name + "_" + "xyzw"[axis], *type.element, offset + axis * type.element->size, own, leaves);
  } else {
    leaves.push_back({{sql_name(name), std::string{column_type_of(type)}}, &type, offset, &own});
  }
}

/// So that 0.1f shows as 0.1.
double widened(float number) {
  const std::string digits = std::format("{}", number);
  double wide = number;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return wide;
}

Datum datum_of(const Type& type, const void* value) {
  if (type.kind == Kind::boolean) return std::int64_t{*static_cast<const bool*>(value)};
  if (type.kind == Kind::u64) return std::to_string(*static_cast<const std::uint64_t*>(value));
  if (type.kind == Kind::f32) return widened(*static_cast<const float*>(value));
  if (type.kind == Kind::f64) return *static_cast<const double*>(value);
  if (is_integer(type.kind))
    return with_number(type.kind,
                       [&]<class N>(N) { return static_cast<std::int64_t>(*static_cast<const N*>(value)); });
  if (type.kind == Kind::text) return as_sql_text(*static_cast<const std::string*>(value));
  if (type.kind == Kind::entity) {
    const Entity entity = *static_cast<const Entity*>(value);
    return entity ? Datum{to_string(entity)} : Datum{};
  }
  if (type.kind == Kind::optional)
    return type.sequence.size(value) == 0 ? Datum{} : datum_of(*type.element, type.sequence.data(value));
  try {
    const std::string json = to_json(type, value);
    return type.kind == Kind::enumeration && json.starts_with('"') ? from_json<std::string>(json) : json;
  } catch (const Error&) {
    return {};  // It holds text that is not UTF-8, which JSON cannot.
  }
}

}  // namespace

std::vector<Leaf> leaves_of(const Type& component) {
  std::vector<Leaf> leaves;
  for (const Field& field : component.fields) spread(field.name, *field.type, field.offset, field, leaves);
  if (leaves.size() > max_columns) {
    throw Error{
        Code::limit,
        std::format("the sql_table of {} would have {} columns, and the limit is {}. Split the component",
                    component.name, leaves.size(), max_columns)};
  }
  // The last six are Postgres's own.
  std::set<std::string> taken{"world", "entity", "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"};
  for (Leaf& leaf : leaves) {
    const std::string stem = sql_name(leaf.column.name.substr(0, longest_name - 8));
    for (int number = 2; !taken.insert(leaf.column.name).second; ++number)
      leaf.column.name = std::format("{}_{}", stem, number);
  }
  return leaves;
}

Datum datum_of(const Leaf& leaf, const void* component) {
  return datum_of(*leaf.type, offset_by(component, leaf.offset));
}

std::string sql_name(std::string_view name) {
  // A letter that is cut in two takes three bytes once it is mended.
  std::string plain = as_sql_text(std::string{name});
  if (plain.size() > longest_name) plain = as_sql_text(plain.substr(0, longest_name - 3));
  for (char& letter : plain)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return plain;
}

std::string quoted_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace orrery::store
