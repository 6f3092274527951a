#pragma once

#include <optional>

#include <orrery/core/game.hpp>

namespace orrery {

/// How often a game's worlds are followed. None of it is state. For ticks, see `Game::set_tick_rate`.
struct Rates {
  /// Updates to players, in a second of the world's time. The default is one a tick.
  std::optional<double> send = {};
  /// Exact snapshots in a store, in a second of the world's time. The default is the store's.
  std::optional<double> snapshot = {};
};

/// Throws `Code::invalid_argument` for a rate that is not above 0.
void set_rates(Game& game, const Rates& rates);
Rates rates_of(const Game& game);

}  // namespace orrery
