#pragma once

#include <orrery/core/value.hpp>

namespace orrery {

/// A struct or a `Value`, as the parameter of a call that takes any type. It owns nothing: never store one.
struct ValueView {
  template <class T>
    requires std::is_aggregate_v<T>
  ValueView(const T& value) : type(&detail::component_type<T>()), data(&value) {}
  ValueView(const Value& value) : type(&value.type()), data(value.data()) {}
  ValueView(const Type& value_type, const void* value) : type(&value_type), data(value) {}

  const Type* type;
  const void* data;
};

}  // namespace orrery
