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
};

/// An event: an input changed nothing.
struct InputRefused {
  std::string player;  ///< The id.
  std::uint64_t number = 0;
  std::string reason;
};

/// Why a rule refuses an input, or nothing if it takes it.
using Refusal = std::optional<std::string>;

/// Each of these lets the game's worlds take players.
void add_players(Game& game);
/// Gets a new entity that has only a `PlayerSeat`.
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

/// The types that players may send, in the order of their names.
std::vector<const Type*> input_types(const Game& game);
/// Null if that player is not in the world.
Entity find_player(const WorldView& world, std::string_view id);

// The inputs

/// Does nothing if the player is already there.
Value player_joins(std::string id, std::string name = {});
Value player_leaves(std::string id);
/// An input whose number is not above `PlayerSeat::last_input` is a repeat, and is dropped. 0 takes the next.
Value player_sends(std::string id, ValueView input, std::uint64_t number = 0);

}  // namespace orrery
