#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery::detail {

/// "a::Pair<b::X, int>" gives "Pair<X,int>", and "main()::Local" gives "Local".
std::string without_scopes(std::string_view cpp_name);

/// The end of a message about an unknown name: the nearest valid one, or else the choices.
std::string suggest(std::string_view unknown, const std::vector<std::string_view>& valid);

/// The `name` of each item, or of what each points to.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    if constexpr (requires { item->name; }) {
      names.push_back(item->name);
    } else {
      names.push_back(item.name);
    }
  }
  return names;
}

inline std::string quote(std::string_view name) { return "'" + std::string{name} + "'"; }

}  // namespace orrery::detail
