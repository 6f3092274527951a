#include <orrery/core/error.hpp>
#include <orrery/server/server.hpp>

#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/stop_signals.hpp"
#include "cli/watcher.hpp"

namespace orrery::cli {
namespace {

Server listen(Host& host, const Address& address) {
  try {
    return Server{host, {.listen = address}};
  } catch (const Error& error) {
    if (error.code() == Code::invalid_argument) throw UsageError{std::string{"--listen: "} + error.what()};
    throw;
  }
}

}  // namespace

void serve(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  Session session{game, arguments};
  Watcher watcher{session, game, arguments, console};
  Server server = listen(session.host(), arguments.server.listen);
  const StopSignals signals;
  session.open(console, [&](const World& world) { return !server.has_clients(world.name()); });

  if (const std::size_t worlds = session.host().worlds().size(); worlds > 0 || arguments.watch) {
    if (game.game.replicated().empty()) {
      console.warn(
          "the game replicates no component, so clients will see nothing. Say who may see one, or call "
          "Game::replicate");
    }
    console.say("Serving " + count_of(worlds, "world") + " at ws://" + to_string(server.address()));
    const Deadline deadline{arguments.seconds};
    const auto keep_going = [&] {
      watcher.look();
      return !signals.received() && !deadline.passed();
    };
    server.run(keep_going, [&](std::span<const Failure> failures) {
      for (const Failure& failure : failures) console.warn(to_string(failure));
    });
  }

  session.close();
  session.report_worlds(report);
  if (arguments.store) report.summary.push_back(session.store_summary());
}

}  // namespace orrery::cli
