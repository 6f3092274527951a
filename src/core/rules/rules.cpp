#include "core/rules/rules.hpp"

#include <orrery/core/error.hpp>

#include "core/schema/names.hpp"

namespace orrery::detail {

void Rules::freeze_now() {
  const std::scoped_lock lock{mutex_};
  if (frozen_) return;
  for (System& system : systems) system.dt = static_cast<float>(system.every / tick_rate);
  schedule_.emplace(systems, stages);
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
