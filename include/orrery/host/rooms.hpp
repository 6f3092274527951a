#pragma once

/// The kinds of room that a server makes of a game. A room is a world.

#include <cstdint>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

/// What becomes of a room that has had no player and no spectator for `RoomKind::empty_for`.
enum class WhenEmpty : std::uint8_t {
  erase,   ///< With its history.
  unload,  ///< It waits in the store for the next client. A server with no store keeps it.
  keep,
};

struct RoomKind {
  std::string name = "room";
  std::string doc = {};
  std::uint32_t capacity = 16;  ///< Players, with those who are away.
  std::uint32_t spectators = 16;
  WhenEmpty when_empty = WhenEmpty::unload;
  Seconds empty_for{30};
  /// How long the entity of a player who has lost the connection waits.
  Seconds grace{30};
  /// Values of the game's parameters.
  std::vector<Parameter> parameters = {};
  /// The parameters that clients see in the list of rooms, filter by, and may set in a room that they make.
  std::vector<std::string> options = {};
  bool made_by_clients = true;
};

/// A resource of each world that was made as a room. Rules may change the last two at any time.
struct RoomState {
  std::string kind;
  bool is_private = false;  ///< It is in no list, and only a client that knows its name can join it.
  bool is_locked = false;   ///< No new player joins, unless rules move one in.
};

/// Lets the game's worlds take players. Declare the parameters first. Throws `Code::invalid_argument` for a
/// name that is empty or taken, a parameter that the game lacks or cannot take, and a negative time.
void add_room_kind(Game& game, RoomKind kind);
/// In the order of adding, or else one default kind. A world with no `RoomState` is of the first, and is
/// kept.
std::vector<RoomKind> room_kinds_of(const Game& game);
bool declares_room_kinds(const Game& game);
/// The empty name is the first kind's. Throws `Code::not_found` with the nearest name.
RoomKind room_kind_of(const Game& game, std::string_view name);

/// Null for a world that was not made as a room, where rules may still have set a `RoomState` with no kind.
const RoomState* room_of(const WorldView& world);
/// A new world with its `RoomState`, which the start hooks see. Its parameters are the kind's, and over them
/// those of `options`. Throws for one that is out of its range.
World make_room(const Game& game, const RoomState& room, WorldOptions options);

}  // namespace orrery
