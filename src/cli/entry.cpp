#include <orrery/main.hpp>

#include <algorithm>
#include <filesystem>
#include <span>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/open_files.hpp"
#include "cli/warnings.hpp"
#include "store/location.hpp"

namespace orrery {
namespace {

using namespace cli;

/// The game of a program that has one: as it is, or how to make it.
struct OwnGame {
  const Game* made = nullptr;
  std::function<Game()> make = {};

  bool exists() const { return made || make; }
};

LoadedGame load(const OwnGame& own, const std::string& program, const Arguments& arguments) {
  if (!own.exists()) return load_game(*arguments.game);
  return {
      own.made ? *own.made : own.make(), "C++ " + program, "the C++ game '" + program + "'", {}, own.make};
}

void execute(const OwnGame& own, const Arguments& arguments, const Console& console, Report& report) {
  const auto load_it = [&] { return load(own, console.program(), arguments); };
  if (arguments.command == Command::serve || arguments.command == Command::bots) allow_most_open_files();
  if (arguments.command == Command::bots) return bots(arguments, console, report);
  if (arguments.command == Command::inspect) return cli::inspect(arguments, console, report);
  if (arguments.command == Command::new_game) return new_game(arguments, console, report);
  if (arguments.command == Command::check) return check(load_it, report);
  if (arguments.command == Command::edit)
    return cli::edit(own.exists() ? std::optional{load_it()} : std::nullopt, arguments, console);
  if (arguments.command >= Command::dump)
    return use_store(own.exists() || arguments.game ? std::optional{load_it()} : std::nullopt, arguments,
                     console, report);
  const LoadedGame game = load_it();
  for (const std::string& warning : game.warnings) console.warn(warning);
  show_warnings(game.game, console);
  if (arguments.command == Command::schema) return schema(game, arguments, console, report);
  if (arguments.command == Command::run) return run(game, arguments, console, report);
  if (arguments.command == Command::serve) return serve(game, arguments, console, report);
  if (arguments.command == Command::view) return view(game, arguments, console, report);
  cli::sweep(game, arguments, console, report);
}

/// A message may repeat any argument, such as a URL in the wrong place.
std::string without_passwords(std::string message, std::span<const char* const> words) {
  for (std::string word : words) {
    if (word.starts_with("--")) word.erase(0, word.find('=') + 1);
    const std::string shown = shown_location(word);
    for (std::size_t at = 0; shown != word && (at = message.find(word, at)) != std::string::npos;
         at += shown.size())
      message.replace(at, word.size(), shown);
  }
  return message;
}

int dispatch(const OwnGame& own, int argc, const char* const* argv) {
  const std::span words{argv, static_cast<std::size_t>(argc)};
  const std::string program = words.empty() ? "orrery" : std::filesystem::path{words[0]}.filename().string();
  Console console{program};
  const std::string first = words.size() > 1 ? words[1] : "";
  const std::optional<Command> command = command_named(first);
  Report report;
  report.lists_worlds = command == Command::run;
  try {
    const std::optional<Arguments> arguments = parse_arguments(program, !own.exists(), argc, argv);
    if (!arguments) return 0;
    if (arguments->json) console.use_json();
    execute(own, *arguments, console, report);
  } catch (const UsageError& error) {
    // The flags may not have been read as far as this one.
    if (std::ranges::count(words, std::string_view{"--json"}) > 0) console.use_json();
    report.error = without_passwords(error.what(), words);
    console.print(report);
    console.warn("see '" + program + (command ? " " + first : "") + " --help'");
    return 2;
  } catch (const std::bad_alloc&) {
    report.error = "out of memory. Use fewer worlds, or smaller ones";
  } catch (const std::exception& error) {
    report.error = without_passwords(error.what(), words);
  }
  return console.print(report) && !report.error && report.failures().empty() ? 0 : 1;
}

}  // namespace

int main(const Game& game, int argc, const char* const* argv) { return dispatch({&game}, argc, argv); }

int main(std::function<Game()> make, int argc, const char* const* argv) {
  if (!make)
    throw Error{Code::invalid_argument,
                "orrery::main was given an empty function. Give one that makes the game"};
  return dispatch({nullptr, std::move(make)}, argc, argv);
}

int main(int argc, const char* const* argv) { return dispatch({}, argc, argv); }

}  // namespace orrery
