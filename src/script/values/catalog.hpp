#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

#include <orrery/core/notes.hpp>

#include "script/values/shape.hpp"

namespace orrery::script {

/// A record that scripts know by name.
struct Named {
  Shape shape;      ///< Its type has the script's defaults.
  const Type* own;  ///< The game's, which may be a C++ twin.
  std::optional<Role> role;
};

/// One of the engine's types, which a script gets by naming it, unless it has its own of that name.
struct EngineType {
  enum class Part : std::uint8_t { scene, physics, agents, host };

  const Type* type;
  Part part;
  std::optional<Role> role;
};
std::span<const EngineType> engine_types();

class Catalog {
 public:
  // While the script loads

  void add(const Game& game, const Type& type);
  /// Adds the game's other types.
  void complete(const Game& game, bool has_physics);

  // From any thread

  /// Null if there is none. With a game, it also finds what that has met since.
  const Named* find(std::string_view name, const Game* game = nullptr) const;
  /// An event, a signal or an input will do for any of the three. Throws with the nearest valid name.
  const Named& get(std::string_view name, Role role) const { return require(name, role, find(name)); }
  /// The same for what `find` gave.
  const Named& require(std::string_view name, Role role, const Named* named) const;
  /// The game's type of this name and role, which wins over a method, a property or an option. Those are in
  /// lower case, as few types are.
  const Named* in_place_of(std::string_view word, Role role) const {
    return has_lower_case_names_ ? serving(word, role) : nullptr;
  }
  std::vector<std::string_view> names(Role role) const;
  bool has_physics() const { return has_physics_; }

  const Named* parameters = nullptr;  ///< Null if the game has none.

 private:
  const Named& make(const Game& game, const Type& type) const;
  const Named* serving(std::string_view name, Role role) const;

  bool has_physics_ = false;
  bool has_lower_case_names_ = false;
  std::unordered_map<std::string_view, const Named*> loaded_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string_view, const Named*> late_;
  mutable std::deque<Named> all_;
};

}  // namespace orrery::script
