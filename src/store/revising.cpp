/// Rewinds and migrations: epochs that start in a world that is not loaded.

#include <algorithm>

#include "host/delivery.hpp"
#include "store/parts.hpp"
#include "store/read/inquiry.hpp"
#include "store/read/saved_profiles.hpp"

namespace orrery {

using namespace store;

namespace {

/// What a branch takes over: its alarms, and word that its outbox has been sent.
Bytes waiting_of_branch(const Head& head) {
  const Game game = head.state.game();
  detail::Waiting waiting = decode_waiting(head.waiting, game);
  waiting.inputs.clear();
  if (const Outbox* outbox = outbox_of(head.state)) {
    detail::BusDelivery notice{detail::BusDelivery::Kind::taken, {}};
    notice.message.number = outbox->sent;
    waiting.inputs.push_back(Value::of(notice));
  }
  return encode_waiting(waiting.inputs, waiting.alarms);
}

}  // namespace

void Parts::rewind(const std::string& world, const When& when, const std::optional<std::string>& as) {
  Track& original = require(world);
  if (as) {
    require_storable(*as);
    require_free(*as);
    if (find(*as))
      throw Error{Code::invalid_argument,
                  "the host already has a world named '" + *as + "'. Choose another name"};
  }
  const bool made_by_rules = original.made_by_rules;
  if (!as && original.tail) seal(original, fetch(original));
  // A commit may give up a claim that has not been used lately.
  office->obtain(as.value_or(world), true);
  flush();
  const Game own = game_of(world);
  const Head head = read([&](Catalog& catalog, RuleBook& book) {
    try {
      History history{catalog, book, catalog.world(world)};
      if (!as) history.end();  // A new epoch cannot follow steps that are lost.
      return seek(history, when, &own);
    } catch (const Error& error) {
      throw damage_in(catalog, world, error);
    }
  });
  const Bytes waiting = waiting_of_branch(head);

  Hosted* hosted = as ? nullptr : find(world);
  if (hosted) {
    reviver_.revive(world, head.state, waiting, own);  // It must not fail once the world is out.
    host().remove(world);
  }
  replace(as ? directory.add_new(*as, made_by_rules) : original, Epoch::Cause::rewind, head.state, waiting);
  if (hosted) load(world);
  flush();
}

void Parts::rehearse_migration() {
  Reviver reviver{name(), options_.loss};
  read([&](Catalog& catalog, RuleBook& book) {
    for (WorldRow row : catalog.worlds()) {
      // The newest snapshot will do, and costs little for a world that runs.
      if (row.step > 0) row.since = 0;
      try {
        const Head head = recover(catalog, book, row).head;
        const Game own = game_of(row.name);
        if (Reviver::needs_migration(head.state.game(), own))
          reviver.revive(row.name, head.state, head.waiting, own);
      } catch (const Error& error) {
        if (error.code() != Code::bad_data) throw;
      }
    }
  });
}

MigrationReport Parts::migrate() {
  // In a store of several games, only the room that a player joins says which one a profile is for.
  const auto each_profile = [&](FunctionRef<void(const PlayerChange&)> moved) {
    if (options_.game_of) return;
    read([&](Catalog& catalog, RuleBook&) { migrate_saved_profiles(catalog, game, options_.loss, moved); });
  };
  if (lease_) {
    rehearse_migration();
    each_profile([](const PlayerChange&) {});
    return {};
  }
  Reviver reviver{catalog_.name(), options_.loss};
  std::vector<std::tuple<Track*, Snapshot, Bytes>> moved;
  MigrationReport done;
  for (const auto& [name, track] : directory.all()) {
    if (find(name)) continue;
    const Head head = fetch(*track);
    const Game own = game_of(track->name);
    if (!Reviver::needs_migration(head.state.game(), own)) continue;
    const Revived revived = reviver.revive(track->name, head.state, head.waiting, own);
    for (const Value& input : revived.waiting.inputs) own.declare(input.type());
    moved.emplace_back(track.get(), revived.world.snapshot(),
                       encode_waiting(revived.waiting.inputs, revived.waiting.alarms));
    done.worlds.push_back(track->name);
  }
  flush();  // A profile that is on its way to the store is newer than the one that is there.
  std::vector<Write> profiles;
  each_profile([&](const PlayerChange& change) { profiles.push_back(change.write()); });
  done.profiles = profiles.size();
  std::ranges::move(profiles, std::back_inserter(batch_.writes));
  for (const auto& [track, state, waiting] : moved) replace(*track, Epoch::Cause::migration, state, waiting);
  flush();
  done.changes = reviver.new_changes();
  return done;
}

}  // namespace orrery
