#pragma once

#include "host/bus.hpp"

namespace orrery::detail {

/// The host's half of `create_world` and `move_to_world`.
class WorldRequests {
 public:
  WorldRequests(Host& host, const Roster& roster, Bus& bus, const HostOptions& options)
      : host_(host),
        roster_(roster),
        bus_(bus),
        max_made_(options.max_made_by_rules),
        is_kept_elsewhere_(options.is_kept_elsewhere) {}

  /// Does and answers a request. False for any other message.
  bool take(Hosted& sender, const Message& message);

 private:
  Host& host_;
  const Roster& roster_;
  Bus& bus_;
  std::size_t max_made_;
  std::function<bool(const std::string&)> is_kept_elsewhere_;
};

}  // namespace orrery::detail
