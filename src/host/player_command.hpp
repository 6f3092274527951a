#pragma once

/// What passes between a server and the system that `add_players` gives a game.

#include <cstdint>
#include <string>
#include <vector>

#include <orrery/core/world_view.hpp>

namespace orrery::detail {

/// The one kind of input from players, so that all that they do stays in order.
struct PlayerCommand {
  enum class Kind : std::uint8_t {
    join,
    leave,
    send,
    connect,  ///< A join through a server. For a player who is there, it only ends being away.
    drop,     ///< The player is away.
    admin,    ///< An admin's input. `player` is empty.
  };

  Kind kind = Kind::join;
  std::string player;
  std::string name = {};  ///< Of one who joins.
  std::uint64_t number = 0;
  std::string type = {};
  std::uint64_t shape = 0;
  std::vector<std::uint8_t> body = {};  ///< The input, or the profile of one who joins.
  std::uint64_t seen_tick = 0;
};

/// An event, for a remote player who has left.
struct PlayerLeft {
  std::string player;
  std::vector<std::uint8_t> profile;  ///< As the leave hooks left it.
};

bool takes_players(const Game& game);

}  // namespace orrery::detail

/// A game may well have a `PlayerLeft` of its own.
template <>
inline constexpr std::string_view orrery::declared_name<orrery::detail::PlayerLeft> = "RemotePlayerLeft";
