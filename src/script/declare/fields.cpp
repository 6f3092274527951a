#include "script/declare/fields.hpp"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include <orrery/agents/signals.hpp>
#include <orrery/scene/asset_id.hpp>

#include "core/schema/binary.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

constexpr std::size_t max_fields = 1000;

const Type* plain_type(std::string_view word) {
  for (int kind = 0; kind <= static_cast<int>(Kind::entity); ++kind) {
    const Type& leaf = detail::leaf_type(static_cast<Kind>(kind));
    if (leaf.name == word) return &leaf;
  }
  if (word == "vec2") return &type_of<glm::vec2>();
  if (word == "vec3") return &type_of<glm::vec3>();
  if (word == "vec4") return &type_of<glm::vec4>();
  if (word == "quat") return &type_of<glm::quat>();
  if (word == "asset") return &type_of<AssetId>();
  return word == "recipient" ? &type_of<Recipient>() : nullptr;
}

/// "WolfMood" for the field `mood` of `Wolf`.
std::string inner_name(const std::string& owner, std::string field) {
  if (!field.empty() && field[0] >= 'a' && field[0] <= 'z')
    field[0] = static_cast<char>(field[0] - 'a' + 'A');
  return owner + field;
}

class FieldReader {
 public:
  FieldReader(Loading& loading, const Datum& field, const std::string& owner)
      : loading_(loading), name_(field.key), owner_(owner), label_(owner + "." + field.key) {}

  FieldType read(const Datum& field, bool is_option) {
    FieldType made{.notes = {name_}};
    if (field.is(Form::vector)) {
      made.type = plain_type(word_of_vector(field));
      made.initial = &field;
    } else if (field.is(Form::field_type)) {
      read_arguments(field, is_option, made);
    } else if (!field.is(Form::flawed)) {
      const std::string example = field.is(Form::number)    ? "f32(" + field.text + ") or i32(…)"
                                  : field.is(Form::boolean) ? "bool(" + field.text + ")"
                                                            : "text(…) or u8(…)";
      loading_.report(field.spot,
                      label_ + " needs a type, such as " + example + ", and cannot be " + shown(field));
    }
    return made;
  }

 private:
  std::string word_of_vector(const Datum& field) const {
    Machine& machine = loading_.machine();
    machine.push_kept(field.slot);
    const Vector vector = *vector_at(machine, -1);
    lua_pop(machine.lua, 1);
    return vector.is_quaternion ? "quat" : "vec" + std::to_string(vector.size);
  }

  void read_arguments(const Datum& field, bool is_option, FieldType& made) {
    const std::string& word = field.text;
    std::span<const Datum> arguments = field.items;
    const bool is_open = word == "callback" || word == "any";
    if (word == "enum" || word == "list" || word == "optional" || word == "record") {
      if (arguments.empty())
        return loading_.report(field.spot, label_ + " must say what its " + word + " holds");
      made.type = compound_type(word, arguments[0], made);
      arguments = arguments.subspan(1);
    } else if (is_open && !is_option) {
      return loading_.report(field.spot,
                             label_ + " cannot be " + word + ", which is only for the options of a kind");
    } else {
      made.type = plain_type(word);
    }
    const bool takes_list = word == "list" || word == "any";
    if (!arguments.empty() && arguments.back().is(Form::table) && arguments.back().items.empty() &&
        !(takes_list && arguments.back().entries.empty())) {
      read_options(arguments.back(), is_option, made);
      arguments = arguments.first(arguments.size() - 1);
    }
    if (made.type && made.type->length > 0 && arguments.size() == made.type->length) {
      made.initial = &gather_axes(field, arguments);
    } else if (arguments.size() > 1) {
      loading_.report(field.spot,
                      label_ + " has too many arguments; give a default and then a table of options");
    } else if (!arguments.empty() && !arguments[0].is(Form::nil)) {
      made.initial = arguments.data();
    }
  }

  const Datum& gather_axes(const Datum& field, std::span<const Datum> axes) {
    Machine& machine = loading_.machine();
    lua_newtable(machine.lua);
    for (lua_Integer at = 0; const Datum& axis : axes) {
      machine.push_kept(axis.slot);
      lua_rawseti(machine.lua, -2, ++at);
    }
    const Datum& made = loading_.hold({.form = Form::vector, .spot = field.spot, .slot = machine.keep(-1)});
    lua_pop(machine.lua, 1);
    return made;
  }

  void read_options(const Datum& table, bool is_option, FieldType& made) {
    std::vector<std::string_view> names{"min", "max", "doc", is_option ? "required" : "was"};
    if (!is_option) names.emplace_back("precision");
    const Options options{loading_, table, "the field " + label_, names};
    if (const auto precision = options.number("precision")) made.notes.precision = precision;
    made.notes.doc = options.text("doc");
    made.notes.was = options.text("was");
    made.required = options.flag("required");
    if (const auto min = options.number("min")) made.notes.min = min;
    if (const auto max = options.number("max")) made.notes.max = max;
    const Type* held = made.type;
    while (held && held->element && held->kind != Kind::enumeration) held = held->element;
    const bool holds_numbers = held && held->kind >= Kind::i8 && held->kind <= Kind::f64;
    const bool empty = made.notes.min && made.notes.max && *made.notes.min > *made.notes.max;
    if (!empty && (holds_numbers || (!made.notes.min && !made.notes.max))) return;
    loading_.report(table.spot, label_ + (empty ? " has a min above its max; swap them"
                                                : " holds no numbers, so give it no range"));
    made.notes.min = made.notes.max = std::nullopt;
  }

