#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include <orrery/core/world.hpp>
#include <orrery/host/settings.hpp>
#include <orrery/host/sweep.hpp>
#include <orrery/server/options.hpp>
#include <orrery/store/archive.hpp>

namespace orrery::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Calls `check`, and turns an `Error` from it into wrong usage.
template <class F>
auto as_usage(const std::string& prefix, F check) {
  try {
    return check();
  } catch (const Error& error) {
    throw UsageError{prefix + error.what()};
  }
}

enum class Command : std::uint8_t {
  run,
  serve,
  view,
  edit,
  sweep,
  inspect,
  check,
  schema,
  new_game,
  bots,
  // From here on, each works on a store alone.
  dump,
  log,
  replay,
  rewind,
  migrate,
  verify,
  copy,
  erase
};

/// Inputs a second, from one player or bot.
constexpr std::uint64_t max_input_rate = 100'000;

struct StoreArguments {
  std::optional<std::string> world;
  When when;
  LogFilter filter;
  std::optional<std::string> as;
  std::optional<std::string> target;
  bool dry_run = false;
};

struct BotArguments {
  std::vector<Address> nodes;
  std::uint32_t count = 10;
  std::optional<std::string> room;
  std::string kind;
  double rate = 10;  ///< Inputs a second, from each.
  std::optional<std::string> ca_file;
};

struct Arguments {
  Command command = Command::run;
  std::optional<std::string> game;  ///< Or the file to inspect, or the folder to make. Empty for a C++ game.
  std::uint64_t worlds = 1;
  std::vector<std::string> named_worlds;  ///< From `--world`. Then `worlds` is their number.
  std::uint64_t seed = 0;
  bool keeps_seeds_secret = false;  ///< From players, if the game has any.
  std::uint64_t threads = 0;
  std::vector<Parameter> parameters;
  std::optional<std::string> store;
  std::optional<std::uint32_t> keep_every;
  std::optional<Seconds> keep_for;
  std::optional<Seconds> unload_after;
  WorldSettings settings;
  bool watch = false;
  bool drop_data = false;

  std::uint64_t ticks = 300;
  bool is_endless = false;  ///< A run that watches, and was given no `--ticks`.
  std::optional<std::string> picture;
  bool json = false;
  bool usage = false;

  ServerOptions server;
  Seconds takeover{10};
  BotArguments bots;
  std::optional<double> seconds;

  std::optional<glm::uvec2> window_size;
  std::vector<std::string> files;  ///< For the editor to open.
  bool paused = false;

  SweepOptions sweep;  ///< What only a sweep takes.
  std::optional<Shard> shard;
  std::optional<std::string> out;     ///< A sweep's table, or a schema's folder.
  std::optional<std::string> format;  ///< Of a schema.

  StoreArguments stored;
};

/// Empty if the word names none.
std::optional<Command> command_named(std::string_view word);

/// Empty once `--help` or `--version` has been answered. Throws `UsageError`.
std::optional<Arguments> parse_arguments(const std::string& program, bool takes_game, int argc,
                                         const char* const* argv);

}  // namespace orrery::cli
