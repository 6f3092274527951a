#pragma once

/// The questions that an `Archive` answers. Each belongs inside a transaction.

#include "store/read/history.hpp"

namespace orrery::store {

/// Gives an entry with only its kind, entity, type, field and values for each difference between two states
/// of one game. It looks only at the types that `wants`.
void each_change(const Snapshot& before, const Snapshot& after, FunctionRef<bool(const Type&)> wants,
                 FunctionRef<void(LogEntry&)> visit);

void read_log(History& history, const LogFilter& filter, FunctionRef<void(const LogEntry&)> visit);
std::vector<Epoch> epochs_of(History& history);

std::vector<Replay> replay(History& history, const Game& game, std::optional<std::uint64_t> epoch);
/// The world at that point. Only a tick whose state was not kept needs a `game`, and comes in its types.
Head seek(History& history, const When& when, const Game* game);

Verification verify(Catalog& catalog, RuleBook& book);

}  // namespace orrery::store
