#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace orrery::detail {

/// What follows the first " = " of a function's signature, as GCC and Clang print it.
constexpr std::string_view template_argument(std::string_view signature) {
  signature.remove_prefix(signature.find(" = ") + 3);
  signature.remove_suffix(1);
  return signature;
}

template <class T>
constexpr const char* type_signature() {
  return __PRETTY_FUNCTION__;
}

template <auto Value>
constexpr const char* value_signature() {
  return __PRETTY_FUNCTION__;
}

/// The C++ name with its namespaces.
template <class T>
inline constexpr std::string_view cpp_name = template_argument(type_signature<T>());

/// Enumerators from 0 up to this are known by name; the others go by their number.
inline constexpr int named_enumerators = 128;

/// The qualified name of an enumerator, or nothing if none has that value.
template <class Enum, int Number>
constexpr std::string_view enumerator_name() {
  if constexpr (requires { typename std::integral_constant<Enum, static_cast<Enum>(Number)>; }) {
    const std::string_view name = template_argument(value_signature<static_cast<Enum>(Number)>());
    const std::size_t number_at = name.find_last_not_of("0123456789");
    if (number_at != std::string_view::npos && name[number_at] != ')') return name;
  }
  return {};
}

}  // namespace orrery::detail
