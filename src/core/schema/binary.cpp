/// The binary form of values.

#include <algorithm>

#include <orrery/core/error.hpp>
#include <orrery/core/value.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"

namespace orrery {

using namespace detail;

namespace {

std::size_t least_value_size(const Type& type) {
  if (type.packed) return type.size;
  if (type.unsaved) return 0;
  if (type.kind == Kind::text || is_sequence(type.kind)) return 1;
  if (is_fixed_array(type.kind)) return type.length * least_binary_size(*type.element);
  std::size_t size = 0;
  for (const Field& field : type.fields) size += least_value_size(*field.type);
  return size;
}

bool any_bytes_are_valid(const Type& type) { return type.packed && !type.has_bools; }

[[noreturn]] void throw_damaged(const Type& type) {
  throw Error{Code::bad_data, "the data holds an impossible " + type.name + ": it is cut or damaged"};
}

}  // namespace

std::size_t detail::least_binary_size(const Type& type) {
  return std::max<std::size_t>(least_value_size(type), 1);
}

void detail::write_values(ByteWriter& out, const Type& type, const void* values, std::size_t count) {
  if (type.packed) return out.raw(values, count * type.size);
  const bool empty = least_value_size(type) == 0;
  for (std::size_t at = 0; at < count; ++at) {
    empty ? out.varint(0) : write_value(out, type, offset_by(values, at * type.size));
  }
}

void detail::read_values(ByteReader& in, const Type& type, void* values, std::size_t count) {
  if (any_bytes_are_valid(type)) return copy_values(type, values, in.raw(count * type.size).data(), count);
  const auto is_zero = [](std::byte byte) { return byte == std::byte{}; };
  if (least_value_size(type) == 0 && !std::ranges::all_of(in.raw(count), is_zero)) throw_damaged(type);
  for (std::size_t at = 0; at < count; ++at) read_value(in, type, offset_by(values, at * type.size));
}

void write_value(ByteWriter& out, const Type& type, const void* value) {
  if (type.packed) return out.raw(value, type.size);
  if (type.unsaved) return;
  if (type.kind == Kind::text) return out.text(*static_cast<const std::string*>(value));
  if (type.element) {
    const Elements elements{type, value};
    if (is_sequence(type.kind)) out.varint(elements.size);
    write_values(out, elements.type, elements.data, elements.size);
  }
  for (const Field& field : type.fields) write_value(out, *field.type, offset_by(value, field.offset));
}

void read_value(ByteReader& in, const Type& type, void* value) {
  if (any_bytes_are_valid(type)) return read_values(in, type, value, 1);
  if (type.unsaved) {
    Value fresh{type};
    destroy_values(type, value);
    move_value(type, value, fresh.data());
  } else if (type.kind == Kind::boolean) {
    const auto byte = in.fixed<std::uint8_t>();
    if (byte > 1) throw_damaged(type);
    *static_cast<bool*>(value) = byte != 0;
  } else if (type.kind == Kind::text) {
    *static_cast<std::string*>(value) = in.text();
  } else if (type.kind == Kind::enumeration) {
    read_value(in, *type.element, value);
  } else if (type.element) {
    if (is_sequence(type.kind)) {
      const std::size_t size = in.count();
      if (size > in.remaining() / least_binary_size(*type.element)) throw_damaged(type);
      if (size > 1 && type.kind == Kind::optional) throw_damaged(type);
      type.sequence.resize(type, value, size);
    }
    const Elements elements{type, value};
    read_values(in, elements.type, elements.data, elements.size);
  } else {
    for (const Field& field : type.fields) read_value(in, *field.type, offset_by(value, field.offset));
  }
}

Bytes to_bytes(const Type& type, const void* value) {
  Bytes bytes;
  ByteWriter out{bytes};
  write_value(out, type, value);
  return bytes;
}

void from_bytes(ByteView bytes, const Type& type, void* value) {
  ByteReader in{bytes};
  read_value(in, type, value);
  if (in.remaining() > 0) throw Error{Code::bad_data, "there are more bytes than a " + type.name + " has"};
}

}  // namespace orrery
