#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <orrery/host/host.hpp>

#include "server/room.hpp"

namespace orrery {

using Rooms = std::map<std::string, Room, std::less<>>;

/// Totals since the server started.
struct TickTotals {
  std::uint64_t ticks = 0;
  double seconds = 0;
};

/// In Prometheus's text format.
Page metrics_page(const Host& host, const Rooms& rooms, const TickTotals& ticks, const Traffic& traffic);

}  // namespace orrery
