#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <orrery/core/reflect.hpp>

namespace orrery::detail {

inline constexpr std::size_t max_parameters = 16;

/// What a parameter asks for. Those up to `without` select rows, and the next three only read.
enum class Use : std::uint8_t {
  entity,
  read,
  write,
  read_optional,
  write_optional,
  with,
  without,
  random,
  read_resource,
  read_world,
  write_resource,
  read_events,
  emit,
  changes,
  lookup,
  commands,
  write_world,
  read_service,
  write_service,
};

struct Term {
  Use use = Use::entity;
  std::uint8_t slot = 0;  ///< The position of the parameter.
  const Type* type = nullptr;
  std::string_view service = {};
};

using Terms = std::vector<Term>;

/// A list of terms that is fixed at compile time. A game finds its cached plan by the id.
struct Signature {
  std::uint32_t id;
  Terms terms;
};

/// Numbers the terms and keeps them for good.
ORRERY_NO_DANGLING const Signature& make_signature(Terms terms);

/// The components of one `spawn`, in the order of its arguments.
template <class... Components>
const Signature& bundle_signature() {
  static const Signature& signature = make_signature({Term{Use::write, 0, &component_type<Components>()}...});
  return signature;
}

/// Moves each value to the uninitialised place that a world or a command buffer gave for it.
template <class... Components>
void move_into([[maybe_unused]] void* const* places, Components&... values) noexcept {
  const auto move_one = []<class T>([[maybe_unused]] void* place, [[maybe_unused]] T& value) {
    if constexpr (!std::is_empty_v<T> || !std::is_aggregate_v<T>) new (place) T(std::move(value));
  };
  (move_one(*places++, values), ...);
  static_cast<void>(move_one);
}

}  // namespace orrery::detail
