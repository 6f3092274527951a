#pragma once

#include <set>

#include "store/write/sql_tables.hpp"
#include "store/write/track.hpp"

namespace orrery::store {

/// What the encoder knows of one game.
struct GameRecord {
  Game game;
  std::vector<TableUse> tables = {};
  std::uint64_t rules = 0;
  std::size_t types = 0;  ///< How many `rules` describes.
  std::uint64_t checked_in = 0;
};

/// A batch, ready for the database.
struct Commit {
  bool is_empty() const {
    return log.empty() && worlds.empty() && settings.empty() && writes.empty() && erased.empty();
  }

  std::uint64_t number = 0;
  std::uint64_t time = 0;
  std::vector<Bytes> rules = {};
  std::vector<LogRow> log = {};
  std::vector<SnapshotRow> snapshots = {};
  std::vector<WorldRow> worlds = {};
  std::vector<TableEdit> table_edits = {};
  std::map<std::string, std::string> settings = {};
  std::vector<Write> writes = {};
  std::vector<std::uint64_t> scrubbed = {};
  bool has_mail = false;
  std::vector<std::uint64_t> erased = {};
  std::vector<std::pair<Track*, std::uint64_t>> ticks = {};  ///< What it makes durable.
};

/// Turns batches into commits, in order, on one thread.
class Encoder {
 public:
  /// It reads what it must go on from, so it belongs inside a transaction.
  Encoder(Catalog& catalog, std::uint64_t writer);

  const SqlTables& tables() const { return tables_; }
  Commit encode(Batch batch);

 private:
  void take(Moment& moment);
  void go_on_from(Written& written, const Snapshot& state);
  void refresh(GameRecord& record);
  /// Calls `write` for the body.
  template <class Write>
  void add_step(Written& written, StepKind kind, Write&& write);
  void add_difference(Written& written, StepKind kind, Moment& moment);
  void add_snapshot(Written& written, const Moment::Details& details);
  void update_tables(Track& track);
  void gather_rows();

  SqlTables tables_;
  std::map<std::uint64_t, std::uint64_t> shelf_heads_;
  std::vector<std::weak_ptr<GameRecord>> games_;
  std::set<std::uint64_t> rules_written_;

  Commit commit_;
  std::vector<Track*> listed_;
  Bytes scratch_;
};

}  // namespace orrery::store
