#pragma once

/// Letters between ticks. They are one buffer for the whole world, so an agent with none pays nothing.

#include "agents/results.hpp"

namespace orrery::agents {

/// Sends what the world's `AgentMail` holds.
void read_mail(const WorldView& world, const Cast& cast, Results& out);
/// Replaces that. Alarms and starts are left out.
void write_mail(World& world, std::span<const Delivery> deliveries);

/// The signals that wait for the agents' next turn as events.
std::span<const Signal> waiting_signals(const WorldView& world);
void replace_waiting_signals(World& world, std::span<const Signal> signals);

}  // namespace orrery::agents
