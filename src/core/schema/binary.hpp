#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include <orrery/core/bytes.hpp>
#include <orrery/core/type.hpp>

namespace orrery {

/// XXH3, the same on every machine.
std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed = 0);
std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0);

/// Appends little-endian numbers, LEB128 counts and counted strings to a buffer.
class ByteWriter {
 public:
  explicit ByteWriter(Bytes& out) : out_(&out) {}

  void raw(const void* data, std::size_t size);
  void varint(std::uint64_t value);
  void text(std::string_view value);

  template <class T>
    requires std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>
  void fixed(T value) {
    raw(&value, sizeof value);
  }

 private:
  Bytes* out_;
};

/// Reads what a `ByteWriter` wrote. Reading past the end throws `Code::bad_data`.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  ByteView raw(std::size_t size) {
    if (size > rest_.size()) throw_cut_short();
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }
  std::uint64_t varint() {
    const auto first = fixed<std::uint8_t>();
    return first < 0x80 ? first : long_varint(first);
  }
  /// A varint that counts items of at least one byte each, so it cannot exceed what is left.
  std::size_t count();
  std::string_view text();
  std::size_t remaining() const { return rest_.size(); }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  T fixed() {
    T value;
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }

 private:
  [[noreturn]] static void throw_cut_short();
  std::uint64_t long_varint(std::uint8_t first);

  ByteView rest_;
};

/// As `to_bytes`.
void write_value(ByteWriter& out, const Type& type, const void* value);
/// Overwrites a live `value`. Throws `Code::bad_data`.
void read_value(ByteReader& in, const Type& type, void* value);

/// A type's description in binary, from which `read_type` declares one with the same name and shape.
void write_type(ByteWriter& out, const Type& type);
const Type& read_type(ByteReader& in);

}  // namespace orrery
