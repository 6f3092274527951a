#pragma once

#include <orrery/core/world_view.hpp>

namespace orrery::editor {

/// Its goal, plan, mailbox, timers, requests and topics, under a header. Nothing unless the entity is an
/// agent.
void show_agent(const WorldView& world, Entity entity);

}  // namespace orrery::editor
