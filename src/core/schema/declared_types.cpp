/// Types that are declared at run time.

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <orrery/core/error.hpp>
#include <orrery/core/value.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/described_types.hpp"
#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"
#include "core/schema/value_list.hpp"

namespace orrery {

using namespace detail;

namespace {

/// Declaring the same thing again gives the same type, so that loads and reloads add nothing.
const Type& intern(
    Type type, const std::string& defaults = {}, FunctionRef<void(Type&)> complete = [](Type&) {}) {
  Bytes key;
  ByteWriter out{key};
  out.fixed(type.kind);
  out.text(type.name);
  out.text(defaults);
  out.varint(type.unsaved);
  out.varint(type.length);
  out.varint(type.element ? type.element->id : 0);
  for (const Field& field : type.fields) {
    out.text(field.name);
    out.varint(field.type->id);
  }
  for (const Enumerator& enumerator : type.enumerators) {
    out.text(enumerator.name);
    out.fixed(enumerator.value);
  }
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<std::string, const Type*>;
  const std::string key_text{reinterpret_cast<const char*>(key.data()), key.size()};
  const std::scoped_lock lock{mutex};
  if (const auto found = known.find(key_text); found != known.end()) return *found->second;
  complete(type);
  return *known.emplace(key_text, &finish_type(std::move(type), new_type_id())).first->second;
}

std::uint32_t checked_size(std::size_t size, const std::string& name) {
  if (size <= max_type_size) return static_cast<std::uint32_t>(size);
  throw Error{Code::limit, name + " would take more than 16 MiB; use a list for what is long"};
}

template <class Items>
void require_distinct_names(const std::string& owner, const Items& items) {
  if (owner.empty()) throw Error{Code::invalid_argument, "a declared type needs a name"};
  std::set<std::string_view> seen;
  for (const std::string_view name : names_of(items)) {
    if (name.empty() || !seen.insert(name).second) {
      throw Error{Code::invalid_argument,
                  owner + " has an empty or repeated name, " + quote(name) + "; rename it"};
    }
  }
}

/// Calls `act(field type, offset)` for each field, and destroys those done in `to` if one throws.
template <class Act>
void make_fields(const Type& type, void* to, Act act) {
  all_or_none(
      type.fields.size(), [&](std::size_t at) { act(*type.fields[at].type, type.fields[at].offset); },
      [&](std::size_t at) { destroy_values(*type.fields[at].type, offset_by(to, type.fields[at].offset)); });
}

void copy_record(const Type& type, void* to, const void* from) {
  make_fields(type, to, [&](const Type& field, std::size_t offset) {
    copy_values(field, offset_by(to, offset), offset_by(from, offset));
  });
}

constexpr Type::Lifecycle record_lifecycle{
    [](const Type& type, void* to) { copy_values(type, to, type.prototype); }, copy_record,
    [](const Type& type, void* to, void* from) noexcept {
      for (const Field& field : type.fields) {
        move_value(*field.type, offset_by(to, field.offset), offset_by(from, field.offset));
      }
    },
    [](const Type& type, void* value) noexcept {
      for (const Field& field : type.fields) destroy_values(*field.type, offset_by(value, field.offset));
    }};

/// For a record that has no prototype.
void construct_fields(const Type& type, void* to) {
  std::memset(to, 0, type.size);
  make_fields(type, to,
              [&](const Type& field, std::size_t offset) { construct_values(field, offset_by(to, offset)); });
}

constexpr Type::Lifecycle array_lifecycle{
    [](const Type& type, void* to) { construct_values(*type.element, to, type.length); },
    [](const Type& type, void* to, const void* from) { copy_values(*type.element, to, from, type.length); },
    [](const Type& type, void* to, void* from) noexcept {
      const Elements targets{type, to};
      const Elements sources{type, from};
      for (std::size_t at = 0; at < type.length; ++at)
        move_value(*type.element, targets.at(at), sources.at(at));
    },
    [](const Type& type, void* value) noexcept { destroy_values(*type.element, value, type.length); }};

const Type& fixed_array(Kind kind, const Type& element, std::uint32_t length) {
  if (length == 0) throw Error{Code::invalid_argument, "an array of " + element.name + " needs a length"};
  Type type;
  type.kind = kind;
  type.element = &element;
  type.length = length;
  type.size = checked_size(std::size_t{length} * element.size, "an array of " + element.name);
  type.alignment = element.alignment;
  type.trivial = element.trivial;
  type.lifecycle = array_lifecycle;
  return intern(std::move(type));
}

template <class... Elements>
const Type* native_sequence(Kind kind, const Type& element) {
  const Type* found = nullptr;
  const auto consider = [&]<class E>(std::type_identity<E>) {
    if (type_of<E>().layout != element.layout) return;
    if (kind == Kind::optional) found = &type_of<std::optional<E>>();
    if constexpr (!std::is_same_v<E, bool>) {
      if (kind == Kind::list) found = &type_of<std::vector<E>>();
    }
  };
  (consider(std::type_identity<Elements>{}), ...);
  return found;
}

const Type& sequence_type(Kind kind, const Type& element) {
  if (const Type* native =
          native_sequence<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                          std::uint16_t, std::uint32_t, std::uint64_t, float, double, std::string, Entity,
                          glm::vec2, glm::vec3, glm::vec4, glm::quat>(kind, element)) {
    return *native;
  }
  Type type;
  type.kind = kind;
  type.element = &element;
  type.size = sizeof(ValueList);
  type.alignment = alignof(ValueList);
  type.foreign_container = true;
  type.lifecycle = {[](const Type& self, void* to) { new (to) ValueList{*self.element}; },
                    [](const Type&, void* to, const void* from) {
                      new (to) ValueList{*static_cast<const ValueList*>(from)};
                    },
                    [](const Type&, void* to, void* from) noexcept {
                      new (to) ValueList{std::move(*static_cast<ValueList*>(from))};
                    },
                    [](const Type&, void* list) noexcept { static_cast<ValueList*>(list)->~ValueList(); }};
  type.sequence = {
      [](const void* list) { return static_cast<const ValueList*>(list)->size(); },
      [](const void* list) { return static_cast<const ValueList*>(list)->at(0); },
      [](const Type&, void* list, std::size_t size) { static_cast<ValueList*>(list)->resize(size); }};
  return intern(std::move(type));
}

std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

void make_prototype(Type& type, std::vector<Value>& defaults) {
  void* prototype = ::operator new(type.size, std::align_val_t{type.alignment});
  std::memset(prototype, 0, type.size);
  for (std::size_t at = 0; at < defaults.size(); ++at) {
    move_value(defaults[at].type(), offset_by(prototype, type.fields[at].offset), defaults[at].data());
  }
  type.prototype = prototype;
}

Type lay_out_record(const std::string& name, const std::vector<FieldDeclaration>& fields) {
  require_distinct_names(name, fields);
  Type type;
  type.kind = Kind::record;
  type.name = name;
  type.trivial = true;
  type.lifecycle = record_lifecycle;
  for (const FieldDeclaration& field : fields) {
    const auto offset = static_cast<std::uint32_t>(round_up(type.size, field.type.alignment));
    type.fields.push_back({field.name, &field.type, offset});
    type.size = checked_size(std::size_t{offset} + field.type.size, name);
    type.alignment = std::max(type.alignment, field.type.alignment);
    type.trivial &= field.type.trivial;
  }
  type.size = static_cast<std::uint32_t>(round_up(std::max(type.size, 1U), type.alignment));
  return type;
}

bool can_hold(const Type& integer, std::int64_t value) {
  if (integer.kind == Kind::boolean) return value == 0 || value == 1;
  return integer.size == sizeof value || with_number(integer.kind, [&]<class Number>(Number) {
           return static_cast<double>(static_cast<Number>(value)) == static_cast<double>(value);
         });
}

}  // namespace

const Type& record_type(const std::string& name, const std::vector<FieldDeclaration>& fields, bool unsaved) {
  Type type = lay_out_record(name, fields);
  type.unsaved = unsaved;
  std::vector<Value> defaults;
  std::string defaults_text;
  for (const FieldDeclaration& field : fields) {
    defaults_text += field.default_json + '\0';
    Value& value = defaults.emplace_back(field.type);
    try {
      if (!field.default_json.empty()) from_json(field.default_json, field.type, value.data());
    } catch (const Error& error) {
      throw Error{error.code(), "the default of " + name + "." + field.name + " is wrong: " + error.what()};
    }
  }
  return intern(std::move(type), defaults_text, [&](Type& made) { make_prototype(made, defaults); });
}

const Type& detail::described_record(const std::string& name, const std::vector<FieldDeclaration>& fields) {
  constexpr std::uint32_t largest_prototype = 1024;
  Type type = lay_out_record(name, fields);
  if (type.size <= largest_prototype) return record_type(name, fields);
  type.lifecycle.construct = construct_fields;
  return intern(std::move(type));
}

const Type& enumeration_type(const std::string& name, const Type& integer,
                             const std::vector<Enumerator>& enumerators) {
  require_distinct_names(name, enumerators);
  if (!is_integer(integer.kind) && integer.kind != Kind::boolean) {
    throw Error{Code::invalid_argument, name + " needs an integer type, not " + integer.name};
  }
  for (const Enumerator& enumerator : enumerators) {
    if (can_hold(integer, enumerator.value)) continue;
    throw Error{Code::invalid_argument, name + "::" + enumerator.name + " is " +
                                            std::to_string(enumerator.value) + ", which no " + integer.name +
                                            " can be; give it a wider integer"};
  }
  Type type;
  type.kind = Kind::enumeration;
  type.name = name;
  type.element = &integer;
  type.enumerators = enumerators;
  type.size = integer.size;
  type.alignment = integer.alignment;
  type.trivial = true;
  type.lifecycle.construct = integer.lifecycle.construct;
  return intern(std::move(type));
}

const Type& array_type(const Type& element, std::uint32_t length) {
  return fixed_array(Kind::array, element, length);
}
const Type& list_type(const Type& element) { return sequence_type(Kind::list, element); }
const Type& optional_type(const Type& element) { return sequence_type(Kind::optional, element); }

const Type& detail::vector_type(Kind kind, const Type& element, std::uint32_t length) {
  if (element.kind > Kind::f64 || length > 4 || (kind == Kind::quaternion && length != 4)) {
    throw Error{Code::invalid_argument, "no vector or quaternion is " + std::to_string(length) + " of " +
                                            element.name + "; use an array"};
  }
  return fixed_array(kind, element, length);
}

const Type& detail::unsaved_placeholder(const std::string& name) {
  Type type = native_type<char>(Kind::opaque);
  type.name = name;
  type.unsaved = true;
  return intern(std::move(type));
}

}  // namespace orrery
