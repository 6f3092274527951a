#pragma once

/// Spawning from values whose types are known only at run time.

#include <span>

#include <orrery/core/value.hpp>

#include "core/world/components.hpp"

namespace orrery::detail {

inline const Bundle& bundle_of(Registry& registry, std::span<const Value> values) {
  std::vector<const Type*> types;
  for (const Value& value : values) types.push_back(&value.type());
  return registry.bundle(std::move(types));
}

inline void fill_places(std::span<void* const> places, std::span<Value> values) noexcept {
  for (std::size_t at = 0; at < values.size(); ++at)
    fill_place(values[at].type(), places[at], values[at].data());
}

}  // namespace orrery::detail
