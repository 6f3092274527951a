#include <orrery/core/error.hpp>
#include <orrery/server/server.hpp>

#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/stop_signals.hpp"
#include "cli/watcher.hpp"
#include "script/game_files.hpp"
#include "server/edge/log.hpp"

namespace orrery::cli {
namespace {

using server::Level;

ServerOptions options_of(const Arguments& arguments, const Console& console) {
  ServerOptions options = arguments.server;
  options.title = arguments.game ? title_of(*arguments.game) : console.program();
  options.parameters = arguments.parameters;
  options.settings = arguments.settings;
  options.loss = allowed_loss(arguments);
  if (options.public_folder.empty() && arguments.game && script::names_game(*arguments.game)) {
    const std::filesystem::path game = *arguments.game;
    const std::filesystem::path own =
        (std::filesystem::is_directory(game) ? game : game.parent_path()) / "public";
    if (std::filesystem::is_directory(own)) options.public_folder = own;
  }
  return options;
}

Server listen(Host& host, const Game& game, const ServerOptions& options) try {
  return Server{host, game, options};
} catch (const Error& error) {
  if (error.code() == Code::invalid_argument) throw UsageError{error.what()};
  throw;
}

std::string invitation(Address address) {
  const std::string socket = to_url(address);
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  return "open http" + to_url(address).substr(2) + "/ to play, or connect a client to " + socket;
}

}  // namespace

void serve(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  const server::Log log;
  const Console logged{console.program(),
                       [&](std::string_view text) { log.write(Level::warning, "notice", {{"text", text}}); }};
  Session session{game, arguments};
  Watcher watcher{session, game, arguments, console};
  const ServerOptions options = options_of(arguments, console);
  Server server = listen(session.host(), game.game, options);
  const StopSignals signals;
  session.open(arguments.watch ? console : logged,
               [&](const World& world) { return !server.has_clients(world.name()); });

  if (session.has_started() || arguments.watch) {
    if (Store* store = session.store()) server.use_store(*store);
    if (game.game.replicated().empty()) {
      logged.warn(
          "the game replicates no component, so clients will see nothing. Say who may see one, or call "
          "Game::replicate");
    }
    console.say("Serving " + options.title + ": " + invitation(server.address()));
    log.write(Level::info, "serving",
              {{"url", to_url(server.address())}, {"rooms", session.host().worlds().size()}});
    const Deadline deadline{arguments.seconds};
    const auto keep_going = [&] {
      if (watcher.look()) server.set_game(session.game());
      return !signals.received() && !deadline.passed();
    };
    server.run(keep_going, [](std::span<const Failure>) {});
    log.write(Level::info, "stopping");
  }

  session.close();
  session.report_worlds(report);
  if (arguments.store) report.summary.push_back(session.store_summary());
}

}  // namespace orrery::cli
