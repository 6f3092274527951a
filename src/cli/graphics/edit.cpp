#include <format>

#include <orrery/editor/editor.hpp>

#include "cli/commands.hpp"
#include "cli/stop_signals.hpp"

namespace orrery::cli {

void edit(const std::optional<LoadedGame>& own_game, const Arguments& arguments, const Console& console) {
  const StopSignals signals;
  EditorOptions options{.size = arguments.window_size, .must_stop = [&] { return signals.received(); }};
  for (const std::string& file : arguments.files) options.files.push_back(std::filesystem::absolute(file));
  const std::size_t unsaved = own_game
                                  ? orrery::edit(own_game->game, console.program(), options, own_game->make)
                                  : orrery::edit(*arguments.game, options);
  if (unsaved > 0) {
    console.warn(std::format("{} had unsaved changes, which the next start will offer back",
                             unsaved == 1 ? "a tab" : std::to_string(unsaved) + " tabs"));
  }
}

}  // namespace orrery::cli
