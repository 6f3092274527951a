#pragma once

#include <memory>
#include <utility>

#include <orrery/host/host.hpp>

#include "host/delivery.hpp"
#include "host/work_pacing.hpp"

namespace orrery::sweeps {

/// A world that steps as it would alone in a host. It has a host only if there are messages to carry.
class LoneWorld {
 public:
  explicit LoneWorld(World world) : plain_(std::move(world)) {
    if (!detail::takes_messages(plain_.game())) return;
    host_ = std::make_unique<Host>(1);
    std::string name = plain_.name();
    host_->add(std::move(name), std::move(plain_), {.keeps_template = false});
  }

  const World& world() const { return host_ ? host_->worlds().front() : plain_; }

  /// Throws if the tick fails.
  void step() {
    if (!host_) return plain_.step();
    detail::keep_pace_with_work(*host_, world().tick_rate());
    const std::vector<Failure> failures = host_->step();
    if (!failures.empty()) throw Error{Code::tick_failed, to_string(failures.front())};
  }

 private:
  World plain_;
  std::unique_ptr<Host> host_;
};

}  // namespace orrery::sweeps
