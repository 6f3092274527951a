#pragma once

#include <orrery/host/host.hpp>

#include "store/commons.hpp"

namespace orrery::server {

/// For a server with no store: one node, which keeps profiles in memory, and for which all is durable at
/// once.
std::unique_ptr<store::Commons> make_lone_commons(Host& host);

}  // namespace orrery::server
