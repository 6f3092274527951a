#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <orrery/core/world.hpp>

namespace orrery {

/// Hands out clean worlds from a template. Once as many have come back as are ever out at once, neither call
/// allocates. Any thread may use a pool.
class Pool {
 public:
  /// Makes `ready` worlds now.
  explicit Pool(Snapshot start, std::size_t ready = 0);

  /// A world with the template's hash, in a lineage of its own, with no name and only the game's services.
  [[nodiscard]] World take();
  /// Frees all that the world gained. Throws `Code::foreign_handle` for a world of another game, and then
  /// leaves it as it is.
  void give_back(World&& world);

  /// How many worlds wait to be taken.
  std::size_t ready() const;

 private:
  World make() const;

  Snapshot start_;
  mutable std::mutex mutex_;
  std::vector<World> ready_;
};

}  // namespace orrery
