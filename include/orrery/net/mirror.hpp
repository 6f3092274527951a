#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/net/protocol.hpp>

namespace orrery {

/// A client's copy of a view, kept from a `Feed`'s updates. It needs no game code.
///
/// Entities have ids of the mirror's own, which last as long as the entity is in view. References in
/// components are mapped to them, and one whose target is not in view is null until the target arrives.
class Mirror {
 public:
  /// A type is held as the one of its name in `known`, or as the engine's if it is that, or else as the
  /// schema describes it. Throws `Code::type_conflict` if a known type has other fields than the server's.
  explicit Mirror(const protocol::Schema& schema, std::span<const Type* const> known = {});
  Mirror(Mirror&&) noexcept;
  Mirror& operator=(Mirror&&) noexcept;
  ~Mirror();

  /// Applies a baseline or a delta, and checks the result against the update's hash. If either fails, it
  /// throws `Code::bad_data` and the mirror stays as it was; it then takes no further update.
  void apply(ByteView update);

  /// `diff` two of its light snapshots to learn what came, changed and went.
  const World& world() const;
  /// The server's tick at the last update. The mirror's world is never stepped, so its own tick stays 0.
  std::uint64_t tick() const;
  InputProgress progress() const;

  /// Those that came with the last update. A reference may be to an entity that went with it.
  std::span<const Value> events() const;
  /// `T` must be among the known types.
  template <class T>
  std::vector<T> events() const {
    std::vector<T> found;
    for (const Value& event : events()) {
      if (event.type().name == type_of<T>().name) found.push_back(event.as<T>());
    }
    return found;
  }

  /// These give null for an entity that is not in view.
  Entity local_id(Entity server) const;
  Entity server_id(Entity local) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace orrery
