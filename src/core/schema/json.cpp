#include "core/schema/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <orrery/core/value.hpp>

#include "core/schema/json_document.hpp"
#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"

namespace orrery {

using namespace detail;

namespace {

using Form = JsonValue::Form;

/// Whether `null` could also mean the value that an optional holds, which is then written in brackets.
bool may_be_null(const Type& type) { return type.kind == Kind::optional || type.kind == Kind::entity; }

template <class Number>
void write_number(std::string& out, Number number) {
  char digits[48];
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(number))
      return write_json(out, std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    const bool moderate = number == 0 || (std::abs(number) >= 1e-5 && std::abs(number) < 1e15);
    const auto format = moderate ? std::chars_format::fixed : std::chars_format::scientific;
    out.append(digits, std::to_chars(digits, std::end(digits), number, format).ptr);
    if (moderate && std::trunc(number) == number) out += ".0";
  } else {
    out.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }
}

struct Writer {
  std::string& out;
  std::string_view comma;
  std::string_view colon;
  JsonWriteHook hook;

  void write(const Type& type, const void* value, const void* base = nullptr) const {
    if (type.kind >= Kind::entity && hook(out, type, value)) return;
    if (type.kind == Kind::boolean) {
      out += *static_cast<const bool*>(value) ? "true" : "false";
    } else if (type.kind == Kind::text) {
      write_json(out, *static_cast<const std::string*>(value));
    } else if (type.kind == Kind::entity) {
      const Entity entity = *static_cast<const Entity*>(value);
      out += entity == Entity{} ? "null" : '"' + to_string(entity) + '"';
    } else if (is_leaf(type.kind)) {
      with_number(type.kind, [&]<class Number>(Number number) {
        std::memcpy(&number, value, sizeof number);
        write_number(out, number);
      });
    } else if (type.kind == Kind::enumeration) {
      write_enumeration(type, value);
    } else if (type.element) {
      write_elements(type, value);
    } else {
      write_record(type, value, base);
    }
  }

  void write_enumeration(const Type& type, const void* value) const {
    const Kind kind = type.element->kind == Kind::boolean ? Kind::u8 : type.element->kind;
    const std::int64_t number = with_number(kind, [&]<class Number>(Number held) {
      std::memcpy(&held, value, sizeof held);
      return static_cast<std::int64_t>(held);
    });
    const auto found = std::ranges::find(type.enumerators, number, &Enumerator::value);
    found != type.enumerators.end() ? write_json(out, found->name) : write(*type.element, value);
  }

  void write_elements(const Type& type, const void* value) const {
    const Elements elements{type, value};
    if (type.kind == Kind::optional && elements.size == 0) {
      out += "null";
      return;
    }
    if (type.kind == Kind::optional && !may_be_null(elements.type))
      return write(elements.type, elements.data);
    out += '[';
    for (std::size_t at = 0; at < elements.size; ++at) {
      if (at > 0) out += comma;
      write(elements.type, elements.at(at));
    }
    out += ']';
  }

