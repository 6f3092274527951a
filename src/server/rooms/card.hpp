#pragma once

#include <optional>

#include <orrery/net/protocol.hpp>

namespace orrery::server {

/// What every node knows of a room, loaded or not.
struct RoomCard {
  RoomListing listing;
  bool is_private = false;
  bool is_running = false;  ///< Neither paused nor failed.
  bool is_loaded = false;   ///< A server that starts loads it again.
  std::uint32_t spectators = 0;
};

/// As JSON, without its name.
std::string to_text(const RoomCard& card);
/// Nothing for text that is no card.
std::optional<RoomCard> read_card(const std::string& room, const std::string& text);

/// The values of these parameters, each as its one form of JSON. `values` is all of a game's.
std::vector<Parameter> options_in(const Type& type, const void* values, std::span<const std::string> names);
bool has_options(const RoomListing& room, std::span<const Parameter> wanted);

}  // namespace orrery::server
