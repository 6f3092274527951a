#pragma once

#include <orrery/core/detail/signature.hpp>
#include <orrery/core/entity.hpp>

namespace orrery {

namespace detail {
class CommandBuffer;
template <class, bool>
struct Binding;
}  // namespace detail

/// A system's way to change which entities and components exist. Commands apply at the end of the stage, or
/// sooner for a system that takes `World&` or runs `after` this one, in the order system, table, row.
/// A command for an entity that has died by then is dropped, and counted in `World::dropped_commands`.
class Commands {
 public:
  /// The id is provisional. It becomes the real one, when the system ends, wherever this call of the system
  /// stored it: in its commands, its events, and the components and resources that it writes.
  template <class... Components>
  Entity spawn(Components... components) {
    void* places[sizeof...(Components) + 1];
    const Entity entity = queue_spawn(detail::bundle_signature<Components...>(), places);
    detail::move_into(places, components...);
    return entity;
  }

  /// Adds or overwrites.
  template <class T>
  void set(Handle entity, T component) {
    void* place = queue_set(entity, detail::component_type<T>());
    detail::move_into(&place, component);
  }

  template <class T>
  void remove(Handle entity) {
    remove(entity, detail::component_type<T>());
  }
  void remove(Handle entity, const Type& type);
  void despawn(Handle entity);

 private:
  template <class, bool>
  friend struct detail::Binding;
  explicit Commands(detail::CommandBuffer& buffer) : buffer_(&buffer) {}

  Entity queue_spawn(const detail::Signature& bundle, void** places);
  void* queue_set(Handle entity, const Type& type);

  detail::CommandBuffer* buffer_;
  const Entity* caller_ = nullptr;  ///< The entity that the system is being called for.
};

}  // namespace orrery
