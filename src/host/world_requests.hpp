#pragma once

#include "host/alarms.hpp"
#include "host/bus.hpp"

namespace orrery::detail {

/// The host's half of `create_world`, `move_to_world` and `set_alarm`.
class WorldRequests {
 public:
  WorldRequests(Host& host, Roster& roster, Bus& bus, Alarms& alarms, const HostOptions& options)
      : host_(host), roster_(roster), bus_(bus), alarms_(alarms), max_made_(options.max_made_by_rules) {}

  /// Does and answers a request. False for any other message.
  bool take(Hosted& sender, const Message& message);

 private:
  Host& host_;
  Roster& roster_;
  Bus& bus_;
  Alarms& alarms_;
  std::size_t max_made_;
};

}  // namespace orrery::detail
