#include "core/migrate/converter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/schema/kinds.hpp"

namespace orrery::detail {
namespace {

/// It holds every 64-bit integer and every double exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

bool is_number(const Type& type) { return type.kind >= Kind::i8 && type.kind <= Kind::f64; }
bool has_elements(const Type& type) { return is_fixed_array(type.kind) || is_sequence(type.kind); }

/// A bool counts as a `u8`, for the enumerations that have one under them.
Kind number_kind(const Type& type) { return type.kind == Kind::boolean ? Kind::u8 : type.kind; }

Exact read_number(const Type& type, const void* value) {
  return with_number(number_kind(type),
                     [&]<class N>(N) { return static_cast<Exact>(*static_cast<const N*>(value)); });
}

/// False if it does not fit.
bool write_number(const Type& type, void* value, Exact number, bool may_round) {
  if (type.kind == Kind::boolean && number > 1) return false;
  return with_number(number_kind(type), [&]<class N>(N) {
    const bool in_range =
        number >= std::numeric_limits<N>::lowest() && number <= std::numeric_limits<N>::max();
    if (!in_range && (std::is_integral_v<N> || std::isfinite(number))) return false;
    const N narrowed = static_cast<N>(number);
    if (narrowed != number && !(may_round && std::is_floating_point_v<N>)) return false;
    *static_cast<N*>(value) = narrowed;
    return true;
  });
}

Exact number_of(const Type& enumeration, const Enumerator& enumerator) {
  return enumeration.element->kind == Kind::u64
             ? static_cast<Exact>(static_cast<std::uint64_t>(enumerator.value))
             : static_cast<Exact>(enumerator.value);
}

const Enumerator* enumerator_for(const Type& enumeration, Exact number) {
  const auto found = std::ranges::find_if(enumeration.enumerators, [&](const Enumerator& listed) {
    return number_of(enumeration, listed) == number;
  });
  return found == enumeration.enumerators.end() ? nullptr : &*found;
}

bool write_enumerator(const Type& enumeration, void* value, const std::string& name) {
  const auto found = std::ranges::find(enumeration.enumerators, name, &Enumerator::name);
  return found != enumeration.enumerators.end() &&
         write_number(*enumeration.element, value, number_of(enumeration, *found), false);
}

/// A value with no name keeps its number, unless that has since been given a meaning.
bool assign_enumeration(const Type& from_type, const void* from, const Type& to_type, void* to) {
  const Exact number = read_number(*from_type.element, from);
  const Enumerator* old = enumerator_for(from_type, number);
  if (to_type.kind == Kind::text && old) {
    *static_cast<std::string*>(to) = old->name;
    return true;
  }
  if (to_type.kind != Kind::enumeration) return false;
  if (old) return write_enumerator(to_type, to, old->name);
  return !enumerator_for(to_type, number) && write_number(*to_type.element, to, number, false);
}

/// False if it does not fit.
bool assign_scalar(const Type& from_type, const void* from, const Type& to_type, void* to) {
  if (is_number(from_type) && is_number(to_type))
    return write_number(to_type, to, read_number(from_type, from), !is_integer(from_type.kind));
  if (from_type.kind == Kind::enumeration) return assign_enumeration(from_type, from, to_type, to);
  return from_type.kind == Kind::text && to_type.kind == Kind::enumeration &&
         write_enumerator(to_type, to, *static_cast<const std::string*>(from));
}

[[noreturn]] void throw_misfit(const std::string& subject, const Type& from_type, const void* from,
                               const Type& to_type) {
  constexpr std::size_t longest = 60;
  std::string value = to_json(from_type, from);
  if (value.size() > longest) value = "a " + from_type.name;
  throw Error{Code::type_conflict, subject + " holds " + value + ", which does not fit its new type, " +
                                       to_type.name + "; give it a type that can hold that"};
}

void overwrite(const Type& type, void* to, const void* from) {
  if (type.trivial) return copy_values(type, to, from);
  Value copy{type, from};
  destroy_values(type, to);
  move_value(type, to, copy.data());
}

const Field* field_named(const Type& type, std::string_view name) {
  const auto found = std::ranges::find(type.fields, name, &Field::name);
  return found == type.fields.end() ? nullptr : &*found;
}

}  // namespace

bool Converter::alike(const Type& from, const Type& to) {
  if (&from == &to && drops_.empty()) return true;
  if (from.layout != to.layout) return false;
  if (const auto known = alike_.find({&from, &to}); known != alike_.end()) return known->second;
  const auto stays = [&](const Enumerator& old) {
    const auto found = std::ranges::find(to.enumerators, old.name, &Enumerator::name);
    return found != to.enumerators.end() && found->value == old.value;
  };
  const auto fields_alike = [&](const Field& old, const Field& field) {
    return !drops(from.name + "." + old.name) && alike(*old.type, *field.type);
  };
  const bool same = std::ranges::all_of(from.enumerators, stays) &&
                    (!from.element || alike(*from.element, *to.element)) &&
                    std::ranges::equal(from.fields, to.fields, fields_alike);
  return alike_[{&from, &to}] = same;
}

bool Converter::has_ranges(const Type& type) {
  if (const auto known = has_ranges_.find(&type); known != has_ranges_.end()) return known->second;
  const TypeNotes* notes = type.kind == Kind::record ? notes_of(game_, type) : nullptr;
  const auto is_range = [](const FieldNotes& field) { return field.min || field.max; };
  const bool has =
      (notes && std::ranges::any_of(notes->fields, is_range)) ||
      (type.element && has_ranges(*type.element)) ||
      std::ranges::any_of(type.fields, [&](const Field& field) { return has_ranges(*field.type); });
  return has_ranges_[&type] = has;
}

bool Converter::set_drops(std::set<std::string> drops) {
  if (drops == drops_) return false;
  drops_ = std::move(drops);
  moves_.clear();
  alike_.clear();
  return true;
}

void Converter::note(MigrationChange change) {
  if (std::ranges::count(changes_, change) == 0) changes_.push_back(std::move(change));
}

void Converter::lose(const std::string& subject) {
  if (loss_ == DataLoss::refuse) {
    throw Error{Code::type_conflict,
                "the new game has no place for " + subject +
                    ", which would be lost; declare it, say that another `was` it, add a "
                    "migration that `drops` it, or migrate with --drop-data "
                    "(DataLoss::allow in C++)"};
  }
  note({MigrationChange::Kind::dropped, subject});
}

const std::vector<Converter::Move>& Converter::moves_between(const Type& from, const Type& to) {
  if (const auto known = moves_.find({&from, &to}); known != moves_.end()) return known->second;
  const TypeNotes* notes = notes_of(game_, to);
  std::vector<Move> moves;
  const auto is_taken = [&](const Field* old) { return std::ranges::count(moves, old, &Move::from) > 0; };
  // A `was` stays in a game long after its renaming, and so counts only where the new name is new.
  for (const Field& field : to.fields) {
    const FieldNotes* noted = notes && !field_named(from, field.name) ? notes->field(field.name) : nullptr;
    if (const Field* old = noted ? field_named(from, noted->was) : nullptr)
      moves.push_back({old, &field, to.name + "." + field.name});
  }
  for (const Field& field : to.fields) {
    const Field* old = field_named(from, field.name);
    if (old && !is_taken(old)) moves.push_back({old, &field, to.name + "." + field.name});
  }

  const auto is_dropped = [&](const Field& old) { return drops(from.name + "." + old.name); };
  std::erase_if(moves, [&](const Move& move) { return is_dropped(*move.from); });

  using Change = MigrationChange::Kind;
  for (const Field& old : from.fields) {
    if (is_taken(&old)) continue;
    const std::string subject = to.name + "." + old.name;
    is_dropped(old) ? note({Change::dropped, subject}) : lose(subject);
  }
  for (const Field& field : to.fields) {
    if (std::ranges::count(moves, &field, &Move::to) == 0) note({Change::added, to.name + "." + field.name});
  }
  for (const Move& move : moves) {
    if (move.from->name != move.to->name) note({Change::renamed, move.subject, move.from->name});
    if (move.from->type->name != move.to->type->name)
      note({Change::retyped, move.subject, move.from->type->name + " to " + move.to->type->name});
  }
  return moves_[{&from, &to}] = std::move(moves);
}

void Converter::assign(const Type& from_type, const void* from, const Type& to_type, void* to) {
  assign(from_type, from, to_type, to, to_type.name);
}

void Converter::assign(const Type& from_type, const void* from, const Type& to_type, void* to,
                       const std::string& subject) {
  if (alike(from_type, to_type)) return overwrite(to_type, to, from);
  if (from_type.unsaved) return;
  if (from_type.kind == Kind::record && to_type.kind == Kind::record) {
    for (const Move& move : moves_between(from_type, to_type)) {
      assign(*move.from->type, offset_by(from, move.from->offset), *move.to->type,
             offset_by(to, move.to->offset), move.subject);
    }
  } else if (has_elements(from_type) && has_elements(to_type) &&
             (from_type.kind == Kind::quaternion) == (to_type.kind == Kind::quaternion)) {
    assign_elements(from_type, from, to_type, to, subject);
  } else if (is_sequence(to_type.kind)) {
    to_type.sequence.resize(to_type, to, 0);
    to_type.sequence.resize(to_type, to, 1);
    assign(from_type, from, *to_type.element, to_type.sequence.data(to), subject);
  } else if (from_type.kind == Kind::optional && from_type.sequence.size(from) == 1) {
    assign(*from_type.element, from_type.sequence.data(from), to_type, to, subject);
  } else if (!assign_scalar(from_type, from, to_type, to)) {
    throw_misfit(subject, from_type, from, to_type);
  }
}

void Converter::assign_elements(const Type& from_type, const void* from, const Type& to_type, void* to,
                                const std::string& subject) {
  const Elements sources{from_type, from};
  if (to_type.kind != Kind::list && sources.size > (to_type.kind == Kind::optional ? 1 : to_type.length))
    throw_misfit(subject, from_type, from, to_type);
  if (is_sequence(to_type.kind)) {
    to_type.sequence.resize(to_type, to, 0);
    to_type.sequence.resize(to_type, to, sources.size);
  }
  const Elements targets{to_type, to};
  for (std::size_t at = 0; at < sources.size; ++at)
    assign(sources.type, sources.at(at), targets.type, targets.at(at), subject);
}

}  // namespace orrery::detail
