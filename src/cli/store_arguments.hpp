#pragma once

#include "cli/flags.hpp"

namespace orrery::cli {

/// Adds the commands that work on a store alone.
void add_store_commands(CLI::App& app, bool takes_game, Arguments& arguments);

}  // namespace orrery::cli
