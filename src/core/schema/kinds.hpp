#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "core/schema/binary.hpp"
#include "core/schema/lifecycle.hpp"

namespace orrery::detail {

constexpr bool is_leaf(Kind kind) { return kind <= Kind::entity; }
constexpr bool is_integer(Kind kind) { return kind >= Kind::i8 && kind <= Kind::u64; }
constexpr bool is_fixed_array(Kind kind) { return kind >= Kind::vector && kind <= Kind::array; }
constexpr bool is_sequence(Kind kind) { return kind == Kind::list || kind == Kind::optional; }

/// Calls `visit` with a zero of the C++ type of a number's kind.
template <class Visit>
decltype(auto) with_number(Kind kind, Visit&& visit) {
  switch (kind) {
    case Kind::i8:
      return visit(std::int8_t{});
    case Kind::i16:
      return visit(std::int16_t{});
    case Kind::i32:
      return visit(std::int32_t{});
    case Kind::i64:
      return visit(std::int64_t{});
    case Kind::u8:
      return visit(std::uint8_t{});
    case Kind::u16:
      return visit(std::uint16_t{});
    case Kind::u32:
      return visit(std::uint32_t{});
    case Kind::u64:
      return visit(std::uint64_t{});
    case Kind::f32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

/// The elements of an array, vector, quaternion, list or optional.
struct Elements {
  Elements(const Type& container, const void* value)
      : type(*container.element),
        data(is_sequence(container.kind) ? container.sequence.data(value) : const_cast<void*>(value)),
        size(is_sequence(container.kind) ? container.sequence.size(value) : container.length) {}
  void* at(std::size_t index) const { return offset_by(data, index * type.size); }

  const Type& type;
  void* data;
  std::size_t size;
};

/// A GLM vector or quaternion of numbers.
const Type& vector_type(Kind kind, const Type& element, std::uint32_t length);
/// Stands in for an unsaved type of which only the name is known.
const Type& unsaved_placeholder(const std::string& name);

/// The C++ component of this program with that name and shape, if there is exactly one.
const Type* find_in_catalog(const Type& described);

/// An array of values in binary, with no count before it.
void write_values(ByteWriter& out, const Type& type, const void* values, std::size_t count);
void read_values(ByteReader& in, const Type& type, void* values, std::size_t count);
/// The fewest bytes that `write_values` takes for one value. It is never 0, so a count can be checked.
std::size_t least_binary_size(const Type& type);

}  // namespace orrery::detail
