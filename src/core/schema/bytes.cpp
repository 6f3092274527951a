#include <orrery/core/bytes.hpp>

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <orrery/core/error.hpp>

#include "core/schema/binary.hpp"

namespace orrery {

static_assert(std::endian::native == std::endian::little, "The binary form is the machine's byte order");

std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_text(std::string_view text, std::uint64_t seed) {
  return hash_bytes(std::as_bytes(std::span{text}), seed);
}

void ByteWriter::raw(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(data);
  out_->insert(out_->end(), first, first + size);
}

void ByteWriter::varint(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out_->push_back(static_cast<std::byte>(value | 0x80));
  out_->push_back(static_cast<std::byte>(value));
}

void ByteWriter::text(std::string_view value) {
  varint(value.size());
  raw(value.data(), value.size());
}

void ByteReader::throw_cut_short() {
  throw Error{Code::bad_data, "the data ends too soon: it is cut or damaged"};
}

std::uint64_t ByteReader::long_varint(std::uint8_t first) {
  std::uint64_t value = first & 0x7FU;
  for (int shift = 7; shift < 64; shift += 7) {
    const auto byte = fixed<std::uint8_t>();
    if (shift == 63 && byte > 1) break;
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw Error{Code::bad_data, "the data holds a number of more than 64 bits: it is damaged"};
}

std::size_t ByteReader::count() {
  const std::uint64_t value = varint();
  if (value > rest_.size()) throw_cut_short();
  return value;
}

std::string_view ByteReader::text() {
  const ByteView bytes = raw(count());
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace orrery
