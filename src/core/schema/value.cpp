#include <orrery/core/value.hpp>

#include <orrery/core/error.hpp>

#include "core/schema/kinds.hpp"

namespace orrery {

using namespace detail;

namespace {

void* make_value(const Type& type, const void* source) {
  const std::align_val_t alignment{type.alignment};
  void* data = ::operator new(type.size, alignment);
  try {
    source ? copy_values(type, data, source) : construct_values(type, data);
  } catch (...) {
    ::operator delete(data, alignment);
    throw;
  }
  return data;
}

}  // namespace

Value::Value(const Type& type) : Value(type, nullptr) {}

Value::Value(const Type& type, const void* source) : type_(&type), data_(make_value(type, source)) {}

Value::~Value() {
  if (!data_) return;
  destroy_values(*type_, data_);
  ::operator delete(data_, std::align_val_t{type_->alignment});
}

void Value::require_layout(const Type& wanted) const {
  if (wanted.layout == type_->layout) return;
  throw Error{Code::type_conflict, "this value is a " + describe(*type_) + ", not a " + describe(wanted)};
}

bool equal_values(const Type& type, const void* left, const void* right) {
  if (type.packed) return std::memcmp(left, right, type.size) == 0;
  if (type.kind == Kind::text)
    return *static_cast<const std::string*>(left) == *static_cast<const std::string*>(right);
  if (type.kind == Kind::enumeration) return equal_values(*type.element, left, right);
  if (type.element) {
    const Elements ours{type, left};
    const Elements theirs{type, right};
    if (ours.size != theirs.size) return false;
    if (ours.type.packed)
      return ours.size == 0 || std::memcmp(ours.data, theirs.data, ours.size * ours.type.size) == 0;
    for (std::size_t at = 0; at < ours.size; ++at) {
      if (!equal_values(ours.type, ours.at(at), theirs.at(at))) return false;
    }
  }
  for (const Field& field : type.fields) {
    if (!equal_values(*field.type, offset_by(left, field.offset), offset_by(right, field.offset)))
      return false;
  }
  return true;
}

std::vector<const Field*> changed_fields(const Type& type, const void* before, const void* after) {
  std::vector<const Field*> changed;
  for (const Field& field : type.fields) {
    if (!equal_values(*field.type, offset_by(before, field.offset), offset_by(after, field.offset))) {
      changed.push_back(&field);
    }
  }
  return changed;
}

void visit_entities(const Type& type, void* value, FunctionRef<void(Entity&)> visit) {
  if (!type.has_entities) return;
  if (type.kind == Kind::entity) return visit(*static_cast<Entity*>(value));
  if (type.element) {
    const Elements elements{type, value};
    for (std::size_t at = 0; at < elements.size; ++at) visit_entities(elements.type, elements.at(at), visit);
  }
  for (const Field& field : type.fields) visit_entities(*field.type, offset_by(value, field.offset), visit);
}

}  // namespace orrery
