#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include <orrery/agents/signals.hpp>

/// Slow work, which a host runs for a game that has had `link_agents`.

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

}  // namespace orrery
