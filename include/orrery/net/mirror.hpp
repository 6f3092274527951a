#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <orrery/core/world.hpp>
#include <orrery/net/protocol.hpp>

namespace orrery {

/// A client's copy of a view, kept from a `Feed`'s messages. It needs no game code.
///
/// Entities have ids of the mirror's own, which last as long as the entity is in view. References in
/// components are mapped to them, and one whose target is not in view is null until the target arrives.
class Mirror {
 public:
  /// A component is held as the type of its name in `known`, or else as the welcome describes it.
  /// Throws `Code::type_conflict` if a known type has other fields than the server's.
  explicit Mirror(const protocol::Welcome& welcome, std::span<const Type* const> known = {});
  Mirror(Mirror&&) noexcept;
  Mirror& operator=(Mirror&&) noexcept;
  ~Mirror();

  /// Applies a baseline or a delta, and checks what the world then holds against the message's hash.
  /// If either fails, it throws `Code::bad_data` and the mirror stays as it was; it then takes no further
  /// message.
  void apply(ByteView update);

  /// `diff` two of its light snapshots to learn what came, changed and went.
  const World& world() const;
  /// The server's tick at the last update. The mirror's world is never stepped, so its own tick stays 0.
  std::uint64_t tick() const;
  /// The hash of the view.
  std::uint64_t hash() const;

  /// These give null for an entity that is not in view.
  Entity local_id(Entity server) const;
  Entity server_id(Entity local) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace orrery
