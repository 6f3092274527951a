#pragma once

#include "cli/flags.hpp"

namespace orrery::cli {

/// For a command that steps worlds.
void add_keeping_options(CLI::App& app, Arguments& arguments);
/// Those that work on a store alone.
void add_store_commands(CLI::App& app, bool takes_game, Arguments& arguments);

}  // namespace orrery::cli
