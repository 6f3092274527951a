#pragma once

/// What a hello asks for, checked. A mistake throws an `Error` whose message is for the client.

#include <orrery/host/rooms.hpp>

#include "server/rooms/rooms.hpp"

namespace orrery::server {

/// Short UTF-8 with no control characters, so that it can stand in any message.
bool is_plain_name(const std::string& text);
void require_plain_names(const Join& join);

/// In their one form of JSON. With a kind, they must be among its options.
std::vector<Parameter> checked_options(const Game& game, const RoomKind* kind,
                                       const std::vector<Parameter>& given);

std::vector<RoomListing> list_rooms(Rooms& rooms, const Game& game, const Join& join);

/// The best room for one who takes any, or nothing: the fullest that has space, and a loaded one first.
std::optional<std::string> choose_room(Rooms& rooms, const Game& game, const Caller& caller);

}  // namespace orrery::server
