#pragma once

/// How the bus carries a signal from one world's agents to another's.

#include <orrery/agents/signals.hpp>
#include <orrery/host/messages.hpp>

namespace orrery::detail {

struct AgentLetter {
  Signal signal;
};

/// Goes to the sender in place of an `Undelivered`, so that no world need remember what it has sent.
struct AgentLetterReturned {
  Signal signal;
};

bool links_agents(const Game& game);

}  // namespace orrery::detail
