#pragma once

#include <atomic>
#include <cstdint>
#include <format>
#include <map>
#include <orrery/core/error.hpp>

namespace orrery::render {

/// Unique in the process, so that one renderer refuses another's ids, and rising.
template <class Id>
Id new_id() {
  static std::atomic<std::uint64_t> last{0};
  return Id{++last};
}

[[noreturn]] inline void refuse_id(std::string_view kind) {
  throw Error{Code::not_found,
              std::format("this renderer has no such {}; it was removed, or is another renderer's", kind)};
}

template <class Map>
auto& entry_of(Map& map, typename Map::key_type id, std::string_view kind) {
  const auto found = map.find(id);
  if (found == map.end()) refuse_id(kind);
  return found->second;
}

}  // namespace orrery::render
