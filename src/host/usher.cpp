/// What players' commands do to a world.

#include <algorithm>
#include <cmath>

#include <orrery/core/emit.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "core/schema/json_document.hpp"
#include "core/schema/kinds.hpp"
#include "host/delivery.hpp"
#include "host/player_hooks.hpp"

namespace orrery::detail {
namespace {

bool is_utf8(const std::string& text) try {
  std::string json;
  write_json(json, text);
  return true;
} catch (const Error&) {
  return false;
}

void require_meaningful(const Type& type, const void* value, const std::string& place) {
  for (const Field& field : type.fields)
    require_meaningful(*field.type, offset_by(value, field.offset), place + "." + field.name);
  // A C++ enum may have values without names.
  if ((type.kind == Kind::f32 && !std::isfinite(*static_cast<const float*>(value))) ||
      (type.kind == Kind::f64 && !std::isfinite(*static_cast<const double*>(value))) ||
      (type.kind == Kind::enumeration && type.cpp_name.empty() && !to_json(type, value).starts_with('"'))) {
    throw Error{Code::invalid_argument, place + " cannot be " + to_json(type, value)};
  }
  if (type.kind == Kind::text && !is_utf8(*static_cast<const std::string*>(value)))
    throw Error{Code::invalid_argument, place + " must be UTF-8 text"};
  if (!is_fixed_array(type.kind) && !is_sequence(type.kind)) return;
  const Elements elements{type, value};
  for (std::size_t at = 0; at < elements.size; ++at)
    require_meaningful(elements.type, elements.at(at), place);
}

class Usher {
 public:
  Usher(World& world, const PlayerHooks& hooks, Emit<InputRefused> refuse)
      : world_(world), hooks_(hooks), refuse_(refuse) {}

  void apply(const PlayerCommand& command) {
    using enum PlayerCommand::Kind;
    if (command.kind == admin) return obey(command);
    const Entity player = find(command.player);
    if (command.kind == send) return take(player, command);
    if (!player) {
      if (command.kind == join || command.kind == connect) seat(command);
    } else if (command.kind == leave) {
      unseat(player, command.player);
    } else if (command.kind != join && world_.has<PlayerBadge>(player)) {
      world_.patch(player, [&](PlayerBadge& badge) { badge.is_away = command.kind == drop; });
    }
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

  void seat(const PlayerCommand& command) {
    std::vector<Value> components;
    try {
      components = profile_values(world_.game(), std::as_bytes(std::span{command.body}));
    } catch (const Error& error) {
      return refuse_({command.player, 0, error.what()});
    }
    const bool is_remote = command.kind == PlayerCommand::Kind::connect;
    components.push_back(
        Value::of(PlayerSeat{.id = command.player, .name = command.name, .is_remote = is_remote}));
    if (is_remote) components.push_back(Value::of(PlayerBadge{command.name}));
    const Entity player = world_.spawn_values(components);
    world_.patch_resource([&](PlayerIndex& index) {
      const auto place = std::ranges::lower_bound(index.entries, command.player, {}, &PlayerIndex::Entry::id);
      index.entries.insert(place, {command.player, player});
    });
    for (const PlayerHooks::Hook& hook : hooks_.join) {
      if (world_.alive(player)) hook(world_, player);
    }
  }

  void unseat(Entity player, const std::string& id) {
    const bool is_remote = world_.get<PlayerSeat>(player).is_remote;
    Bytes profile;
    // Any hook may despawn the player, and the profile must not go with it.
    for (std::size_t at = 0; world_.alive(player); ++at) {
      if (is_remote) profile = profile_of(world_, player);
      if (at == hooks_.leave.size()) break;
      hooks_.leave[at](world_, player);
    }
    if (is_remote) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(profile.data());
      emit(world_, PlayerLeft{id, {bytes, bytes + profile.size()}});
    }
    if (world_.alive(player)) {
      const std::vector<Entity> leaving = with_descendants(world_, {&player, 1});
      detach(world_, player, Keep::transform);
      world_.despawn_many(leaving);
    }
    world_.patch_resource(
        [&](PlayerIndex& index) { std::erase(index.entries, PlayerIndex::Entry{id, player}); });
  }

  void take(Entity player, const PlayerCommand& command) {
    if (!player) return refuse_({command.player, command.number, "there is no such player in the world"});
    const std::uint64_t last = world_.get<PlayerSeat>(player).last_input;
    const std::uint64_t number = command.number == 0 ? last + 1 : command.number;
    if (number <= last) return;
    world_.patch(player, [&](PlayerSeat& seat) {
      seat.last_input = number;
      seat.seen_tick = command.seen_tick;
    });
    if (Refusal refusal = offer(hooks_.inputs, player, command))
      refuse_({command.player, number, *std::move(refusal)});
  }

  void obey(const PlayerCommand& command) {
    if (Refusal refusal = offer(hooks_.admin_inputs, {}, command))
      refuse_({{}, command.number, *std::move(refusal)});
  }

  Refusal offer(const PlayerHooks::Inputs& inputs, Entity player, const PlayerCommand& command) {
    const auto found = inputs.find(command.type);
    if (found == inputs.end()) return "the game takes no input named '" + command.type + "'";
    const Type& type = *found->second.type;
    if (type.shape != command.shape) return "it has other fields than " + describe(type);
    std::optional<Value> input;
    try {
      input = read_body(type, command.body);
      require_acceptable(world_.game(), *input);
    } catch (const Error& error) {
      return error.what();
    }
    for (const auto& hook : found->second.hooks) {
      if (player && !world_.alive(player)) break;
      if (Refusal refusal = hook(world_, player, input->data())) return refusal;
    }
    return std::nullopt;
  }

  World& world_;
  const PlayerHooks& hooks_;
  Emit<InputRefused> refuse_;
  bool reindexed_ = false;
};

}  // namespace

Entity indexed_player(const WorldView& world, std::string_view id) {
  const PlayerIndex* index = world.try_resource<PlayerIndex>();
  if (!index) return {};
  const auto entry = std::ranges::lower_bound(index->entries, id, {}, &PlayerIndex::Entry::id);
  const PlayerSeat* seat = entry == index->entries.end() ? nullptr : world.try_get<PlayerSeat>(entry->entity);
  return seat && seat->id == id ? entry->entity : Entity{};
}

void usher(World& world, const PlayerHooks& hooks, Events<PlayerCommand> commands,
           Emit<InputRefused> refuse) {
  Usher usher{world, hooks, refuse};
  for (const PlayerCommand& command : commands) usher.apply(command);
}

void require_acceptable(const Game& game, ValueView input) {
  require_in_range(game, input);
  require_meaningful(*input.type, input.data, input.type->name);
}

}  // namespace orrery::detail
