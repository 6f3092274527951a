#include "agents/facts.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <limits>

#include <orrery/core/error.hpp>

#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"

namespace orrery::agents {

using namespace detail;

namespace {

constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();

/// A bool is kept as a byte.
Kind integer_kind(const Type& type) {
  const Kind kind = type.kind == Kind::enumeration ? type.element->kind : type.kind;
  return kind == Kind::boolean ? Kind::u8 : kind;
}

template <class Number>
std::int64_t saturated(Number number) {
  return static_cast<std::int64_t>(std::clamp<long double>(number, lowest, highest));
}

/// Takes the leading characters that are in the set or, with `inside` false, that are not.
std::string_view take(std::string_view& text, std::string_view set, bool inside) {
  const std::string_view taken =
      text.substr(0, inside ? text.find_first_not_of(set) : text.find_first_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

std::int64_t parse_value(const Field& field, std::string_view word) {
  const Type& type = *field.type;
  if (type.kind == Kind::boolean) {
    if (word == "true" || word == "false") return word == "true";
    throw Error{Code::invalid_argument, std::format("{} is true or false, not {}", field.name, quote(word))};
  }
  if (type.kind == Kind::enumeration) {
    const auto found = std::ranges::find(type.enumerators, word, &Enumerator::name);
    if (found != type.enumerators.end()) return found->value;
    throw Error{Code::not_found, std::format("{} cannot be {}; {}", field.name, quote(word),
                                             suggest(word, names_of(type.enumerators)))};
  }
  std::int64_t value = 0;
  const char* end = std::to_address(word.end());
  const auto [stop, failure] = std::from_chars(std::to_address(word.begin()), end, value);
  if (failure == std::errc{} && stop == end) return value;
  throw Error{Code::invalid_argument,
              std::format("{} is a whole number, and {} is not", field.name, quote(word))};
}

}  // namespace

bool all_hold(std::span<const Condition> conditions, std::span<const std::int64_t> facts) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) { return condition.holds(facts); });
}

std::uint32_t Facts::fact_named(std::string_view name) {
  const Field& field = state_->field(name);
  const auto known = std::ranges::find(facts_, &field, &Fact::field);
  if (known != facts_.end()) return known - facts_.begin();
  if (!is_integer(integer_kind(*field.type))) {
    throw Error{
        Code::invalid_argument,
        std::format("{} is {}, and a fact is a bool, an integer or an enum; have `sense` set one from it",
                    field.name, field.type->name)};
  }
  facts_.push_back(with_number(integer_kind(*field.type), [&]<class N>(N) {
    return Fact{&field, saturated(std::numeric_limits<N>::lowest()),
                saturated(std::numeric_limits<N>::max())};
  }));
  if (field.type->kind == Kind::boolean) facts_.back().max = 1;
  return facts_.size() - 1;
}

Facts::Phrase Facts::parse(std::string_view text, std::span<const std::string_view> signs) {
  const auto word = [&] {
    take(text, " \t", true);
    const std::string_view taken = take(text, " \t=!~<>+-", false);
    take(text, " \t", true);
    return taken;
  };
  std::string_view name = word();
  const bool negated = name == "not";
  if (negated) name = word();
  const std::uint32_t fact = fact_named(name);
  const Field& field = *facts_[fact].field;
  if (text.empty() && field.type->kind == Kind::boolean) return {fact, "", !negated};

  const auto sign = std::ranges::find_if(signs, [&](std::string_view one) { return text.starts_with(one); });
  if (negated || sign == signs.end()) {
    std::string choices;
    for (const std::string_view one : signs) choices += " " + std::string{one};
    throw Error{Code::invalid_argument, "write the field's name, then one of" + choices + ", then a value"};
  }
  text.remove_prefix(sign->size());
  take(text, " \t", true);
  return {fact, std::string{*sign}, parse_value(field, text.substr(0, text.find_last_not_of(" \t") + 1))};
}

Condition Facts::parse_condition(std::string_view text) {
  static constexpr std::string_view signs[] = {"==", "!=", "~=", "<=", ">=", "<", ">"};
  const auto [fact, sign, value] = parse(text, signs);
  if (sign == "<=" || sign == ">") return {fact, lowest, value, sign == ">"};
  if (sign == ">=" || sign == "<") return {fact, value, highest, sign == "<"};
  return {fact, value, value, sign == "!=" || sign == "~="};
}

Effect Facts::parse_effect(std::string_view text) {
  static constexpr std::string_view signs[] = {"+=", "-=", "="};
  const auto [fact, sign, value] = parse(text, signs);
  const Fact& known = facts_[fact];
  const bool adds = sign.size() == 2;
  if (adds && !is_integer(known.field->type->kind))
    throw Error{Code::invalid_argument, known.field->name + " is no number; set it with ="};
  if (value == lowest || (!adds && value != clamp(fact, value)))
    throw Error{Code::invalid_argument, std::format("{} cannot hold {}", known.field->name, value)};
  return {fact, adds, sign == "-=" ? -value : value};
}

void Facts::limit(const TypeNotes& notes) {
  for (Fact& fact : facts_) {
    const FieldNotes* range = notes.field(fact.field->name);
    if (range && range->min) fact.min = std::max(fact.min, saturated(std::ceil(*range->min)));
    if (range && range->max) fact.max = std::min(fact.max, saturated(std::floor(*range->max)));
  }
}

FactValues Facts::read(const void* state) const {
  FactValues values;
  values.reserve(facts_.size());
  for (const Fact& fact : facts_) {
    const void* place = offset_by(state, fact.field->offset);
    values.push_back(with_number(integer_kind(*fact.field->type),
                                 [&]<class N>(N) { return saturated(*static_cast<const N*>(place)); }));
  }
  return values;
}

void Facts::write(std::span<const Effect> effects, std::span<const std::int64_t> facts, void* state) const {
  for (const Effect& effect : effects) {
    const Field& field = *facts_[effect.fact].field;
    with_number(integer_kind(*field.type), [&]<class N>(N) {
      const auto value = static_cast<N>(facts[effect.fact]);
      std::memcpy(offset_by(state, field.offset), &value, sizeof value);
    });
  }
}

bool Facts::apply(std::span<const Effect> effects, std::span<std::int64_t> facts) const {
  return std::ranges::all_of(effects, [&](const Effect& effect) {
    std::int64_t& value = facts[effect.fact];
    return !__builtin_add_overflow(effect.adds ? value : 0, effect.value, &value) &&
           value == clamp(effect.fact, value);
  });
}

std::int64_t Facts::clamp(std::uint32_t fact, std::int64_t value) const {
  return std::min(std::max(value, facts_[fact].min), facts_[fact].max);
}

}  // namespace orrery::agents