  void write_record(const Type& type, const void* value, const void* base) const {
    out += '{';
    std::string_view separator;
    for (const Field& field : type.fields) {
      const void* ours = offset_by(value, field.offset);
      const void* theirs = base ? offset_by(base, field.offset) : nullptr;
      if (theirs && equal_values(*field.type, ours, theirs)) continue;
      out += std::exchange(separator, comma);
      write_json(out, field.name);
      out += colon;
      write(*field.type, ours, theirs);
    }
    out += '}';
  }
};

/// False unless all of `text` is a number that fits.
template <class Number>
bool parse_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

template <class Number>
Number read_number(const JsonValue& json) {
  using Limits = std::numeric_limits<Number>;
  Number number{};
  if (json.is(Form::number) && parse_number(json.text(), number)) return number;
  double wide = 0;  // The parser refuses what is too large for this, and what is too small is zero.
  parse_number(json.text(), wide);
  if constexpr (std::is_floating_point_v<Number>) {
    if (json.text() == "nan") return Limits::quiet_NaN();
    if (json.text() == "inf") return Limits::infinity();
    if (json.text() == "-inf") return -Limits::infinity();
    if (!json.is(Form::number)) json.refuse_unlike("a number");
    if (std::abs(wide) > 1) json.refuse_unlike("a number that fits in 32 bits");
    return static_cast<Number>(wide);
  } else {
    if (json.is(Form::number) && std::abs(wide) <= 0x1p53 && std::trunc(wide) == wide &&
        std::in_range<Number>(static_cast<std::int64_t>(wide))) {
      return static_cast<Number>(wide);
    }
    json.refuse_unlike("a whole number from " + std::to_string(Limits::min()) + " to " +
                       std::to_string(Limits::max()));
  }
}

Entity read_entity(const JsonValue& json) {
  Entity entity;
  if (json.is(Form::null)) return entity;
  const std::string_view text = json.text();
  const std::size_t mark = text.find('v');
  if (mark == text.npos || !parse_number(text.substr(0, mark), entity.index) ||
      !parse_number(text.substr(mark + 1), entity.generation)) {
    json.refuse_unlike("an entity such as \"12v1\", or null");
  }
  return entity;
}

void read_enumeration(const JsonValue& json, const Type& type, void* value, JsonReadHook hook) {
  if (!json.is(Form::text)) return read_json(json, *type.element, value, hook);
  const auto found = std::ranges::find(type.enumerators, json.text(), &Enumerator::name);
  if (found == type.enumerators.end()) {
    json.refuse("cannot be " + quote(json.text()) + "; " + suggest(json.text(), names_of(type.enumerators)));
  }
  std::memcpy(value, &found->value, type.size);  // Little-endian, so these are its low bytes.
}

void read_record(const JsonValue& json, const Type& type, void* value, JsonReadHook hook) {
  if (!json.is(Form::object)) json.refuse_unlike("an object");
  for (const JsonValue& member : json) {
    const auto field = std::ranges::find(type.fields, member.key(), &Field::name);
    if (field == type.fields.end()) json.require_fields(names_of(type.fields));
    read_json(member, *field->type, offset_by(value, field->offset), hook);
  }
}

void read_optional(const JsonValue& json, const Type& type, void* value, JsonReadHook hook) {
  type.sequence.resize(type, value, json.is(Form::null) ? 0 : 1);
  if (json.is(Form::null)) return;
  const bool wrapped = may_be_null(*type.element) && json.is(Form::list) && json.size() == 1;
  read_json(wrapped ? *json.begin() : json, *type.element, type.sequence.data(value), hook);
}

void read_elements(const JsonValue& json, const Type& type, void* value, JsonReadHook hook) {
  if (type.kind == Kind::list) {
    if (!json.is(Form::list)) json.refuse_unlike("a list");
    type.sequence.resize(type, value, 0);
    type.sequence.resize(type, value, json.size());
  } else if (!json.is(Form::list) || json.size() != type.length) {
    json.refuse_unlike("a list of " + std::to_string(type.length));
  }
  const Elements elements{type, value};
  std::size_t at = 0;
  for (const JsonValue& item : json) read_json(item, elements.type, elements.at(at++), hook);
}

/// `place` names the root in messages.
void read_document(const JsonDocument& document, const Type& type, void* value, const std::string& place) {
  try {
    read_json(document.root(), type, value, [](const JsonValue&, const Type&, void*) { return false; });
  } catch (const JsonError& error) {
    throw Error{error.code(), place + document.root().path_to(error.value()) + " " + error.what()};
  }
}

}  // namespace

void read_json(const JsonValue& json, const Type& type, void* value, JsonReadHook hook) {
  if (type.kind >= Kind::entity && hook(json, type, value)) return;
  if (type.kind == Kind::boolean) {
    if (!json.is(Form::boolean)) json.refuse_unlike("true or false");
    *static_cast<bool*>(value) = json.text() == "true";
  } else if (type.kind == Kind::text) {
    if (!json.is(Form::text)) json.refuse_unlike("text in quotes");
    *static_cast<std::string*>(value) = json.text();
  } else if (type.kind == Kind::entity) {
    *static_cast<Entity*>(value) = read_entity(json);
  } else if (is_leaf(type.kind)) {
    with_number(type.kind, [&]<class Number>(Number number) {
      number = read_number<Number>(json);
      std::memcpy(value, &number, sizeof number);
    });
  } else if (type.kind == Kind::enumeration) {
    read_enumeration(json, type, value, hook);
  } else if (type.kind == Kind::optional) {
    read_optional(json, type, value, hook);
  } else if (type.element) {
    read_elements(json, type, value, hook);
  } else {
    read_record(json, type, value, hook);
  }
}

void write_json(std::string& out, const Type& type, const void* value, const void* base, JsonWriteHook hook) {
  Writer{out, ", ", ": ", hook}.write(type, value, base);
}

std::string to_json(const Type& type, const void* value) {
  std::string out;
  try {
    Writer{out, ",", ":", [](std::string&, const Type&, const void*) { return false; }}.write(type, value);
  } catch (const Error& error) {
    throw Error{error.code(), "in " + type.name + ", " + error.what()};
  }
  return out;
}

void from_json(std::string_view json, const Type& type, void* value) {
  std::optional<JsonDocument> document;
  try {
    document.emplace(std::string{json});
  } catch (const Error& error) {
    throw Error{error.code(), "the text for " + type.name + " is not JSON: " + error.what()};
  }
  Value edited{type, value};
  read_document(*document, type, edited.data(), type.name);
  destroy_values(type, value);
  move_value(type, value, edited.data());
}

void detail::set_typed_field(const Type& record, void* value, std::string_view field,
                             std::string_view typed) {
  const Field& target = record.field(field);
  std::optional<JsonDocument> document;
  try {
    document.emplace(std::string{typed});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then it is a bare word.
  }
  if (!document || (target.type->kind == Kind::text && !document->root().is(Form::text))) {
    std::string quoted;
    write_json(quoted, typed);
    document.emplace(std::move(quoted));
  }
  read_document(*document, *target.type, offset_by(value, target.offset), quote(field));
}

}  // namespace orrery
