#pragma once

/// The pages that tell of the running server. None names a private room without the admin's token.

#include "server/door/door.hpp"

namespace orrery::server {

struct Running {
  Premises& premises;
  Rooms& rooms;
  const Door& door;
  const Listener& listener;
};

/// In Prometheus's text format.
Page metrics_page(const Running& server);
Page status_page(const Running& server, bool is_for_admin);

/// Why the request is not an admin's, or nothing if it is.
std::optional<Page> refuse_unless_admin(Premises& premises, const Request& request);
/// For a path under /admin/.
Page admin_page(const Running& server, const Request& request);

}  // namespace orrery::server
