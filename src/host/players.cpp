#include <orrery/host/players.hpp>

#include <algorithm>

#include <orrery/core/notes.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/views.hpp>

#include "core/schema/names.hpp"
#include "host/bookkeeping.hpp"
#include "host/delivery.hpp"
#include "host/player_hooks.hpp"

namespace orrery {

using namespace detail;

namespace {

PlayerHooks& hooks_to_extend(Game& game, bool has_function) {
  if (!has_function) throw Error{Code::invalid_argument, "the hook for players is empty. Give a function"};
  return player_hooks_to_extend(game);
}

PlayerHooks::Input& declare_input(Game& game, const Type& type, PlayerHooks::Inputs& inputs,
                                  const PlayerHooks::Inputs& others) {
  const Type& own = game.declare(type);
  if (others.contains(own.name)) {
    throw Error{Code::invalid_argument,
                own.name + " cannot be an input of both players and admins. Give each a type of its own"};
  }
  const TypeNotes* known = notes_of(game, own);
  if (!known || known->role != Role::input) {
    TypeNotes notes = known ? *known : TypeNotes{};
    notes.role = Role::input;
    annotate(game, own, std::move(notes));
  }
  PlayerHooks::Input& input = inputs[own.name];
  input.type = &own;
  return input;
}

std::vector<const Type*> types_of(const Game& game, PlayerHooks::Inputs PlayerHooks::* inputs) {
  std::vector<const Type*> types;
  if (const auto hooks = game.service<PlayerHooks>()) {
    for (const auto& [name, input] : (*hooks).*inputs) types.push_back(input.type);
  }
  return types;
}

template <class T>
void annotate_unless_noted(Game& game, TypeNotes notes) {
  if (!notes_of(game, type_of<T>())) annotate<T>(game, std::move(notes));
}

Value input_from(const PlayerCommand& command) {
  if (command.player.empty()) throw Error{Code::invalid_argument, "a player's id is empty. Give it one"};
  return Value::of(command);
}

}  // namespace

bool detail::takes_players(const Game& game) { return game.service<PlayerHooks>() != nullptr; }

PlayerHooks& detail::player_hooks_to_extend(Game& game) {
  add_players(game);
  PlayerHooks& hooks = *game.service<PlayerHooks>();
  hooks.system->in("inputs");
  return hooks;
}

ToPlayers tell(std::vector<Entity> players, ValueView event) {
  return {std::move(players), event.type->name, body_of(event)};
}

void add_players(Game& game) {
  if (takes_players(game)) return;
  const auto hooks = std::make_shared<PlayerHooks>();
  const auto apply = [hooks](World& world, Events<PlayerCommand> commands, Emit<InputRefused> refuse) {
    usher(world, *hooks, commands, refuse);
  };
  hooks->system = game.system("players", apply).in("inputs");
  declare_bookkeeping<PlayerCommand, PlayerIndex, PlayerLeft, ToPlayers>(game);
  // Noted as a resource, it would be added to every world that migrates.
  annotate_unless_noted<RoomState>(game, {Role::internal});
  leave_out_of_scenes(game, type_of<RoomState>());
  annotate_unless_noted<PlayerSeat>(game, {.doc = "On the entity that stands for a player."});
  annotate_unless_noted<PlayerBadge>(
      game, {Role::component, "What all see of a player who came through a server.", SeenBy::all});
  annotate_unless_noted<OwnedBy>(game, {.doc = "Gives an entity, and all under it, to a player."});
  annotate<InputRefused>(game, {Role::event, "A player's input changed nothing.", SeenBy::owner});
  game.provide(hooks);
}

void on_join(Game& game, std::function<void(World&, Entity player)> hook) {
  PlayerHooks& hooks = hooks_to_extend(game, hook != nullptr);
  hooks.join.push_back(std::move(hook));
}

void on_leave(Game& game, std::function<void(World&, Entity player)> hook) {
  PlayerHooks& hooks = hooks_to_extend(game, hook != nullptr);
  hooks.leave.push_back(std::move(hook));
}

void on_input(Game& game, const Type& type,
              std::function<Refusal(World&, Entity player, const void* input)> hook) {
  PlayerHooks& hooks = hooks_to_extend(game, hook != nullptr);
  declare_input(game, type, hooks.inputs, hooks.admin_inputs).hooks.push_back(std::move(hook));
}

void on_admin_input(Game& game, const Type& type, std::function<void(World&, const void* input)> hook) {
  PlayerHooks& hooks = hooks_to_extend(game, hook != nullptr);
  declare_input(game, type, hooks.admin_inputs, hooks.inputs)
      .hooks.emplace_back([hook = std::move(hook)](World& world, Entity, const void* input) {
        hook(world, input);
        return Refusal{};
      });
}

std::vector<const Type*> input_types_of(const Game& game) { return types_of(game, &PlayerHooks::inputs); }

std::vector<const Type*> admin_input_types_of(const Game& game) {
  return types_of(game, &PlayerHooks::admin_inputs);
}

Entity find_player(const WorldView& world, std::string_view id) {
  Entity player = indexed_player(world, id);
  if (player) return player;
  world.each([&](Entity entity, const PlayerSeat& seat) {
    if (!player && seat.id == id) player = entity;
  });
  return player;
}

Value player_joins(std::string id, std::string name, ByteView profile) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(profile.data());
  return input_from(
      {.player = std::move(id), .name = std::move(name), .body = {bytes, bytes + profile.size()}});
}

Value player_leaves(std::string id) { return input_from({PlayerCommand::Kind::leave, std::move(id)}); }

Value player_sends(std::string id, ValueView input, std::uint64_t number) {
  return input_from({PlayerCommand::Kind::send,
                     std::move(id),
                     {},
                     number,
                     input.type->name,
                     input.type->shape,
                     body_of(input)});
}

Value admin_sends(const Game& game, ValueView input) {
  const Type& type = *input.type;
  const std::vector<const Type*> types = admin_input_types_of(game);
  const auto found = std::ranges::find(types, type.name, &Type::name);
  if (found == types.end()) {
    throw Error{Code::invalid_argument, "the game takes no admin input named " + quote(type.name) + "; " +
                                            suggest(type.name, names_of(types))};
  }
  if ((*found)->shape != type.shape)
    throw Error{Code::invalid_argument, "the admin input has other fields than " + describe(**found)};
  require_acceptable(game, input);
  return Value::of(
      PlayerCommand{PlayerCommand::Kind::admin, {}, {}, 0, type.name, type.shape, body_of(input)});
}

}  // namespace orrery
