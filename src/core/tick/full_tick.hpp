#pragma once

#include "core/tick/turn.hpp"

namespace orrery::detail {

/// Runs any schedule once. It undoes nothing.
class FullTick {
 public:
  FullTick(World& world, const Schedule& schedule, const TickWatch& watch)
      : world_(world), schedule_(schedule), watch_(watch), mail_(schedule) {}

  void run(std::span<const Value> inputs);
  /// After `run` has thrown, the system to blame, if any.
  const System* running() const { return running_; }
  Mail& mail() { return mail_; }

 private:
  struct Queued {
    const System* system;
    std::unique_ptr<CommandBuffer> commands;
  };

  void deliver(std::span<const Value> inputs);
  void run_group(const Group& group);
  void run_alone(const System& system);
  /// Returns the time that the threads spent, in nanoseconds.
  float run_on_threads(const Group& group, std::size_t pieces_each);
  bool begin_turn(const System& system);
  void end_turn(const Turn& turn, std::span<Piece> pieces);
  void apply_commands();

  World& world_;
  const Schedule& schedule_;
  const TickWatch& watch_;
  Mail mail_;
  const System* running_ = nullptr;
  std::vector<Queued> queued_;
};

}  // namespace orrery::detail
