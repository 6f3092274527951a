#pragma once

/// What a host hands to its store for a world that it cannot reach itself.

#include "host/roster.hpp"

namespace orrery::detail {

struct Missive {
  enum class Kind : std::uint8_t {
    message,
    answer,    ///< From a host, to a world's message.
    parcel,    ///< `message` has only the two worlds and the request's number.
    returned,  ///< A parcel on its way back to `message.from`.
    release,   ///< Asks a room to let `players` go.
  };

  Kind kind = Kind::message;
  Message message = {};
  std::uint64_t node = 0;   ///< That sent it.
  std::uint64_t rules = 0;  ///< Of the world that sent it, or 0.
  std::vector<std::string> players = {};
  std::vector<Entity> roots = {};
  std::vector<std::uint8_t> entities = {};  ///< A snapshot of a world that holds nothing else.
  std::string refusal = {};
};

/// Takes entities out of a world, and posts them. If it throws, nothing has changed.
void send_parcel(Roster& roster, Hosted& sender, std::span<const Entity> roots, const std::string& to,
                 std::uint64_t request);
/// `box` is the parcel's entities, in the receiver's game. One that is `returned` passes any budget. If it
/// throws, nothing has changed.
void take_parcel(Roster& roster, Hosted& receiver, const Missive& parcel, World box);

}  // namespace orrery::detail
