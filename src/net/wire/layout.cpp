#include "net/wire/layout.hpp"

#include <cmath>
#include <cstring>

#include <orrery/core/notes.hpp>

#include "core/schema/binary.hpp"

namespace orrery::protocol {
namespace {

constexpr std::uint32_t longest_opened_array = 16;
constexpr std::size_t max_parts = 1U << 16U;

bool is_opened_array(const Type& type) {
  return type.kind >= Kind::vector && type.kind <= Kind::array && type.length <= longest_opened_array;
}

/// Its slots, and all that is opened on the way to them.
std::size_t count_parts(const Type& type) {
  if (type.unsaved) return 1;
  std::size_t parts = 1 + (is_opened_array(type) ? type.length * count_parts(*type.element) : 0);
  for (const Field& field : type.fields) parts += count_parts(*field.type);
  return parts;
}

/// Nested arrays describe millions of slots in a few bytes.
void require_few_parts(const Type& type) {
  if (count_parts(type) <= max_parts) return;
  throw Error{Code::limit, type.name +
                               " has more than 65,536 parts, which is too many to send to players; keep its "
                               "numbers in a list, or in one array"};
}

/// Calls `visit(type, offset, precision)` for each slot. Without a game, each precision is 0.
template <class Visit>
void each_slot(const Type& type, std::uint32_t offset, const Game* game, double precision, Visit& visit) {
  if (type.unsaved) return;
  if (type.kind == Kind::record) {
    const TypeNotes* notes = game ? notes_of(*game, type) : nullptr;
    for (const Field& field : type.fields) {
      const FieldNotes* own = notes ? notes->field(field.name) : nullptr;
      each_slot(*field.type, offset + field.offset, game,
                own ? own->precision.value_or(precision) : precision, visit);
    }
  } else if (is_opened_array(type)) {
    for (std::uint32_t at = 0; at < type.length; ++at)
      each_slot(*type.element, offset + at * type.element->size, game, precision, visit);
  } else {
    visit(type, offset, precision);
  }
}

bool is_float(const Type& type) { return type.kind == Kind::f32 || type.kind == Kind::f64; }

Slot::Form form_of(const Type& type, double precision) {
  if (precision > 0) return type.kind == Kind::f32 ? Slot::Form::rounded_f32 : Slot::Form::rounded_f64;
  if ((type.kind > Kind::f32 && type.kind != Kind::enumeration) || type.size > 4) return Slot::Form::whole;
  return type.size == 4   ? Slot::Form::four_bytes
         : type.size == 2 ? Slot::Form::two_bytes
                          : Slot::Form::one_byte;
}

}  // namespace

Layout::Layout(const SentType& sent, std::size_t place_in_list) : type(sent.type), place(place_in_list) {
  require_few_parts(*type);
  std::size_t floats = 0;
  bool is_sound = true;
  auto add = [&](const Type& part, std::uint32_t offset, double precision) {
    if (is_float(part) && floats++ < sent.precisions.size()) precision = sent.precisions[floats - 1];
    is_sound &= std::isfinite(precision) && precision >= 0;
    slots.push_back({form_of(part, precision), offset, &part, precision, precision > 0 ? 1 / precision : 0});
  };
  each_slot(*type, 0, nullptr, 0, add);
  is_plain =
      slots.size() <= last_masked_slot && std::ranges::count(slots, Slot::Form::whole, &Slot::form) == 0;
  if (!is_sound || floats != sent.precisions.size())
    throw Error{Code::bad_data, "the precisions of " + type->name + " do not fit its floats"};
}

SentType sent_type(const Game& game, const Type& type) {
  require_few_parts(type);
  SentType sent{&type};
  auto add = [&](const Type& part, std::uint32_t, double precision) {
    if (is_float(part)) sent.precisions.push_back(precision);
  };
  each_slot(type, 0, &game, 0, add);
  return sent;
}

std::uint32_t mix_whole(std::uint32_t hash, const Slot& slot, const std::byte* value) {
  ByteView form{value + slot.offset, slot.type->size};
  if (!slot.type->packed) {
    thread_local Bytes scratch;
    scratch.clear();
    ByteWriter out{scratch};
    write_value(out, *slot.type, form.data());
    form = scratch;
  }
  hash = mix(hash, static_cast<std::uint32_t>(form.size()));
  for (std::size_t at = 0; at < form.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &form[at], std::min<std::size_t>(4, form.size() - at));
    hash = mix(hash, word);
  }
  return hash;
}

}  // namespace orrery::protocol
