#include "store/write/encoder.hpp"

#include <algorithm>

#include "core/delta/codec.hpp"
#include "core/delta/hash.hpp"
#include "core/schema/binary.hpp"
#include "core/world/internals.hpp"

namespace orrery::store {
namespace {

using namespace detail;

/// Above this, a table's own copying is a small part of its tick.
constexpr std::uint32_t most_rows_to_copy = 1024;
/// A world that has been busy keeps no more room than this for its next run.
constexpr std::size_t most_spare_bytes = 4096;

/// An equal state with its own copy of each small block that differs from `previous`. While the store holds
/// this in the place of the world's own, the next tick writes in place, and the copying has cost it nothing.
StateRef stand_in_for(const State& state, const State& previous) {
  StateRef copy = StateRef::share(&state);
  own_state(copy.pointer());
  for (std::uint32_t id = 1; id < state.table_count; ++id) {
    const Table* table = state.table(id);
    const Table* old = previous.table(id);
    if (table == old || rows_of(table) == 0 || rows_of(old) == 0 || table->rows > most_rows_to_copy) continue;
    Table& own = writable_table(*copy, id);
    for (std::uint32_t column = 0; column < table->width; ++column) {
      if (table->links(0)[column].get() != old->links(0)[column].get()) writable_block(own, column, 0);
    }
  }
  return copy;
}

Snapshot snapshot_of(const Written& written) {
  return Internals::make_snapshot(written.game->game, written.state, 0, {written.tick, written.seed},
                                  nullptr);
}

void write_tick(ByteWriter& out, const Moment& moment) {
  out.varint(moment.tick);
  out.varint(moment.details->inputs.size());
  for (const Value& input : moment.details->inputs) write_value_of(out, input.type(), input.data());
  std::size_t count = 0;
  for (const Ref<SharedValues>& events : moment.details->events) count += events->list.size();
  out.varint(count);
  for (const Ref<SharedValues>& events : moment.details->events) {
    for (std::size_t at = 0; at < events->list.size(); ++at)
      write_value_of(out, events->list.type(), events->list.at(at));
  }
}

}  // namespace

Encoder::Encoder(Catalog& catalog, std::uint64_t writer)
    : tables_(catalog.sql_tables()), shelf_heads_(catalog.heads_of_writer(writer)) {}

Commit Encoder::encode(Batch batch) {
  commit_ = {.number = batch.number,
             .time = batch.time,
             .rules = std::move(batch.rules),
             .settings = std::move(batch.settings),
             .writes = std::move(batch.writes),
             .scrubbed = std::move(batch.scrubbed),
             .has_mail = batch.has_mail};
  for (Moment& moment : batch.moments) take(moment);
  for (Track* track : listed_) update_tables(*track);
  gather_rows();
  commit_.table_edits = tables_.take_edits();
  return std::move(commit_);
}

template <class Write>
void Encoder::add_step(Written& written, StepKind kind, Write&& write) {
  refresh(*written.game);
  const auto append = [&](StepKind appended) {
    if (written.run.empty()) written.run_start = written.step + 1;
    ByteWriter out{written.run};
    out.fixed(appended);
    write_counted(out, scratch_);
    scratch_.clear();
    ++written.step;
  };
  ByteWriter body{scratch_};
  if (std::exchange(written.epoch.rules, written.game->rules) != written.game->rules &&
      kind != StepKind::epoch) {
    body.fixed(written.epoch.rules);
    append(StepKind::rules);
  }
  write(body);
  append(kind);
  written.last_commit = commit_.number;
  if (written.row.since != 0) return;
  written.row.since = commit_.number;
  written.row_changed = true;
}

void Encoder::take(Moment& moment) {
  Written& written = moment.track->written;
  if (!std::exchange(written.is_listed, true)) listed_.push_back(moment.track);
  const Moment::Details* details = moment.details.get();
  switch (moment.kind) {
    case Moment::Kind::state:
      return add_difference(written, StepKind::state, moment);
    case Moment::Kind::edit:
      return add_difference(written, StepKind::edit, moment);
    case Moment::Kind::tick:
      return add_step(written, StepKind::tick, [&](ByteWriter& out) { write_tick(out, moment); });
    case Moment::Kind::waiting:
      return add_step(written, StepKind::waiting,
                      [&](ByteWriter& out) { out.raw(details->waiting.data(), details->waiting.size()); });
    case Moment::Kind::epoch:
      if (!written.game || !same_game(written.game->game, details->exact.game()))
        written.in_sql_tables.reset();
      go_on_from(written, details->exact);
      written.epoch = {written.epoch.number + 1, details->epoch.cause};
      return add_step(written, StepKind::epoch,
                      [&](ByteWriter& out) { write_whole(out, written.epoch, details->exact); });
    case Moment::Kind::snapshot:
      return add_snapshot(written, *details);
    case Moment::Kind::sealed:
      written.step = details->last_step;
      written.last_commit = details->last_commit;
      written.epoch = details->epoch;
      written.tick = details->exact.tick();
      return add_snapshot(written, *details);
    case Moment::Kind::loaded:
      go_on_from(written, details->exact);
      if (details->epoch.number != 0) written.epoch = details->epoch;
      if (tables_.any()) written.in_sql_tables = details->exact;
      return;
    case Moment::Kind::erased:
      tables_.forget(moment.track->name);
      commit_.erased.push_back(written.row.id);
      std::erase_if(commit_.snapshots, [&](const SnapshotRow& row) { return row.world == written.row.id; });
      written.run.clear();
      written.row_changed = false;
      return;
    case Moment::Kind::unloaded:
      update_tables(*moment.track);
      written.game.reset();
      written.state = {};
      written.in_sql_tables.reset();
  }
}

void Encoder::go_on_from(Written& written, const Snapshot& state) {
  written.state = StateRef::share(&Internals::state(state));
  written.tick = state.tick();
  written.seed = state.seed();
  written.hash = state.hash();
  const Game game = state.game();
  std::erase_if(games_, [](const auto& record) { return record.expired(); });
  const auto known =
      std::ranges::find_if(games_, [&](const auto& record) { return same_game(record.lock()->game, game); });
  const bool is_new = known == games_.end();
  written.game = is_new ? std::make_shared<GameRecord>(game) : known->lock();
  if (is_new) games_.push_back(written.game);
}

/// Types register on first use, so a game's description can grow at any tick.
void Encoder::refresh(GameRecord& record) {
  if (record.checked_in == commit_.number) return;
  if (std::exchange(record.checked_in, commit_.number) == 0) record.tables = tables_.adopt(record.game);
  if (const auto stored = record.game.service<StoredRules>()) {
    record.rules = stored->id;
    return;
  }
  const std::size_t types = record.game.types().size();
  if (std::exchange(record.types, types) == types && record.rules != 0) return;
  Bytes description = describe_rules(record.game);
  record.rules = Catalog::rules_id(description);
  if (rules_written_.insert(record.rules).second) commit_.rules.push_back(std::move(description));
}

void Encoder::add_difference(Written& written, StepKind kind, Moment& moment) {
  StateRef state = std::move(moment.state);
  const std::uint64_t hash = hash_world(*state, moment.tick, moment.seed);
  if (hash != written.hash) {
    add_step(written, kind, [&](ByteWriter& out) {
      out.fixed(hash);
      out.varint(moment.tick - written.tick);
      out.varint(moment.seed ^ written.seed);
      encode_state(out, Internals::rules(written.game->game)->registry, *written.state, *state);
    });
  }
  const bool is_still_the_worlds = state->references.load(std::memory_order_relaxed) == 2;
  written.state = is_still_the_worlds ? stand_in_for(*state, *written.state) : std::move(state);
  written.tick = moment.tick;
  written.seed = moment.seed;
  written.hash = hash;
}

void Encoder::add_snapshot(Written& written, const Moment::Details& details) {
  WorldRow& row = written.row;
  if (row.since == 0) return;
  Bytes plain;
  ByteWriter out{plain};
  write_whole(out, written.epoch, details.exact);
  write_counted(out, details.waiting);
  commit_.snapshots.push_back({row.id, written.step, written.last_commit, commit_.time, written.epoch.number,
                               written.tick, std::exchange(row.since, 0), compress(plain)});
  row.step = written.step;
  row.epoch = written.epoch.number;
  row.tick = written.tick;
  row.waking = details.waking;
  written.row_changed = true;
}

void Encoder::update_tables(Track& track) {
  Written& written = track.written;
  if (!tables_.any() || written.run.empty() || !written.game) return;
  Snapshot now = snapshot_of(written);
  tables_.follow(track.name, written.game->tables, written.in_sql_tables, now);
  written.in_sql_tables = std::move(now);
}

void Encoder::gather_rows() {
  std::ranges::sort(listed_, {}, [](const Track* track) { return track->written.row.id; });
  for (auto track = listed_.begin(); track != listed_.end();) {
    const std::uint64_t shelf = shelf_of((*track)->written.row.id);
    ByteWriter out{scratch_};
    for (; track != listed_.end() && shelf_of((*track)->written.row.id) == shelf; ++track) {
      Written& written = (*track)->written;
      written.is_listed = false;
      if (std::exchange(written.row_changed, false)) commit_.worlds.push_back(written.row);
      if (written.run.empty()) continue;
      write_run(out, {written.row.id, written.run_start, written.run});
      written.run.clear();
      if (written.run.capacity() > most_spare_bytes || !written.game) written.run.shrink_to_fit();
      commit_.ticks.emplace_back(*track, written.tick);
    }
    if (scratch_.empty()) continue;
    commit_.log.push_back({shelf, commit_.number, std::exchange(shelf_heads_[shelf], commit_.number),
                           commit_.time, compress(scratch_)});
    scratch_.clear();
  }
  listed_.clear();
}

}  // namespace orrery::store
