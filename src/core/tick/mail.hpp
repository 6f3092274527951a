#pragma once

/// Events wait in a world's state, in an inbox for each system that reads their type.

#include "core/rules/schedule.hpp"
#include "core/storage/cells.hpp"

namespace orrery::detail {

/// The events of one tick.
class Mail {
 public:
  explicit Mail(const Schedule& schedule) : schedule_(schedule) {}

  /// Gives readers a list that is not empty.
  void deliver(State& state, const Ref<SharedValues>& events) const;
  /// Also keeps them for `publish`.
  void emit(State& state, Ref<SharedValues> events);
  /// Puts what this tick emitted in the place of what the last one did.
  void publish(State& state);

 private:
  const Schedule& schedule_;
  std::vector<Ref<SharedValues>> emitted_;
};

/// Empties an inbox. Null if nothing was in it.
Ref<SharedValues> take_inbox(State& state, const System& system, const Type& type);

}  // namespace orrery::detail
