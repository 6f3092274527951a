#pragma once

/// What a world's rules can ask of their host. A request leaves through the outbox, so the game must take
/// messages, and a tick that is undone has asked nothing. The host does them in order, after the tick. Each
/// call returns the message's number, and the host answers with a `WorldRequestDone`.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/messages.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

struct WorldRequestDone {
  std::string world;
  std::string error;  ///< Empty if it was done. Otherwise nothing has changed.
};

struct NewWorld {
  std::string name;
  std::optional<std::uint64_t> seed = {};  ///< The default follows from the asking world's seed and `name`.
  std::vector<Parameter> parameters = {};  ///< Set over those of `kind`, or with none, the asking world's.
  std::string kind = {};                   ///< Of room. The default is the asking world's, if it has one.
  bool is_private = false;                 ///< Makes it a private room, even if the asking world is no room.
};

/// Asks for a world of the same game, with the asking world's settings.
std::uint64_t create_world(Outbox& outbox, NewWorld wanted);
/// Asks that these entities be transferred, with all that is under them. They stay until the tick has ended.
std::uint64_t move_to_world(Outbox& outbox, std::vector<Entity> roots, std::string world);

/// Asks for an alarm: once `delay` has passed on the wall clock, the world gets `payload` as a reply to this
/// message, and nothing else answers it. That wakes the world, also if it is unloaded or the process has been
/// restarted. A world has at most `WorldSettings::max_waiting` alarms, and one more comes back `Undelivered`.
std::uint64_t set_alarm(Outbox& outbox, Seconds delay, ValueView payload);

}  // namespace orrery
