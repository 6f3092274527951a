#pragma once

#include "cli/flags.hpp"

namespace orrery::cli {

/// The value of the flag `name`: "30s", "10m", "12h" or "7d".
Seconds read_span(const std::string& name, const std::string& text);

/// For a command that steps worlds.
void add_keeping_options(CLI::App& app, Arguments& arguments);
/// Those that work on a store alone.
void add_store_commands(CLI::App& app, bool takes_game, Arguments& arguments);

}  // namespace orrery::cli
