#include "core/rules/rules.hpp"

#include <orrery/core/error.hpp>

#include "core/schema/names.hpp"

namespace orrery::detail {

void require_tick_rate(double rate) {
  if (!(rate >= 1e-6 && rate <= 1e6)) {
    throw Error{Code::invalid_argument,
                "a tick rate is from 0.000001 to 1,000,000 ticks a second, not " + std::to_string(rate)};
  }
}

void Rules::freeze_now() {
  const std::scoped_lock lock{mutex_};
  if (frozen_) return;
  const std::vector<const System*>& order = schedule_.emplace(systems, stages).order;
  for (System& system : systems) {
    system.dt = static_cast<float>(system.every / tick_rate);
    system.position = static_cast<std::uint32_t>(std::ranges::find(order, &system) - order.begin());
  }
  frozen_ = true;
}

void Rules::require_open(std::string_view change) const {
  if (!frozen_) return;
  throw Error{Code::misuse, "cannot " + std::string{change} +
                                ": a game's rules are fixed once it has had a world. Do it before the first"
                                " world, or make a new game"};
}

const System& Rules::system_named(std::string_view name) const {
  const auto found = std::ranges::find(systems, name, &System::name);
  if (found != systems.end()) return *found;
  throw Error{Code::not_found,
              "the game has no system " + quote(name) + "; " + suggest(name, names_of(systems))};
}

void Rules::provide(std::string_view name, std::shared_ptr<void> service) {
  std::shared_ptr<void> replaced;  // Its destructor runs outside the lock.
  const std::scoped_lock lock{mutex_};
  replaced = services_.provide(name, std::move(service));
}

std::shared_ptr<void> Rules::service(std::string_view name) const {
  const std::shared_lock lock{mutex_};
  return services_.find(name);
}

}  // namespace orrery::detail
