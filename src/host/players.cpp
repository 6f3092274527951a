#include <orrery/host/players.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include <orrery/core/notes.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "host/bookkeeping.hpp"
#include "host/delivery.hpp"
#include "host/player_command.hpp"

namespace orrery {
namespace detail {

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

  std::optional<SystemOptions> system;
  std::vector<Hook> join;
  std::vector<Hook> leave;
  std::map<std::string, Input> inputs;
};

}  // namespace detail

using namespace detail;

namespace {

Entity indexed_player(const WorldView& world, std::string_view id) {
  const PlayerIndex* index = world.try_resource<PlayerIndex>();
  if (!index) return {};
  const auto entry = std::ranges::lower_bound(index->entries, id, {}, &PlayerIndex::Entry::id);
  const PlayerSeat* seat = entry == index->entries.end() ? nullptr : world.try_get<PlayerSeat>(entry->entity);
  return seat && seat->id == id ? entry->entity : Entity{};
}

/// Bytes can hold these, and no rule expects them: a float that is not finite, and an enumerator that a
/// declaration does not list. A C++ enum may have values without names.
void require_meaningful(const Type& type, const void* value, const std::string& place) {
  const auto* bytes = static_cast<const std::byte*>(value);
  for (const Field& field : type.fields)
    require_meaningful(*field.type, bytes + field.offset, place + "." + field.name);
  if ((type.kind == Kind::f32 && !std::isfinite(*static_cast<const float*>(value))) ||
      (type.kind == Kind::f64 && !std::isfinite(*static_cast<const double*>(value))) ||
      (type.kind == Kind::enumeration && type.cpp_name.empty() && !to_json(type, value).starts_with('"'))) {
    throw Error{Code::invalid_argument, place + " cannot be " + to_json(type, value)};
  }
  if (!type.element || type.kind == Kind::enumeration) return;
  const bool is_sequence = type.kind == Kind::list || type.kind == Kind::optional;
  const std::size_t size = is_sequence ? type.sequence.size(value) : type.length;
  if (is_sequence && size > 0) bytes = static_cast<const std::byte*>(type.sequence.data(value));
  for (std::size_t at = 0; at < size; ++at)
    require_meaningful(*type.element, bytes + at * type.element->size, place);
}

/// Applies one tick's commands.
class Usher {
 public:
  Usher(World& world, const PlayerHooks& hooks, Emit<InputRefused> refuse)
      : world_(world), hooks_(hooks), refuse_(refuse) {}

  void apply(const PlayerCommand& command) {
    const Entity player = find(command.player);
    if (command.kind == PlayerCommand::Kind::send) return send(player, command);
    if (command.kind == PlayerCommand::Kind::join && !player) join(command);
    if (command.kind == PlayerCommand::Kind::leave && player) leave(player, command.player);
  }

 private:
  /// However many ids are missing, the seats are read once a tick, unless a hook changes their number.
  Entity find(const std::string& id) {
    if (const Entity player = indexed_player(world_, id)) return player;
    const std::size_t seats = world_.count(world_.game().query<With<PlayerSeat>>());
    if (reindexed_ && seats == world_.resource<PlayerIndex>().entries.size()) return {};
    PlayerIndex index;
    world_.each([&](Entity entity, const PlayerSeat& seat) { index.entries.push_back({seat.id, entity}); });
    std::ranges::stable_sort(index.entries, {}, &PlayerIndex::Entry::id);
    world_.set_resource(index);
    reindexed_ = true;
    return indexed_player(world_, id);
  }

  void run(const std::vector<PlayerHooks::Hook>& hooks, Entity player) {
    for (const PlayerHooks::Hook& hook : hooks) {
      if (world_.alive(player)) hook(world_, player);
    }
  }

  void join(const PlayerCommand& command) {
    const Entity player = world_.spawn(PlayerSeat{command.player, command.name});
    world_.patch_resource([&](PlayerIndex& index) {
      const auto place = std::ranges::lower_bound(index.entries, command.player, {}, &PlayerIndex::Entry::id);
      index.entries.insert(place, {command.player, player});
    });
    run(hooks_.join, player);
  }

