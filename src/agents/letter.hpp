#pragma once

/// Signals on their way, inside a tick.

#include <orrery/agents/signals.hpp>

#include "agents/arena.hpp"

namespace orrery::agents {

enum class Purpose : std::uint8_t {
  // These count against a mailbox, and wait while their agent backs off.
  signal,
  request,
  news,    ///< From a topic.
  bounce,  ///< Of a signal that was no request.

  answer,
  notice,      ///< An `AgentStopped` or a `PlanEnded`.
  escalation,  ///< An `AgentStopped`, with which the parent fails.

  // These have no content, and never outlast their tick.
  alarm,  ///< Something of the agent's is due.
  start,
};

/// Its content follows it in an arena.
struct Letter {
  bool fills_mailbox() const { return purpose <= Purpose::bounce; }
  void* content() const {
    const std::uintptr_t mask = type->alignment - 1;
    return reinterpret_cast<void*>((reinterpret_cast<std::uintptr_t>(this + 1) + mask) & ~mask);
  }
  Recipient sender() const;
  /// Content that no agent of the game handles stays packed.
  const std::string& type_name() const;

  const Type* type = nullptr;
  Entity from = {};
  std::uint64_t number : 56 = 0;  ///< Of a request, or of what it answers.
  Purpose purpose : 8 = Purpose::signal;
  const std::string* world = nullptr;  ///< The sender's, if that is another.
};

inline constexpr Letter alarm_letter{.purpose = Purpose::alarm};
inline constexpr Letter start_letter{.purpose = Purpose::start};

struct Delivery {
  Entity to;
  const Letter* letter;
};

const std::string* keep_text(Arena& arena, const std::string& text);

/// Copies the head, what that points to, and the content.
inline const Letter* write_letter(Arena& arena, const Letter& head, const void* content) {
  const std::size_t padding = head.type->alignment > alignof(Letter) ? head.type->alignment : 0;
  auto* letter =
      new (arena.allocate(sizeof(Letter) + padding + head.type->size, alignof(Letter))) Letter{head};
  if (head.world) letter->world = keep_text(arena, *head.world);
  arena.copy(*head.type, letter->content(), content);
  return letter;
}

/// By the index of the recipient, and otherwise as they were.
void sort_deliveries(std::vector<Delivery>& deliveries, std::vector<Delivery>& spare);

}  // namespace orrery::agents
