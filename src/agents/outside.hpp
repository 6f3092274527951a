#pragma once

#include <span>
#include <vector>

#include <orrery/agents/work.hpp>

/// What passes between a world's agents and the host that runs it.

namespace orrery {

/// An event: an agent has started slow work, or has come from another world with some pending.
struct WorkOrder {
  Recipient agent;  ///< With the number of its request.
  std::uint64_t key = 0;
  Packed request;
};
/// This leaves the plain name to games.
template <>
inline constexpr std::string_view declared_name<WorkOrder> = "AgentWorkOrder";

/// What the world's agents still wait for.
std::vector<WorkOrder> pending_work(const WorldView& world);

/// Does the work on this thread, and returns the input that answers it. An answer that comes twice or late is
/// dropped.
Signal do_work(const Game& game, const WorkOrder& order, const std::stop_token& stop = {});

/// An event: a signal for another world. It enters that as a `Signal`, with `from.world` set and `to.world`
/// empty. Entities in its content are still ids of the sender's world.
struct OutgoingSignal {
  Signal signal;
};

/// Says that something carries each `OutgoingSignal`. Without it, sending to another world is an error.
void allow_outgoing_signals(Game& game);

/// Hands the signals that wait for `originals` to their `copies`, which `copy` has made in `to`, and sets the
/// copies' timers by that world's clock. With `moved`, the signals are taken out of `from`. `transfer` does
/// this.
void carry_signals(World& from, std::span<const Entity> originals, World& to, std::span<const Handle> copies,
                   bool moved);

}  // namespace orrery
