#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace orrery::detail {

/// The one kind of input from players, so that all that they do stays in order.
struct PlayerCommand {
  enum class Kind : std::uint8_t { join, leave, send };

  Kind kind = Kind::join;
  std::string player;
  std::string name = {};  ///< Of one who joins.
  std::uint64_t number = 0;
  std::string type = {};
  std::uint64_t shape = 0;
  std::vector<std::uint8_t> body = {};
};

}  // namespace orrery::detail
