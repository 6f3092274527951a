#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/net/address.hpp>

namespace orrery::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command : std::uint8_t { run, serve };

struct Arguments {
  Command command = Command::run;
  std::optional<std::string> game;  ///< Empty for a C++ game.
  std::uint64_t worlds = 1;
  std::uint64_t seed = 0;
  std::uint64_t threads = 0;
  std::vector<Parameter> parameters;
  std::optional<std::string> store;

  std::uint64_t ticks = 300;
  std::optional<std::string> picture;
  bool json = false;

  Address listen;
  std::optional<double> seconds;
};

/// Empty once `--help` or `--version` has been answered. Throws `UsageError`.
std::optional<Arguments> parse_arguments(const std::string& program, bool takes_game, int argc,
                                         const char* const* argv);

}  // namespace orrery::cli
