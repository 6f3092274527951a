#pragma once

#include <string>

#include <orrery/host/settings.hpp>

namespace orrery::cli {

/// Adds a limit such as "bytes=64MB" or "physics:time=2ms". Both throw `UsageError`.
void read_budget(const std::string& text, WorldSettings& settings);
OnFailure read_policy(const std::string& text);

}  // namespace orrery::cli
