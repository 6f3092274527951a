#pragma once

#include <optional>
#include <shared_mutex>

#include "core/rules/schedule.hpp"
#include "core/rules/services.hpp"
#include "core/storage/editor.hpp"

namespace orrery::detail {

inline constexpr double default_tick_rate = 60;

/// Throws `Code::invalid_argument` for a rate that no game or world may have.
void require_tick_rate(double rate);

/// What a `Game` refers to.
class Rules {
 public:
  /// Fixes the settings and makes the schedule. Every way to a first world calls it.
  void freeze() {
    if (!frozen_.load(std::memory_order_acquire)) freeze_now();
  }
  /// Throws `Code::misuse` once frozen.
  void require_open(std::string_view change) const;
  const Schedule& schedule() const { return *schedule_; }
  /// Throws `Code::not_found` with the nearest valid name.
  const System& system_named(std::string_view name) const;

  void provide(std::string_view name, std::shared_ptr<void> service);
  std::shared_ptr<void> service(std::string_view name) const;

  Registry registry;

  // Settings
  std::uint32_t generation_limit = max_generation_limit;
  double tick_rate = default_tick_rate;
  const Type* parameters = nullptr;
  std::deque<System> systems;
  std::vector<std::string> stages{"inputs", "agents", "systems", "physics"};
  std::vector<std::function<void(World&)>> start_hooks;
  std::vector<const Type*> replicated;

 private:
  void freeze_now();

  std::atomic<bool> frozen_{false};
  std::optional<Schedule> schedule_;
  mutable std::shared_mutex mutex_;
  Services services_;
};

}  // namespace orrery::detail
