#pragma once

/// Numbers with units. Each throws `UsageError`.

#include <string>

#include <orrery/host/settings.hpp>

namespace orrery::cli {

/// The TIME of `flag`: "2ms", "30s", "10m", "12h" or "7d".
Seconds read_time(const std::string& flag, const std::string& text);
/// Adds a limit such as "bytes=64MB" or "physics:time=2ms".
void read_budget(const std::string& text, WorldSettings& settings);

}  // namespace orrery::cli
