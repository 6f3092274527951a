#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/core/function_ref.hpp>
#include <orrery/core/reflect.hpp>

namespace orrery {

/// An object of a type that is known only at run time.
class Value {
 public:
  /// The type's default value.
  explicit Value(const Type& type);
  /// A copy of the object at `source`.
  Value(const Type& type, const void* source);
  template <class T>
  static Value of(const T& source) {
    return {type_of<T>(), &source};
  }

  Value(const Value& other) : Value(*other.type_, other.data_) {}
  Value(Value&& other) noexcept : type_(other.type_), data_(std::exchange(other.data_, nullptr)) {}
  Value& operator=(Value other) noexcept {
    std::swap(type_, other.type_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Value();

  const Type& type() const { return *type_; }
  void* data() { return data_; }
  const void* data() const { return data_; }

  /// Throws `Code::type_conflict` unless the value is laid out as a `T`.
  template <class T>
  const T& as() const {
    require_layout(type_of<T>());
    return *static_cast<const T*>(data_);
  }

 private:
  void require_layout(const Type& wanted) const;

  const Type* type_;
  void* data_;
};

/// Floats compare by their bits. Padding and opaque fields are ignored.
bool equal_values(const Type& type, const void* left, const void* right);
/// The fields of a record that differ.
std::vector<const Field*> changed_fields(const Type& type, const void* before, const void* after);
/// Calls `visit` on every entity reference in a value, however deep.
void visit_entities(const Type& type, void* value, FunctionRef<void(Entity&)> visit);

/// The binary form: fields in order, little-endian, with varint lengths. An unsaved value takes no bytes.
Bytes to_bytes(const Type& type, const void* value);
/// Overwrites a live `value`. Throws `Code::bad_data`, also if bytes are left over.
void from_bytes(ByteView bytes, const Type& type, void* value);

/// Floats are exact; "nan", "inf" and "-inf" are strings. An entity is "12v3", or null.
std::string to_json(const Type& type, const void* value);
/// Overwrites the fields that the text names, or none if it throws `Code::bad_data`.
void from_json(std::string_view json, const Type& type, void* value);

template <class T>
std::string to_json(const T& value) {
  return to_json(type_of<T>(), &value);
}

template <class T>
T from_json(std::string_view json) {
  T value{};
  from_json(json, type_of<T>(), &value);
  return value;
}

template <class T>
Bytes to_bytes(const T& value) {
  return to_bytes(type_of<T>(), &value);
}

template <class T>
T from_bytes(ByteView bytes) {
  T value{};
  from_bytes(bytes, type_of<T>(), &value);
  return value;
}

}  // namespace orrery
