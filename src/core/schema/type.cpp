#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include <orrery/core/detail/signature.hpp>
#include <orrery/core/error.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"

namespace orrery {
namespace detail {
namespace {

constexpr std::string_view leaf_names[] = {"bool", "i8",  "i16", "i32", "i64",  "u8",    "u16",
                                           "u32",  "u64", "f32", "f64", "text", "entity"};

/// What lives as long as the process. It is never destroyed, since static worlds may outlive any other
/// static.
struct Permanent {
  std::mutex mutex;
  std::deque<Type> types;
  std::deque<Signature> signatures;
  std::vector<const Type& (*)()> catalog;
};

Permanent& permanent() {
  static auto* const instance = new Permanent;
  return *instance;
}

std::string derived_name(const Type& type) {
  if (is_leaf(type.kind)) return std::string{leaf_names[static_cast<int>(type.kind)]};
  const std::string length = std::to_string(type.length);
  switch (type.kind) {
    case Kind::vector:
      return "vec" + length + "<" + type.element->name + ">";
    case Kind::quaternion:
      return "quat<" + type.element->name + ">";
    case Kind::array:
      return "array<" + type.element->name + "," + length + ">";
    case Kind::list:
      return "list<" + type.element->name + ">";
    case Kind::optional:
      return "optional<" + type.element->name + ">";
    default:
      return without_scopes(type.cpp_name);
  }
}

void derive_flags(Type& type) {
  type.has_bools = type.kind == Kind::boolean;
  type.has_entities = type.kind == Kind::entity;
  std::size_t packed_bytes = is_leaf(type.kind) ? type.size : 0;
  const auto include = [&](const Type& part, std::size_t count) {
    type.depth = std::max<std::uint8_t>(type.depth, part.depth + 1);
    type.has_bools |= part.has_bools;
    type.has_entities |= part.has_entities;
    if (part.packed) packed_bytes += count * part.size;
  };
  if (type.element) include(*type.element, type.kind == Kind::enumeration ? 1 : type.length);
  for (const Field& field : type.fields) include(*field.type, 1);
  type.trivial |= type.is_tag();
  type.unsaved &= !type.is_tag();
  type.packed = type.trivial && !type.unsaved && packed_bytes == type.size;
}

void derive_fingerprints(Type& type) {
  Bytes shape;
  Bytes layout;
  ByteWriter shape_out{shape};
  ByteWriter layout_out{layout};
  shape_out.fixed(type.kind);
  shape_out.varint(type.length);
  if (type.element) {
    shape_out.fixed(type.element->shape);
    layout_out.fixed(type.element->layout);
  }
  for (const Field& field : type.fields) {
    shape_out.text(field.name);
    shape_out.fixed(field.type->shape);
    layout_out.varint(field.offset);
    layout_out.fixed(field.type->layout);
  }
  for (const std::uint32_t fact : std::initializer_list<std::uint32_t>{
           type.size, type.alignment, type.trivial, type.unsaved, type.foreign_container}) {
    layout_out.varint(fact);
  }
  if (type.kind == Kind::opaque) layout_out.text(type.cpp_name);
  type.layout = hash_bytes(layout, hash_bytes(shape));
  type.shape = type.unsaved ? hash_text("unsaved") : hash_bytes(shape);
}

Type make_leaf(Kind kind) {
  if (kind == Kind::boolean) return native_type<bool>(kind);
  if (kind == Kind::text) return native_type<std::string>(kind);
  if (kind == Kind::entity) return native_type<Entity>(kind);
  return with_number(kind, [&]<class Number>(Number) { return native_type<Number>(kind); });
}

}  // namespace

std::uint32_t new_type_id() noexcept {
  static constinit std::atomic<std::uint32_t> next{1};
  return next++;
}

const Type& finish_type(Type type, std::uint32_t id) {
  type.id = id;
  if (type.name.empty()) type.name = derived_name(type);
  if (!type.cpp_name.empty()) {
    for (Enumerator& enumerator : type.enumerators) enumerator.name = without_scopes(enumerator.name);
  }
  derive_flags(type);
  if (type.depth > max_type_depth)
    throw Error{Code::limit, type.name + " nests more than 32 deep; flatten it"};
  derive_fingerprints(type);
  Permanent& kept = permanent();
  const std::scoped_lock lock{kept.mutex};
  return kept.types.emplace_back(std::move(type));
}

const Type& leaf_type(Kind kind) {
  static const auto leaves = [] {
    std::array<const Type*, std::size(leaf_names)> made{};
    for (std::size_t at = 0; at < made.size(); ++at)
      made[at] = &finish_type(make_leaf(static_cast<Kind>(at)), new_type_id());
    return made;
  }();
  return *leaves.at(static_cast<std::size_t>(kind));
}

const Signature& make_signature(Terms terms) {
  Permanent& kept = permanent();
  const std::scoped_lock lock{kept.mutex};
  return kept.signatures.emplace_back(
      Signature{static_cast<std::uint32_t>(kept.signatures.size()), std::move(terms)});
}

CatalogEntry::CatalogEntry(const Type& (*type)()) noexcept : type_(type) {
  const std::scoped_lock lock{permanent().mutex};
  permanent().catalog.push_back(type);
}

CatalogEntry::~CatalogEntry() {
  const std::scoped_lock lock{permanent().mutex};
  std::erase(permanent().catalog, type_);
}

const Type* find_in_catalog(const Type& described) {
  std::unique_lock lock{permanent().mutex};
  const auto catalog = permanent().catalog;
  lock.unlock();  // Reflecting takes a type's own guard first, and then this lock.
  const Type* found = nullptr;
  for (const auto reflected : catalog) {
    const Type& type = reflected();
    if (type.name != described.name || type.shape != described.shape) continue;
    if (found && found->cpp_name != type.cpp_name) return nullptr;
    if (!found) found = &type;
  }
  return found;
}

}  // namespace detail

const Field& Type::field(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  if (found != fields.end()) return *found;
  throw Error{Code::not_found, name + " has no field " + detail::quote(field_name) + "; " +
                                   detail::suggest(field_name, detail::names_of(fields))};
}

std::string describe(const Type& type) {
  if (type.kind != Kind::record) return type.name;
  std::string fields;
  for (const Field& field : type.fields) {
    fields += (fields.empty() ? " " : ", ") + field.name + ": " + describe(*field.type);
  }
  return type.name + " {" + fields + " }";
}

}  // namespace orrery
