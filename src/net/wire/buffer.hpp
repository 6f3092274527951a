#pragma once

#include <bit>
#include <cstring>

#include <orrery/core/bytes.hpp>

namespace orrery::protocol {

/// The most that `put_varint` writes, some of it past the number's end.
inline constexpr std::size_t varint_room = 8;

/// For a number below 2^35. It has no branch, since the lengths of neighbours follow no pattern.
inline std::byte* put_varint(std::byte* out, std::uint64_t number) {
  const unsigned last = static_cast<unsigned>(std::bit_width(number | 1U) - 1) * 37U >> 8U;  // Over 7.
  const std::uint64_t spread = (number & 0x7fU) | (number << 1U & 0x7f00U) | (number << 2U & 0x7f0000U) |
                               (number << 3U & 0x7f000000U) | (number << 4U & 0x7f00000000U);
  const std::uint64_t bytes = spread | std::uint64_t{0x80808080} >> (32U - 8U * last);
  std::memcpy(out, &bytes, sizeof bytes);
  return out + last + 1;
}

/// The same, and quicker where most numbers are below 2^14.
inline std::byte* put_small_varint(std::byte* out, std::uint64_t number) {
  if (number >= 0x4000) return put_varint(out, number);
  const std::uint64_t more = (number + 0x3f80) >> 14U;
  const auto bytes = static_cast<std::uint16_t>(number + (number & 0x3f80U) + (more << 7U));
  std::memcpy(out, &bytes, sizeof bytes);
  return out + 1 + more;
}

/// Bytes that are written through a pointer. It keeps its memory.
class Buffer {
 public:
  /// The end, with at least this much after it. `end_at` says how far the caller came.
  std::byte* room(std::size_t bytes) {
    if (bytes_.size() < size_ + bytes) [[unlikely]] {
      bytes_.resize(2 * size_ + bytes);
    }
    return bytes_.data() + size_;
  }
  void end_at(const std::byte* end) { size_ = static_cast<std::size_t>(end - bytes_.data()); }

  void append(ByteView bytes) {
    if (bytes.empty()) return;
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }
  void varint(std::uint64_t number) {
    std::byte* out = room(10);
    for (; number >= 0x80; number >>= 7U) *out++ = static_cast<std::byte>(number | 0x80U);
    *out = static_cast<std::byte>(number);
    end_at(out + 1);
  }

  void clear() { size_ = 0; }
  std::size_t size() const { return size_; }
  std::byte* data() { return bytes_.data(); }
  ByteView view() const { return {bytes_.data(), size_}; }

 private:
  Bytes bytes_;
  std::size_t size_ = 0;
};

}  // namespace orrery::protocol
