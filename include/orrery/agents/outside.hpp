#pragma once

/// Slow work, and what passes between a world's agents and whoever runs the world. A host does the latter for
/// a game that has had `link_agents`.

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include <orrery/agents/signals.hpp>

namespace orrery {

struct WorkContext {
  /// The same each time that this piece of work is issued, as after a crash. Give it to a service that must
  /// not do a thing twice.
  std::uint64_t key = 0;
  /// Nobody wants the result any longer.
  std::stop_token stop = {};
};

/// Says how to do the work that `Self::start_work` asks for with this type. `run` is called off the tick, on
/// any thread, and sees no world. What it returns is the agent's answer, and what it throws a `WorkFailed`.
void add_work(Game& game, const Type& request,
              std::function<Value(const void* request, const WorkContext&)> run);
/// `run(const Request&, const WorkContext&)` returns a signal.
template <class Request, class F>
void add_work(Game& game, F run) {
  add_work(game, detail::component_type<Request>(), [run](const void* request, const WorkContext& context) {
    return Value::of(run(*static_cast<const Request*>(request), context));
  });
}

/// An event: an agent has started slow work, or has come from another world with some pending.
struct WorkOrder {
  Recipient agent;  ///< With the number of its request.
  std::uint64_t key = 0;
  Packed request;
};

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
