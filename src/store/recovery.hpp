#pragma once

#include <orrery/store/store.hpp>

#include "store/backend.hpp"

namespace orrery::store {

/// The state that `head` names: the world's newest good snapshot, and the log entries after it.
StoredWorld recover(Backend& backend, const Head& head, const Game& game);

}  // namespace orrery::store
