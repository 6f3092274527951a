#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <orrery/host/host.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "host/delivery.hpp"
#include "host/work_pacing.hpp"
#include "scene/pass_device.hpp"

namespace orrery::sweeps {

/// A world that steps as it would alone in a host. It has a host only if there are messages to carry.
class LoneWorld {
 public:
  /// `device`, if there is one, runs the game's compute passes at every tick.
  explicit LoneWorld(World world, detail::PassDevice* device = nullptr) : plain_(std::move(world)) {
    if (device) {
      passes_ = device->start(plain_.name());
      passes_->follow(plain_.light_snapshot());
    }
    if (!detail::takes_messages(plain_.game())) return;
    host_ = std::make_unique<Host>(1);
    std::string name = plain_.name();
    host_->add(std::move(name), std::move(plain_), {.keeps_template = false});
  }

  const World& world() const { return host_ ? host_->worlds().front() : plain_; }

  /// The world or, with passes, a copy that has what they computed. It is good until the next step.
  const World& measured() {
    if (!passes_) return world();
    if (computed_) return *computed_;
    const Snapshot now = world().light_snapshot();
    computed_ = now.fork();
    detail::write_gpu_results(*computed_, passes_->results());
    update_hierarchy(*computed_, now);
    return *computed_;
  }

  /// Throws if the tick or a pass fails.
  void step() {
    computed_.reset();
    tick();
    if (passes_) passes_->follow(world().light_snapshot());
  }

 private:
  void tick() {
    if (!host_) return plain_.step();
    detail::keep_pace_with_work(*host_, world().tick_rate());
    const std::vector<Failure> failures = host_->step();
    if (!failures.empty()) throw Error{Code::tick_failed, to_string(failures.front())};
  }

  World plain_;
  std::unique_ptr<Host> host_;
  std::unique_ptr<detail::PassRun> passes_;
  std::optional<World> computed_;
};

}  // namespace orrery::sweeps
