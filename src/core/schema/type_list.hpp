#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <orrery/core/type.hpp>

namespace orrery::detail {

/// In a list that is sorted by name, as `Game::types` is. Null if none has the name.
inline const Type* type_named(const std::vector<const Type*>& types, const std::string& name) {
  const auto found = std::ranges::lower_bound(types, name, {}, &Type::name);
  return found != types.end() && (*found)->name == name ? *found : nullptr;
}

}  // namespace orrery::detail
