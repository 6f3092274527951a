#pragma once

#include "cli/flags.hpp"

namespace orrery::cli {

void add_bots_options(CLI::App& app, Arguments& arguments);

}  // namespace orrery::cli
