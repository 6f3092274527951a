#include "core/schema/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <nlohmann/json.hpp>

#include <orrery/core/error.hpp>
#include <orrery/core/value.hpp>

#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"

namespace orrery {

using namespace detail;

namespace {

using Json = nlohmann::ordered_json;

constexpr int max_json_depth = 128;

template <class Number>
Json number_to_json(Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::isnan(number)) return "nan";
    if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
    // The double that prints as the float's shortest digits: 0.1, not 0.10000000149011612.
    char digits[32];
    double shortest = 0;
    std::from_chars(digits, std::to_chars(digits, std::end(digits), number).ptr, shortest);
    if (static_cast<Number>(shortest) == number) return shortest;
  }
  return number;
}

Json encode(const Type& type, const void* value) {
  switch (type.kind) {
    case Kind::boolean:
      return *static_cast<const bool*>(value);
    case Kind::text:
      return *static_cast<const std::string*>(value);
    case Kind::entity: {
      const Entity entity = *static_cast<const Entity*>(value);
      return entity == Entity{} ? Json{} : Json(to_string(entity));
    }
    case Kind::enumeration: {
      Json number = encode(*type.element, value);
      for (const Enumerator& enumerator : type.enumerators) {
        if (number == enumerator.value) return enumerator.name;
      }
      return number;
    }
    case Kind::optional: {
      const Elements held{type, value};
      if (held.size == 0) return nullptr;
      const Json inner = encode(held.type, held.data);
      const bool may_be_null = held.type.kind == Kind::optional || held.type.kind == Kind::entity;
      return may_be_null ? Json::array({inner}) : inner;
    }
    case Kind::record:
    case Kind::opaque: {
      Json object = Json::object();
      for (const Field& field : type.fields)
        object[field.name] = encode(*field.type, offset_by(value, field.offset));
      return object;
    }
    default:
      break;
  }
  if (is_leaf(type.kind)) {
    return with_number(type.kind, [&]<class Number>(Number number) {
      std::memcpy(&number, value, sizeof number);
      return number_to_json(number);
    });
  }
  const Elements elements{type, value};
  Json array = Json::array();
  for (std::size_t at = 0; at < elements.size; ++at) array.push_back(encode(elements.type, elements.at(at)));
  return array;
}

[[noreturn]] void throw_expected(const std::string& place, const std::string& wanted, const Json& found) {
  const std::string shown = found.dump(-1, ' ', true, Json::error_handler_t::replace);
  throw Error{Code::bad_data, place + " needs " + wanted + ", not " + shown.substr(0, 60)};
}

template <class Number>
Number number_from_json(const Json& json, const std::string& place) {
  using Limits = std::numeric_limits<Number>;
  if constexpr (std::is_floating_point_v<Number>) {
    if (json == "nan") return Limits::quiet_NaN();
    if (json == "inf") return Limits::infinity();
    if (json == "-inf") return -Limits::infinity();
    if (!json.is_number()) throw_expected(place, "a number", json);
    const auto number = static_cast<Number>(json.get<double>());
    if (std::isinf(number)) throw_expected(place, "a number that fits in 32 bits", json);
    return number;
  } else {
    if (json.is_number_unsigned()) {
      if (std::in_range<Number>(json.get<std::uint64_t>())) return json.get<Number>();
    } else if (json.is_number()) {
      const double number = json.get<double>();
      const bool whole =
          json.is_number_integer() || (std::abs(number) <= 0x1p53 && std::trunc(number) == number);
      if (whole && std::in_range<Number>(json.get<std::int64_t>())) return json.get<Number>();
    }
    throw_expected(
        place,
        "a whole number from " + std::to_string(Limits::min()) + " to " + std::to_string(Limits::max()),
        json);
  }
}

Entity entity_from_json(const Json& json, const std::string& place) {
  Entity entity;
  if (json.is_null()) return entity;
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    const char* end = text.data() + text.size();
    const char* mark = std::from_chars(text.data(), end, entity.index).ptr;
    if (mark != end) std::from_chars(mark + 1, end, entity.generation);
    if (to_string(entity) == text) return entity;
  }
  throw_expected(place, "an entity such as \"12v1\", or null", json);
}

void decode(const Json& json, const Type& type, void* value, const std::string& place);

