#pragma once

#include <forward_list>
#include <memory>

#include "core/tick/mail.hpp"
#include "core/world/command_buffer.hpp"
#include "core/world/internals.hpp"

namespace orrery::detail {

/// Some neighbours among the rows that a system visits, and what its calls on them gave out. Pieces are put
/// together in order, so the result does not depend on where they were cut.
struct Piece {
  std::size_t first = 0;
  std::size_t end = ~std::size_t{0};
  std::unique_ptr<CommandBuffer> commands = {};
  std::vector<Ref<SharedValues>> events = {};
};

/// One system in one tick. Only `run` may be called on several threads at once.
class Turn {
 public:
  /// Binds what is the same for all rows, and empties the system's inboxes.
  Turn(World& world, const System& system);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  const System& system() const { return system_; }

  /// Cuts the rows into at most `count` pieces that threads may run at once.
  std::vector<Piece> split(std::size_t count);
  void run(Piece& piece) const;
  /// Gives a piece's spawns their real ids, and sends its events. The world must be writable.
  void collect(Piece& piece, Mail& mail) const;
  /// Moves the system's baselines up to now.
  void finish() const;

 private:
  struct Inbox {
    Ref<SharedValues> events;
    EventSpan span;
  };
  struct Watch {
    const Type* type;
    StateRef before;
    StateRef after;
    Comparison states;
  };

  void* bind(const Term& term);
  /// Calls `visit(batch)` on each stretch of the rows from `first` to `end` that lies in one block.
  template <class Visit>
  void each_batch(std::size_t first, std::size_t end, Batch& batch, Visit visit) const;
  void settle_ids(const Piece& piece) const;

  World& world_;
  const System& system_;
  Batch batch_{};
  std::forward_list<Inbox> inboxes_;
  std::forward_list<Watch> watches_;
  std::vector<std::shared_ptr<const void>> held_;  ///< Services and directories.
};

}  // namespace orrery::detail
