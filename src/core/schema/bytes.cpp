#include <orrery/core/bytes.hpp>

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <orrery/core/error.hpp>

#include "core/schema/binary.hpp"

namespace orrery {

static_assert(std::endian::native == std::endian::little, "The binary form is the machine's byte order");

namespace {

[[noreturn]] void throw_cut_short() {
  throw Error{Code::bad_data, "the data ends too soon: it is cut or damaged"};
}

}  // namespace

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

ByteView ByteReader::raw(std::size_t size) {
  if (size > rest_.size()) throw_cut_short();
  const ByteView taken = rest_.first(size);
  rest_ = rest_.subspan(size);
  return taken;
}

std::uint64_t ByteReader::varint() {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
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
