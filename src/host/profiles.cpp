/// A profile is a heading, which names the game's migration steps and describes its profile's types, and then
/// each type's value if the player had one.

#include <orrery/host/profiles.hpp>

#include <algorithm>

#include "core/schema/binary.hpp"
#include "core/schema/type_list.hpp"
#include "host/player_hooks.hpp"

namespace orrery {

using namespace detail;

namespace {

constexpr std::uint8_t format_version = 1;

Bytes heading_of(const Game& game, const std::vector<const Type*>& types) {
  Bytes heading;
  ByteWriter out{heading};
  out.fixed(format_version);
  const std::vector<MigrationStep> steps = migrations_of(game);
  out.varint(steps.size());
  for (const MigrationStep& step : steps) out.text(step.name);
  out.varint(types.size());
  for (const Type* type : types) write_type(out, *type);
  return heading;
}

/// Gives a bare game what the heading says, and returns its profile's types.
std::vector<const Type*> read_heading(ByteReader& in, Game& game) {
  if (in.fixed<std::uint8_t>() != format_version)
    throw Error{Code::bad_data, "it is damaged, or a newer Orrery saved it"};
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::string name{in.text()};
    add_migration(game, {.name = name, .drops = {name}});  // Only its name counts.
  }
  std::vector<const Type*> types(in.count());
  for (const Type*& type : types) type = &game.declare(read_type(in));
  return types;
}

bool starts_with(ByteView bytes, ByteView start) {
  return bytes.size() >= start.size() && std::ranges::equal(bytes.first(start.size()), start);
}

/// Those that the player had.
std::vector<Value> read_components(ByteReader in, const std::vector<const Type*>& types) {
  std::vector<Value> values;
  for (const Type* type : types) {
    if (in.fixed<std::uint8_t>() != 0) read_value(in, *type, values.emplace_back(*type).data());
  }
  if (in.remaining() > 0) throw Error{Code::bad_data, "the profile has more bytes than its types"};
  return values;
}

Bytes migrate(const Game& game, ByteView stored, DataLoss loss) {
  const std::vector<const Type*> types = profile_types_of(game);
  if (const Bytes heading = heading_of(game, types); starts_with(stored, heading)) {
    read_components(ByteReader{stored.subspan(heading.size())}, types);
    return {stored.begin(), stored.end()};
  }
  // The game's steps work on worlds, so the profile travels in one of its own.
  Game old_game;
  ByteReader in{stored};
  const std::vector<const Type*> old_types = read_heading(in, old_game);
  World old{old_game};
  const Entity player = old.spawn_values(read_components(in, old_types));
  const Snapshot moved = Migration{game, loss}.convert(old.snapshot());
  if (!moved.alive(player)) throw Error{Code::type_conflict, "a migration has despawned the player"};
  for (const Type* type : moved.types_of(player)) {
    if (loss == DataLoss::allow || type_named(types, type->name)) continue;
    throw Error{Code::type_conflict,
                type->name + " is no part of the game's profile. Make it one, or drop it in a migration"};
  }
  return profile_of(moved, player);
}

}  // namespace

std::vector<Value> detail::profile_values(const Game& game, ByteView profile) {
  const std::vector<const Type*> types = profile_types_of(game);
  std::vector<Value> values;
  if (!profile.empty()) {
    const Bytes heading = heading_of(game, types);
    if (!starts_with(profile, heading))
      throw Error{Code::bad_data, "the profile is from another version of the game. Migrate it first"};
    values = read_components(ByteReader{profile.subspan(heading.size())}, types);
  }
  for (const Type* type : types) {
    if (std::ranges::none_of(values, [&](const Value& value) { return &value.type() == type; }))
      values.emplace_back(*type);
  }
  return values;
}

void add_profile(Game& game, const Type& type) {
  if (type.has_entities) {
    throw Error{Code::invalid_argument, type.name +
                                            " cannot be in a profile: it holds an entity, which means "
                                            "nothing in another room. Move that field to another component"};
  }
  if (type.unsaved) throw Error{Code::invalid_argument, type.name + " cannot be in a profile: it is unsaved"};
  if (type.name == type_of<PlayerSeat>().name || type.name == type_of<PlayerBadge>().name)
    throw Error{Code::invalid_argument, type.name + " cannot be in a profile: each room makes its own"};
  std::vector<const Type*>& types = player_hooks_to_extend(game).profile;
  const Type& own = game.declare(type);
  if (!type_named(types, own.name))
    types.insert(std::ranges::lower_bound(types, own.name, {}, &Type::name), &own);
}

std::vector<const Type*> profile_types_of(const Game& game) {
  const auto hooks = game.service<PlayerHooks>();
  return hooks ? hooks->profile : std::vector<const Type*>{};
}

Bytes profile_of(const WorldView& world, Entity player) {
  const Game game = world.game();
  const std::vector<const Type*> types = profile_types_of(game);
  if (types.empty()) return {};
  world.types_of(player);  // It throws for a dead entity, whose profile would otherwise seem to be blank.
  Bytes profile = heading_of(game, types);
  ByteWriter out{profile};
  for (const Type* type : types) {
    const void* value = world.try_get(player, *type);
    out.fixed<std::uint8_t>(value != nullptr);
    if (value) write_value(out, *type, value);
  }
  return profile;
}

Bytes migrate_profile(const Game& game, ByteView stored, DataLoss loss) try {
  return stored.empty() ? Bytes{} : migrate(game, stored, loss);
} catch (const Error& error) {
  throw Error{error.code(), std::string{"cannot read the player's profile: "} + error.what()};
}

}  // namespace orrery
