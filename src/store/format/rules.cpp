#include "store/format/rules.hpp"

#include <orrery/core/migrate.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/fingerprint.hpp>
#include <orrery/scene/scene.hpp>

#include "core/schema/binary.hpp"
#include "core/world/internals.hpp"
#include "scene/left_out.hpp"

namespace orrery::store {
namespace {

using detail::Internals;

/// This program's own C++ type is taken where it fits, so that code which knows it can read the world.
const Type& declare_stored(const Game& game, const Type& described) try {
  return Internals::rules(game)->registry.adopt(described);
} catch (const Error&) {
  return game.declare(described);
}

Game game_from(std::uint64_t id, ByteView data) {
  ByteReader in{data};
  Game game;
  game.provide(std::make_shared<StoredRules>(id, in.fixed<std::uint64_t>()));
  for (std::size_t left = in.count(); left > 0; --left) {
    // Only its name counts: it says that the step has been made.
    const std::string name{in.text()};
    add_migration(game, {.name = name, .drops = {name}});
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    const Type& type = declare_stored(game, read_type(in));
    if (in.fixed<std::uint8_t>() != 0) leave_out_of_scenes(game, type);
  }
  return game;
}

}  // namespace

Bytes describe_rules(const Game& game) {
  Bytes data;
  ByteWriter out{data};
  out.fixed(fingerprint_of(game));
  const std::vector<MigrationStep> steps = migrations_of(game);
  out.varint(steps.size());
  for (const MigrationStep& step : steps) out.text(step.name);
  const std::vector<const Type*> types = game.types();
  out.varint(types.size());
  for (const Type* type : types) {
    write_type(out, *type);
    out.fixed(std::uint8_t{is_bookkeeping(game, *type)});
  }
  return data;
}

std::uint64_t fingerprint(const Game& game) {
  const auto stored = game.service<StoredRules>();
  return stored ? stored->fingerprint : fingerprint_of(game);
}

bool same_game(const Game& left, const Game& right) {
  return Internals::rules(left) == Internals::rules(right);
}

bool is_bookkeeping(const Game& game, const Type& type) {
  const auto left_out = game.service<scene::LeftOutOfScenes>();
  return left_out && left_out->names.contains(type.name);
}

const Game& RuleBook::game(std::uint64_t id) {
  if (const auto known = games_.find(id); known != games_.end()) return known->second;
  const auto lock = guard_ ? std::unique_lock{*guard_} : std::unique_lock<std::mutex>{};
  const Bytes data = catalog_.rules(id);
  if (data.empty()) throw Error{Code::bad_data, "the description of its types is missing or damaged"};
  return games_.emplace(id, game_from(id, data)).first->second;
}

}  // namespace orrery::store