  void leave(Entity player, const std::string& id) {
    run(hooks_.leave, player);
    if (world_.alive(player)) {
      const std::vector<Entity> leaving = with_descendants(world_, {&player, 1});
      detach(world_, player, Keep::transform);
      world_.despawn_many(leaving);
    }
    world_.patch_resource(
        [&](PlayerIndex& index) { std::erase(index.entries, PlayerIndex::Entry{id, player}); });
  }

  void send(Entity player, const PlayerCommand& command) {
    if (!player) return refuse_({command.player, command.number, "there is no such player in the world"});
    const std::uint64_t last = world_.get<PlayerSeat>(player).last_input;
    const std::uint64_t number = command.number == 0 ? last + 1 : command.number;
    if (number <= last) return;
    world_.patch(player, [&](PlayerSeat& seat) { seat.last_input = number; });
    if (Refusal refusal = offer(player, command)) refuse_({command.player, number, *std::move(refusal)});
  }

  Refusal offer(Entity player, const PlayerCommand& command) {
    const auto found = hooks_.inputs.find(command.type);
    if (found == hooks_.inputs.end()) return "the game takes no input named '" + command.type + "'";
    const Type& type = *found->second.type;
    if (type.shape != command.shape) return "it has other fields than " + describe(type);
    std::optional<Value> input;
    try {
      input = read_body(type, command.body);
      require_in_range(world_.game(), *input);
      require_meaningful(type, input->data(), type.name);
    } catch (const Error& error) {
      return error.what();
    }
    for (const auto& hook : found->second.hooks) {
      if (!world_.alive(player)) break;
      if (Refusal refusal = hook(world_, player, input->data())) return refusal;
    }
    return std::nullopt;
  }

  World& world_;
  const PlayerHooks& hooks_;
  Emit<InputRefused> refuse_;
  bool reindexed_ = false;
};

/// Throws once the game has had a world.
PlayerHooks& hooks_to_extend(Game& game, bool has_function) {
  if (!has_function) throw Error{Code::invalid_argument, "the hook for players is empty. Give a function"};
  add_players(game);
  PlayerHooks& hooks = *game.service<PlayerHooks>();
  hooks.system->in("inputs");
  return hooks;
}

Value input_from(const PlayerCommand& command) {
  if (command.player.empty()) throw Error{Code::invalid_argument, "a player's id is empty. Give it one"};
  return Value::of(command);
}

}  // namespace

void add_players(Game& game) {
  if (game.service<PlayerHooks>()) return;
  const auto hooks = std::make_shared<PlayerHooks>();
  const auto apply = [hooks](World& world, Events<PlayerCommand> commands, Emit<InputRefused> refuse) {
    Usher usher{world, *hooks, refuse};
    for (const PlayerCommand& command : commands) usher.apply(command);
  };
  hooks->system = game.system("players", apply).in("inputs");
  declare_bookkeeping<PlayerCommand, PlayerIndex>(game);
  if (!notes_of(game, type_of<PlayerSeat>()))
    annotate<PlayerSeat>(game, {.description = "On the entity that stands for a player."});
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
  const Type& own = game.declare(type);
  const TypeNotes* known = notes_of(game, own);
  if (!known || known->role != Role::input) {
    TypeNotes notes = known ? *known : TypeNotes{};
    notes.role = Role::input;
    annotate(game, own, std::move(notes));
  }
  PlayerHooks::Input& input = hooks.inputs[own.name];
  input.type = &own;
  input.hooks.push_back(std::move(hook));
}

std::vector<const Type*> input_types(const Game& game) {
  std::vector<const Type*> types;
  if (const auto hooks = game.service<PlayerHooks>()) {
    for (const auto& [name, input] : hooks->inputs) types.push_back(input.type);
  }
  return types;
}

Entity find_player(const WorldView& world, std::string_view id) {
  Entity player = indexed_player(world, id);
  if (player) return player;
  world.each([&](Entity entity, const PlayerSeat& seat) {
    if (!player && seat.id == id) player = entity;
  });
  return player;
}

Value player_joins(std::string id, std::string name, ByteView) {
  return input_from({PlayerCommand::Kind::join, std::move(id), std::move(name)});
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

}  // namespace orrery
