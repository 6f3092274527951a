#pragma once

#include <map>
#include <optional>
#include <span>

#include <orrery/host/players.hpp>

#include "host/player_command.hpp"

namespace orrery::detail {

/// A resource that makes players quick to find. It is only a hint, since rules and transfers bring and take
/// seats behind its back.
struct PlayerIndex {
  struct Entry {
    std::string id;
    Entity entity;

    bool operator==(const Entry&) const = default;
  };
  std::vector<Entry> entries;  ///< In the order of their ids.
};

/// A service of the game.
struct PlayerHooks {
  using Hook = std::function<void(World&, Entity)>;
  struct Input {
    const Type* type = nullptr;
    std::vector<std::function<Refusal(World&, Entity, const void*)>> hooks;
  };
  using Inputs = std::map<std::string, Input>;

  std::optional<SystemOptions> system;
  std::vector<Hook> join;
  std::vector<Hook> leave;
  Inputs inputs;
  Inputs admin_inputs;               ///< Their hooks get no player.
  std::vector<const Type*> profile;  ///< In the order of their names.
};

/// Lets the game's worlds take players. Throws once it has had a world.
PlayerHooks& player_hooks_to_extend(Game& game);

/// Null if the index does not know the player.
Entity indexed_player(const WorldView& world, std::string_view id);
/// Applies one tick's commands.
void usher(World& world, const PlayerHooks& hooks, Events<PlayerCommand> commands, Emit<InputRefused> refuse);

/// Throws `Code::invalid_argument` for a number out of its range, and for what bytes can hold and no rule
/// expects: a float that is not finite, text that is not UTF-8, an enumerator that a declaration lacks.
void require_acceptable(const Game& game, ValueView input);

/// A value of each of the game's profile types. Throws `Code::bad_data` for another version's profile.
std::vector<Value> profile_values(const Game& game, ByteView profile);

/// As `World::reset`, for a world that has a `RoomState`.
void restart_room(World& world);

}  // namespace orrery::detail
