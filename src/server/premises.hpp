#pragma once

#include <array>
#include <limits>
#include <map>

#include <orrery/host/host.hpp>

#include "net/messages.hpp"
#include "server/caller.hpp"
#include "store/commons.hpp"

namespace orrery {
class Store;
}

namespace orrery::server {

/// Since the server started.
struct Totals {
  /// In seconds.
  static constexpr std::array round_bounds{
      0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, std::numeric_limits<double>::infinity()};

  std::uint64_t ticks = 0;
  std::uint64_t rounds = 0;
  std::array<std::uint64_t, round_bounds.size()> rounds_within = {};  ///< Each bound.
  double round_seconds = 0;
  double recent_round_seconds = 0;  ///< A moving mean.
  std::uint64_t sent_bytes = 0;
  std::uint64_t inputs = 0;
  std::uint64_t catch_ups = 0;
  std::map<Reason, std::uint64_t> goodbyes;
};

/// What all parts of a server share.
struct Premises {
  Premises(Host& served, const Game& first_game, const ServerOptions& given);

  void send(const Caller& caller, ByteView message) {
    totals.sent_bytes += message.size();
    caller.peer->send(message);
  }
  /// Says why, and closes. Whatever holds the caller lets go of it later.
  void dismiss(Caller& caller, const Goodbye& goodbye);

  Host& host;
  Game game;
  const ServerOptions options;
  const Log log;
  Store* store = nullptr;
  std::unique_ptr<store::Commons> own_commons;
  store::Commons* commons;  ///< The store's, or else those.
  Totals totals;
  /// Have lost their room, and must be led to it again.
  std::vector<std::shared_ptr<Caller>> displaced;
};

}  // namespace orrery::server