void decode_enumeration(const Json& json, const Type& type, void* value, const std::string& place) {
  if (!json.is_string()) return decode(json, *type.element, value, place);
  const auto& name = json.get_ref<const std::string&>();
  const auto found = std::ranges::find(type.enumerators, name, &Enumerator::name);
  if (found == type.enumerators.end()) {
    throw Error{Code::bad_data,
                place + " cannot be " + quote(name) + "; " + suggest(name, names_of(type.enumerators))};
  }
  const bool is_bool = type.element->kind == Kind::boolean;
  decode(is_bool ? Json(found->value != 0) : Json(found->value), *type.element, value, place);
}

void decode_record(const Json& json, const Type& type, void* value, const std::string& place) {
  if (!json.is_object()) throw_expected(place, "an object", json);
  for (const auto& [name, member] : json.items()) {
    const auto field = std::ranges::find(type.fields, name, &Field::name);
    if (field == type.fields.end()) {
      throw Error{Code::bad_data,
                  place + " has no field " + quote(name) + "; " + suggest(name, names_of(type.fields))};
    }
    decode(member, *field->type, offset_by(value, field->offset), place + "." + name);
  }
}

void decode_optional(const Json& json, const Type& type, void* value, const std::string& place) {
  type.sequence.resize(type, value, json.is_null() ? 0 : 1);
  if (json.is_null()) return;
  const Kind held = type.element->kind;
  const bool wrapped =
      (held == Kind::optional || held == Kind::entity) && json.is_array() && json.size() == 1;
  decode(wrapped ? json[0] : json, *type.element, type.sequence.data(value), place);
}

void decode_elements(const Json& json, const Type& type, void* value, const std::string& place) {
  if (type.kind == Kind::list) {
    if (!json.is_array()) throw_expected(place, "a list", json);
    type.sequence.resize(type, value, 0);
    type.sequence.resize(type, value, json.size());
  } else if (!json.is_array() || json.size() != type.length) {
    throw_expected(place, "a list of " + std::to_string(type.length), json);
  }
  const Elements elements{type, value};
  for (std::size_t at = 0; at < elements.size; ++at) {
    decode(json[at], elements.type, elements.at(at), place + "[" + std::to_string(at) + "]");
  }
}

void decode(const Json& json, const Type& type, void* value, const std::string& place) {
  if (type.kind == Kind::boolean) {
    if (!json.is_boolean()) throw_expected(place, "true or false", json);
    *static_cast<bool*>(value) = json.get<bool>();
  } else if (type.kind == Kind::text) {
    if (!json.is_string()) throw_expected(place, "text in quotes", json);
    *static_cast<std::string*>(value) = json.get<std::string>();
  } else if (type.kind == Kind::entity) {
    *static_cast<Entity*>(value) = entity_from_json(json, place);
  } else if (is_leaf(type.kind)) {
    with_number(type.kind, [&]<class Number>(Number number) {
      number = number_from_json<Number>(json, place);
      std::memcpy(value, &number, sizeof number);
    });
  } else if (type.kind == Kind::enumeration) {
    decode_enumeration(json, type, value, place);
  } else if (type.kind == Kind::optional) {
    decode_optional(json, type, value, place);
  } else if (type.element) {
    decode_elements(json, type, value, place);
  } else {
    decode_record(json, type, value, place);
  }
}

Json parse(std::string_view text, bool may_throw) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > max_json_depth) throw Error{Code::limit, "the JSON nests more than 128 deep"};
    return true;
  };
  return Json::parse(text, limit_depth, may_throw, true);
}

}  // namespace

std::string to_json(const Type& type, const void* value) {
  try {
    return encode(type, value).dump();
  } catch (const Json::exception& error) {
    throw Error{Code::bad_data,
                type.name + " holds text that is not UTF-8, which JSON needs: " + error.what()};
  }
}

void from_json(std::string_view json, const Type& type, void* value) {
  Value edited{type, value};
  try {
    decode(parse(json, true), type, edited.data(), type.name);
  } catch (const Json::exception& error) {
    throw Error{Code::bad_data, "the text for " + type.name + " is not JSON: " + error.what()};
  }
  destroy_values(type, value);
  move_value(type, value, edited.data());
}

void detail::set_typed_field(const Type& record, void* value, std::string_view field,
                             std::string_view typed) {
  const Field& target = record.field(field);
  Json json = parse(typed, false);
  if (json.is_discarded() || (target.type->kind == Kind::text && !json.is_string())) json = typed;
  decode(json, *target.type, offset_by(value, target.offset), quote(field));
}

}  // namespace orrery
