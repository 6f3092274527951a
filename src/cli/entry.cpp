#include <orrery/main.hpp>

#include <algorithm>
#include <filesystem>
#include <span>
#include <string_view>

#include "cli/commands.hpp"

namespace orrery {
namespace {

using namespace cli;

int dispatch(const Game* own_game, int argc, const char* const* argv) {
  const std::span words{argv, static_cast<std::size_t>(argc)};
  const std::string program = words.empty() ? "orrery" : std::filesystem::path{words[0]}.filename().string();
  Console console{program};
  Report report;
  try {
    const std::optional<Arguments> arguments = parse_arguments(program, own_game == nullptr, argc, argv);
    if (!arguments) return 0;
    if (arguments->json) console.use_json();
    const LoadedGame game = own_game
                                ? LoadedGame{*own_game, "C++ " + program, "the C++ game '" + program + "'"}
                                : load_game(*arguments->game);
    (arguments->command == Command::run ? run : serve)(game, *arguments, console, report);
  } catch (const UsageError& error) {
    // The flags may not have been read as far as this one.
    if (std::ranges::count(words, std::string_view{"--json"}) > 0) console.use_json();
    report.error = error.what();
    console.print(report);
    const std::string_view first = words.size() > 1 ? words[1] : "";
    const std::string command = first == "run" || first == "serve" ? " " + std::string{first} : "";
    console.warn("see '" + program + command + " --help'");
    return 2;
  } catch (const std::bad_alloc&) {
    report.error = "out of memory. Use fewer --worlds, or smaller ones";
  } catch (const std::exception& error) {
    report.error = error.what();
  }
  const bool failed = report.error || std::ranges::any_of(report.worlds, [](const WorldReport& world) {
                        return world.error.has_value();
                      });
  return console.print(report) && !failed ? 0 : 1;
}

}  // namespace

int main(const Game& game, int argc, const char* const* argv) { return dispatch(&game, argc, argv); }
int main(int argc, const char* const* argv) { return dispatch(nullptr, argc, argv); }

}  // namespace orrery
