#include "store/read/revival.hpp"

#include <algorithm>

#include "core/schema/binary.hpp"
#include "core/schema/type_list.hpp"

namespace orrery::store {
namespace {

/// A shape leaves out what an enumeration's numbers mean.
bool same_description(const Type& left, const Type& right) {
  const auto described = [](const Type& type) {
    Bytes bytes;
    ByteWriter out{bytes};
    write_type(out, type);
    return bytes;
  };
  return &left == &right || described(left) == described(right);
}

}  // namespace

Snapshot in_game(const Game& game, const Snapshot& stored) {
  return same_game(game, stored.game()) ? stored : Snapshot::decode(game, stored.encode());
}

bool Reviver::needs_migration(const Game& stored, const Game& game) {
  if (same_game(stored, game)) return false;
  if (fingerprint(stored) != fingerprint(game)) return true;
  const std::vector<const Type*> known = game.types();
  return std::ranges::any_of(stored.types(), [&](const Type* old) {
    const Type* found = detail::type_named(known, old->name);
    return found && !same_description(*found, *old);
  });
}

Revived Reviver::revive(const std::string& name, const Snapshot& state, ByteView waiting,
                        const Game& game) try {
  const Game stored = state.game();
  if (!needs_migration(stored, game)) {
    return {in_game(game, state).fork(), decode_waiting(waiting, stored, &game)};
  }
  detail::Mover& mover = mover_to(game);
  return {mover.convert(state), mover.convert(stored, decode_waiting(waiting, stored)), true};
} catch (const Error& error) {
  throw store_error(error.code(), store_,
                    "cannot move world '" + name + "' to the changed game: " + error.what());
}

Message Reviver::revive(const Message& message, const Game& stored, const Game& game) try {
  const Type* own = detail::type_named(game.types(), message.type);
  return own && own->shape == message.shape ? message : mover_to(game).convert(stored, message);
} catch (const Error&) {
  return message;
}

detail::Mover& Reviver::mover_to(const Game& game) {
  for (auto& [known, mover] : movers_) {
    if (same_game(known, game)) return mover;
  }
  return movers_.emplace_back(std::piecewise_construct, std::tie(game), std::tie(game, loss_)).second;
}

std::vector<MigrationChange> Reviver::new_changes() {
  const auto first_new = static_cast<std::ptrdiff_t>(told_.size());
  for (const auto& [game, mover] : movers_) {
    for (MigrationChange& change : mover.changes()) {
      if (std::ranges::count(told_, change) == 0) told_.push_back(std::move(change));
    }
  }
  return {told_.begin() + first_new, told_.end()};
}

}  // namespace orrery::store
