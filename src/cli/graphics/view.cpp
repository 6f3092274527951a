#include "cli/commands.hpp"
#include "cli/graphics/make_renderer.hpp"
#include "cli/graphics/viewer.hpp"
#include "cli/session.hpp"
#include "cli/stop_signals.hpp"
#include "cli/watcher.hpp"

namespace orrery::cli {
namespace {

Window open_window(const Arguments& arguments) try {
  const glm::uvec2 size = arguments.window_size.value_or(glm::uvec2{1280, 800});
  return Window{"Orrery", size.x, size.y};
} catch (const Error& error) {
  throw Error{error.code(),
              error.what() + std::string{". To draw into a file, use run with --picture FILE.png"}};
}

}  // namespace

void view(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  Session session{game, arguments};
  Watcher watcher{session, game, arguments, console};
  const StopSignals signals;
  Window window = open_window(arguments);
  Renderer renderer = make_renderer(game.game, console, report);
  session.open(console);

  if (Host& host = session.host(); !host.worlds().empty()) {
    Viewer viewer{
        window, renderer, host, game.needs_framing, Playback{game.game.tick_rate(), arguments.paused},
        console};
    console.say("Drawing with " + renderer.adapter());
    console.say(Viewer::help);
    const auto tick = [&] {
      if (!host.held_up_by().empty()) return;
      for (const Failure& failure : host.step()) console.warn(to_string(failure));
    };
    const Deadline deadline{arguments.seconds};
    while (viewer.turn(tick) && !signals.received() && !deadline.passed()) {
      if (watcher.look()) viewer.note_reload(session.game());
      session.poll_store();
    }
  }

  session.close();
  session.report_worlds(report);
  if (arguments.store) report.summary.push_back(session.store_summary());
}

}  // namespace orrery::cli