  const Type* compound_type(const std::string& word, const Datum& content, FieldType& made) {
    if (word == "enum") return enumeration(content);
    if (word == "record") {
      Record inner =
          read_record(loading_, inner_name(owner_, name_), addresses(content.entries), content.spot);
      if (content.entries.empty())
        loading_.report(content.spot, label_ + " needs a table of its record's fields");
      made.inner_records = std::move(inner.inner_records);
      if (inner.type)
        made.inner_records.emplace_back(inner.type, TypeNotes{.role = Role::internal, .fields = inner.notes});
      return inner.type;
    }
    FieldType item = read(content, false);
    made.notes = item.notes;
    made.inner_records = std::move(item.inner_records);
    const Type* type = nullptr;
    if (item.type)
      loading_.attempt(content.spot,
                       [&] { type = &(word == "list" ? list_type : optional_type)(*item.type); });
    return type;
  }

  const Type* enumeration(const Datum& names) {
    std::vector<Enumerator> enumerators;
    for (const Datum& name : names.items) {
      if (name.is(Form::text))
        enumerators.push_back({name.text, static_cast<std::int64_t>(enumerators.size())});
    }
    const Type* type = nullptr;
    loading_.attempt(names.spot, [&] {
      if (enumerators.empty() || enumerators.size() != names.items.size() + names.entries.size() ||
          enumerators.size() > 65'536)
        fail(label_ + R"( needs a list of names, as in enum({ "calm", "angry" }))");
      type =
          &enumeration_type(inner_name(owner_, name_),
                            detail::leaf_type(enumerators.size() <= 256 ? Kind::u8 : Kind::u16), enumerators);
    });
    return type;
  }

  Loading& loading_;
  std::string name_;
  std::string owner_;
  std::string label_;
};

bool is_identifier(std::string_view name) {
  const auto is_letter = [](char letter) {
    return letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
  };
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, [&](char letter) {
    return is_letter(letter) || (letter >= '0' && letter <= '9');
  });
}

/// The default as JSON. One that is wrong is reported, and costs the field its range.
std::string default_of(Loading& loading, const Datum& field, FieldType& declared, const std::string& label) {
  const Shape shape{*declared.type, label, &declared.notes, nullptr};
  Value value{*declared.type};
  if (declared.type->kind == Kind::quaternion)
    *static_cast<glm::quat*>(value.data()) = glm::quat::wxyz(1, 0, 0, 0);
  std::string json;
  const bool fits = (!declared.initial || read_into(loading, *declared.initial, shape, value.data())) &&
                    loading.attempt(field.spot, [&] {
                      push_value(loading.machine(), shape, value.data());
                      try {
                        read_value(loading.machine(), -1, shape, value.data());
                      } catch (const Error& error) {
                        fail(std::string{error.what()} + "; give it a default in that range");
                      }
                      json = to_json(*declared.type, value.data());
                    });
  if (!fits) declared.notes.min = declared.notes.max = std::nullopt;
  return json;
}

}  // namespace

FieldType read_field_type(Loading& loading, const Datum& field, const std::string& owner, bool is_option) {
  return FieldReader{loading, field, owner}.read(field, is_option);
}

std::vector<const Datum*> addresses(std::span<const Datum> data) {
  std::vector<const Datum*> all;
  for (const Datum& datum : data) all.push_back(&datum);
  return all;
}

Record read_record(Loading& loading, const std::string& name, const std::vector<const Datum*>& fields,
                   Spot spot, bool unsaved) {
  Record record;
  std::vector<FieldDeclaration> declared;
  if (!is_identifier(name) || fields.size() > max_fields) {
    loading.report(spot,
                   fields.size() > max_fields
                       ? name + " has over 1,000 fields; use a list"
                       : quote(name) + " cannot name a type; use letters, digits and '_', as in \"Health\"");
    return record;
  }
  for (const Datum* field : fields) {
    const std::string label = name + "." + field->key;
    if (!is_identifier(field->key))
      loading.report(field->spot, quote(field->key) + " cannot name a field; use letters, digits and '_'");
    FieldType made = read_field_type(loading, *field, name, false);
    if (!made.type) {
      record.flawed.push_back(label);
      declared.push_back({field->key, detail::leaf_type(Kind::i32)});
      continue;
    }
    declared.push_back({field->key, *made.type, default_of(loading, *field, made, label)});
    record.notes.push_back(std::move(made.notes));
    record.inner_records.insert(record.inner_records.end(), made.inner_records.begin(),
                                made.inner_records.end());
  }
  loading.attempt(spot, [&] { record.type = &record_type(name, declared, unsaved); });
  return record;
}

bool read_into(Loading& loading, const Datum& datum, const Shape& shape, void* value) {
  if (datum.is(Form::flawed)) return false;
  return loading.attempt(datum.spot, [&] {
    loading.machine().push_kept(datum.slot);
    read_value(loading.machine(), -1, shape, value);
  });
}

std::vector<Parameter> read_field_values(Loading& loading, std::span<const Datum> entries,
                                         const Shape& record) {
  std::vector<Parameter> values;
  Value whole{*record.type};
  for (const Datum& entry : entries) {
    loading.attempt(entry.spot, [&] {
      const Shape& field = record.member(entry.key);
      void* value = static_cast<std::byte*>(whole.data()) + field.offset;
      if (read_into(loading, entry, field, value)) values.push_back({entry.key, to_json(*field.type, value)});
    });
  }
  return values;
}

}  // namespace orrery::script
