#pragma once

#include <variant>

#include "agents/index.hpp"
#include "agents/ledger.hpp"
#include "agents/letter.hpp"

namespace orrery::agents {

struct Emission {
  Value event;
};
struct Spawning {
  Entity id;  ///< Provisional.
  Entity parent;
  std::vector<Value> components;
  Self::Maker make;
};
struct Stopping {
  enum class Extent : std::uint8_t { behaviour, entity, children };

  Entity agent;
  Extent extent = Extent::behaviour;
  std::string error = {};
  bool escalates = false;
};
struct Publication {
  std::size_t position;  ///< Among the deliveries, so that a sender's order holds.
  std::string topic;
  const Letter* letter;
};
struct Watching {
  Entity watcher;
  Entity watched;
};
/// What is seldom asked for.
using Order = std::variant<Emission, Spawning, Stopping, Publication, Watching>;

/// What one thread leaves from its share of a round. Joined in order, they do not depend on the shares.
struct Results {
  /// `head` has the game's own type.
  void send(Entity to, const Letter& head, const void* content) {
    sent.push_back({to, write_letter(arena, head, content)});
  }
  void publish(std::string topic, const Letter& head, const void* content) {
    orders.emplace_back(Publication{sent.size(), std::move(topic), write_letter(arena, head, content)});
  }
  void emit(ValueView event) { orders.emplace_back(Emission{{*event.type, event.data}}); }
  /// Tells the sender, if there is one to tell.
  void bounce(const Cast& cast, const Delivery& delivery, SignalBounced::Reason reason);

  void clear();
  std::size_t capacity() const;

  Arena arena;
  Ledger ledger;
  std::vector<Delivery> sent;
  std::vector<Delivery> held;         ///< Letters that their agent cannot take yet.
  std::size_t held_for_back_off = 0;  ///< Those of them that need no further round in this tick.
  std::vector<Order> orders;
  std::vector<IndexEntry> alarms;
  std::vector<IndexEntry> links;
  std::vector<const Type*> packed_types;  ///< Of values that went into the state as bytes.
  bool recast = false;                    ///< Whether an agent has taken another behaviour.
  bool revised = false;                   ///< Whether a component of the engine was written.
};

}  // namespace orrery::agents
