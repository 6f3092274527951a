#pragma once

#include "cli/flags.hpp"

namespace orrery::cli {

void add_serve_options(CLI::App& app, Arguments& arguments);
/// Once `app` is parsed: checks its flags together, and reads the secrets' files and the environment.
void finish_serve_options(const CLI::App& app, Arguments& arguments);

}  // namespace orrery::cli
