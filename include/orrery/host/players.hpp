#pragma once

/// Players in a world. Whatever a player does comes as an input of `World::step` or `Host::input`, and the
/// hooks run in the stage "inputs", in the order of those inputs and then of their own declaration.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// On the entity that stands for a player.
struct PlayerSeat {
  std::string id;                ///< Unique in the world.
  std::string name;              ///< For people.
  std::uint64_t last_input = 0;  ///< The number of the last input that was applied or refused.
  std::uint64_t seen_tick = 0;   ///< The tick that the player saw on sending that input, by its own word.
  bool is_remote = false;  ///< The player came through a server, which ends the seat when the session ends.
};

/// What all players see of one who came through a server. Rules may change or remove it.
struct PlayerBadge {
  std::string name;
  bool is_away = false;  ///< The connection is lost, and the grace period runs.
};

/// An event: an input changed nothing.
struct InputRefused {
  std::string player;  ///< The id.
  std::uint64_t number = 0;
  std::string reason;
};

/// An event that a server sends to these players alone. Make one with `tell`.
struct ToPlayers {
  std::vector<Entity> players;
  std::string type;
  std::vector<std::uint8_t> body;
};

/// For `Emit<ToPlayers>`, `emit` or `Self::emit`. Clients get the event only if its `seen_by` is not the
/// server.
ToPlayers tell(std::vector<Entity> players, ValueView event);

/// Why a rule refuses an input, or nothing if it takes it.
using Refusal = std::optional<std::string>;

/// Each of these lets the game's worlds take players.
void add_players(Game& game);
/// Gets a new entity that has only its `PlayerSeat`, its profile and, on a server, its `PlayerBadge`.
void on_join(Game& game, std::function<void(World&, Entity player)> hook);
/// Afterwards the entity and its descendants are despawned.
void on_leave(Game& game, std::function<void(World&, Entity player)> hook);
/// Lets players send this type. The hook gets only values within the type's ranges.
void on_input(Game& game, const Type& type,
              std::function<Refusal(World&, Entity player, const void* input)> hook);
/// `hook(World&, Entity player, const T& input)` returns a `Refusal` or nothing.
template <class T, class F>
void on_input(Game& game, F hook) {
  on_input(game, detail::component_type<T>(),
           [hook](World& world, Entity player, const void* input) -> Refusal {
             if constexpr (std::is_void_v<std::invoke_result_t<F, World&, Entity, const T&>>) {
               hook(world, player, *static_cast<const T*>(input));
               return std::nullopt;
             } else {
               return hook(world, player, *static_cast<const T*>(input));
             }
           });
}

/// Lets a server's admin send this type. No player can. The hook gets only values within the type's ranges.
void on_admin_input(Game& game, const Type& type, std::function<void(World&, const void* input)> hook);
template <class T, class F>
void on_admin_input(Game& game, F hook) {
  on_admin_input(game, detail::component_type<T>(),
                 [hook](World& world, const void* input) { hook(world, *static_cast<const T*>(input)); });
}

/// The types that players may send, and those that admins may, in the order of their names.
std::vector<const Type*> input_types_of(const Game& game);
std::vector<const Type*> admin_input_types_of(const Game& game);
/// Null if that player is not in the world.
Entity find_player(const WorldView& world, std::string_view id);

// The inputs

/// Does nothing if the player is already there.
Value player_joins(std::string id, std::string name = {}, ByteView profile = {});
Value player_leaves(std::string id);
/// An input whose number is not above `PlayerSeat::last_input` is a repeat, and is dropped. 0 takes the next.
Value player_sends(std::string id, ValueView input, std::uint64_t number = 0);
/// Throws `Code::invalid_argument` unless the game takes this value from an admin.
Value admin_sends(const Game& game, ValueView input);

}  // namespace orrery
