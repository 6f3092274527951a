#pragma once

#include "physics/shape_cache.hpp"
#include "physics/simulation.hpp"

#include <memory>

namespace orrery::physics {

/// What one run of the system works from.
struct Turn {
  World& world;
  const Edits& edits;
  ShapeCache& shapes;

  /// Throws for any new value that cannot be simulated, so that a refusal leaves the solver as it was.
  void check() const;
  JPH::ShapeRefC shape_of(Entity entity, const BodyParts& parts) const;
};

/// Keeps a `Simulation` in step with a world.
///
/// There is one way to build a simulation, whether it starts cold, resumes or grows: make the bodies as
/// physics last left them, lay the saved state over them if there is any, and then apply the edits as on any
/// tick. So the saved bytes need not describe the bodies, and an edit made before a snapshot is not lost.
class Solver final : public SideState {
 public:
  static constexpr std::uint32_t max_bodies = 1 << 20;
  static constexpr std::uint32_t max_contacts = 1 << 21;

  Solver(const Turn& turn, const Bytes* saved);

  /// Applies the edits, steps, and writes what moved into the world.
  void advance(const Turn& turn, float seconds);
  Bytes save() const override;

 private:
  struct Placed {
    Entity entity;
    BodyLink link;
  };

  void rebuild(const Turn& turn, Capacity at_least, ByteView state);
  /// Returns the links that the world must be given.
  std::vector<Placed> apply(const Turn& turn);
  static void write_links(const Turn& turn, const std::vector<Placed>& placed);
  void write_motion(World& world);

  std::unique_ptr<Simulation> simulation_;
};

}  // namespace orrery::physics
