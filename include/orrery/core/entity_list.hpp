#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

#include <orrery/core/entity.hpp>

namespace orrery {

/// A parameter that takes `{a, b}`, or a vector, array or span of entities or of handles. It does not own
/// them.
class EntityList {
 public:
  template <class List>
    requires std::is_convertible_v<const List&, std::span<const Entity>>
  EntityList(const List& entities) : entities_(entities) {}
  template <class List>
    requires std::is_convertible_v<const List&, std::span<const Handle>>
  EntityList(const List& handles) : handles_(handles) {}
  EntityList(std::initializer_list<Handle> handles) : handles_(handles) {}

  std::size_t size() const { return entities_.size() + handles_.size(); }
  Handle operator[](std::size_t at) const { return handles_.empty() ? Handle{entities_[at]} : handles_[at]; }

 private:
  std::span<const Entity> entities_;
  std::span<const Handle> handles_;
};

}  // namespace orrery
