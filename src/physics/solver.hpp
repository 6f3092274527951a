#pragma once

#include "physics/simulation.hpp"

#include <memory>

namespace orrery::physics {

/// A world's simulation, which can grow and go back a tick.
///
/// Saving Jolt costs a third of a step, so the solver does it seldom, and keeps the orders since. To undo a
/// tick, or to take it again with more room, it starts from that checkpoint and carries out those orders.
class Solver final : public SideState {
 public:
  static constexpr std::uint32_t max_bodies = 1 << 20;
  static constexpr std::uint32_t max_contacts = 1 << 21;

  /// From the bodies as physics last left them and, unless it starts cold, what `save` then gave. So the
  /// saved bytes need not describe the bodies, and an edit made before a snapshot is not lost.
  Solver(Setup cold, const Bytes* saved);

  /// At most once a tick.
  Outcome advance(Orders orders);
  const Simulation& simulation() const { return *simulation_; }

  Bytes save() const override;
  void keep_tick() noexcept override { kept_ = history_.size(); }
  bool undo_tick() override;

 private:
  void checkpoint();
  /// Makes a new simulation at the end of the last tick that was kept, which becomes the checkpoint.
  void rewind();
  void make_room_for_bodies(std::size_t bodies);
  void make_room_for_contacts(std::size_t contacts);

  Capacity capacity_;
  std::unique_ptr<Simulation> simulation_;
  Setup checkpoint_;
  std::vector<Orders> history_;  ///< Since the checkpoint. Ticks in which all was at rest are left out.
  std::size_t kept_ = 0;         ///< How many of those are of ticks that have succeeded.
  std::size_t work_ = 0;         ///< What carrying them out took.
};

}  // namespace orrery::physics
