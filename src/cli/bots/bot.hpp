#pragma once

#include <cstdint>
#include <stop_token>

#include "cli/arguments.hpp"
#include "cli/bots/tally.hpp"

namespace orrery::cli {

/// Joins, plays until it is asked to stop, and leaves. Whatever goes wrong is counted, not thrown.
void play_bot(const Arguments& arguments, std::uint32_t number, const std::stop_token& stop, Tally& tally);

}  // namespace orrery::cli
