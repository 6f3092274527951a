#pragma once

#include <emmintrin.h>

#include <cstring>
#include <vector>

#include <orrery/net/protocol.hpp>

#include "net/wire/numbers.hpp"

namespace orrery::protocol {

/// A part of a value that changes, and travels, on its own.
struct Slot {
  /// All but the last have a word.
  enum class Form : std::uint8_t { four_bytes, two_bytes, one_byte, rounded_f32, rounded_f64, whole };

  bool is_rounded() const { return form == Form::rounded_f32 || form == Form::rounded_f64; }

  /// Of a value as a world holds it.
  std::uint32_t word(const std::byte* value) const {
    if (form == Form::four_bytes) return load<std::uint32_t>(value);
    if (form == Form::rounded_f32) return round(load<float>(value));
    if (form == Form::two_bytes) return load<std::uint16_t>(value);
    return form == Form::one_byte ? load<std::uint8_t>(value) : round(load<double>(value));
  }

  template <class T>
  T load(const std::byte* value) const {
    T part;
    std::memcpy(&part, value + offset, sizeof part);
    return part;
  }

  Form form = Form::whole;
  std::uint32_t offset = 0;
  const Type* type = nullptr;
  double precision = 0;
  double per_unit = 0;  ///< 1 over the precision.

 private:
  std::uint32_t round(double number) const {
    const double multiple = number * per_unit;
    const double held = multiple == multiple ? std::clamp(multiple, -2147483648.0, 2147483647.0) : 0;
    // `std::lrint` would be a call.
    return static_cast<std::uint32_t>(_mm_cvtsd_si32(_mm_set_sd(held)));
  }
};

/// How a component or a resource travels.
struct Layout {
  /// Throws `Code::bad_data` unless there is a precision for each float, of 0 or more.
  Layout(const SentType& sent, std::size_t place_in_list);

  const Type* type;
  std::size_t place;
  std::vector<Slot> slots;
  bool is_plain = false;  ///< Each slot has a word, and a bit of its own in a mask.
};

/// With the precisions that the game's notes give.
SentType sent_type(const Game& game, const Type& type);

/// Mixes in the binary form of a slot that has no word.
std::uint32_t mix_whole(std::uint32_t hash, const Slot& slot, const std::byte* value);

}  // namespace orrery::protocol
