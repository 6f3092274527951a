#pragma once

/// What the two ends of an update agree on.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <orrery/core/value.hpp>

namespace orrery::protocol {

/// What a block of an update does to its rows.
enum class Change : std::uint8_t { remove, add, edit };
inline constexpr std::uint64_t change_kinds = 3;

/// Tags and unsaved components travel as their presence alone.
inline bool has_value(const Type& type) { return !type.is_tag() && !type.unsaved; }

/// A field's bit in an edit's mask. Fields past the 63rd share the last.
inline std::uint64_t field_bit(std::size_t field) {
  return std::uint64_t{1} << std::min<std::size_t>(field, 63);
}

/// Small steps in either direction become small numbers.
inline std::uint64_t step_between(std::uint32_t from, std::uint32_t to) {
  const std::uint32_t step = to - from;
  return step << 1U ^ (0U - (step >> 31U));
}

inline std::uint32_t take_step(std::uint32_t from, std::uint64_t step) {
  const auto bits = static_cast<std::uint32_t>(step);
  return from + (bits >> 1U ^ (0U - (bits & 1U)));
}

/// A view's hash is the sum of these over its rows, so it needs no order and follows each change.
class RowHasher {
 public:
  /// `entity`, and any reference in `value`, is the server's id.
  std::uint64_t operator()(Entity entity, std::size_t component, const Type& type, const void* value) {
    const std::uint64_t seed = entity.bits() + (component + 1) * 0x9e3779b97f4a7c15;
    if (!has_value(type)) return hash_bytes({}, seed);
    if (type.packed) return hash_bytes({static_cast<const std::byte*>(value), type.size}, seed);
    scratch_.clear();
    ByteWriter out{scratch_};
    write_value(out, type, value);
    return hash_bytes(scratch_, seed);
  }

 private:
  Bytes scratch_;
};

}  // namespace orrery::protocol
