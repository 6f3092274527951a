#pragma once

#include <functional>
#include <string>
#include <vector>

#include <orrery/core/game.hpp>

#include "core/rules/registry.hpp"

namespace orrery::detail {

struct System {
  /// Throws if the parameters cannot go together.
  System(std::string system_name, SystemFunction system_function, Registry& registry);

  bool takes(Use use) const { return (uses >> static_cast<int>(use) & 1) != 0; }
  bool exclusive() const { return takes(Use::write_world); }
  /// Whether threads may share its rows out.
  bool splittable() const;
  /// Whether all it can do to a world is overwrite bytes in columns.
  bool plain() const;

  SystemFunction function;
  const Plan* plan = nullptr;  ///< Null for a system that is called once a tick.
  std::uint32_t every = 1;
  std::uint32_t uses = 0;      ///< A bit for each `Use`.
  float dt = 0;                ///< At the game's rate.
  std::uint32_t position = 0;  ///< In the order of a tick.
  Terms extras;  ///< The terms that select no rows. As in `terms`, the types are the game's own.
  std::function<bool(const World&)> condition;
  std::string name;
  std::uint64_t name_hash;
  Terms terms;
  std::string stage = "systems";
  std::vector<std::string> before;
  std::vector<std::string> after;
};

/// Whether the order of two systems can matter.
bool conflict(const System& left, const System& right);

}  // namespace orrery::detail
