#include "store/backend.hpp"
#include "store/sqlite_file.hpp"

namespace orrery::store {
namespace {

// The log has no index by world: one would make each commit touch a page a world. Its entries are chained.
constexpr const char* schema = R"(
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE worlds (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, entry INTEGER NOT NULL,
                     epoch INTEGER NOT NULL, tick INTEGER NOT NULL, hash INTEGER NOT NULL);
CREATE TABLE log (id INTEGER PRIMARY KEY, world INTEGER NOT NULL, follows INTEGER NOT NULL,
                  epoch INTEGER NOT NULL, tick INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE snapshots (id INTEGER PRIMARY KEY, world INTEGER NOT NULL, follows INTEGER NOT NULL,
                  epoch INTEGER NOT NULL, tick INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX snapshots_by_world ON snapshots (world);
)";

class SqliteBackend final : public Backend {
 public:
  explicit SqliteBackend(const std::string& path) : file_(path) {}

  const std::string& name() const override { return database().name(); }

  std::vector<Head> heads() override {
    std::vector<Head> heads;
    if (file_.blank()) return heads;
    for (Statement row{database(), "SELECT * FROM worlds"}; row.next();) {
      heads.push_back(
          {row.number(0), row.text(1), row.number(2), row.number(3), row.number(4), row.number(5)});
    }
    return heads;
  }

  Settings settings() override {
    Settings settings;
    if (file_.blank()) return settings;
    for (Statement row{database(), "SELECT * FROM settings"}; row.next();)
      settings[row.text(0)] = row.text(1);
    return settings;
  }

  std::vector<std::uint64_t> snapshots_of(std::uint64_t world) override {
    std::vector<std::uint64_t> ids;
    Statement row{database(), "SELECT id FROM snapshots WHERE world = ? ORDER BY id DESC"};
    for (row.with(world); row.next();) ids.push_back(row.number(0));
    return ids;
  }

  std::optional<Record> snapshot(std::uint64_t id) override {
    Statement select{database(), "SELECT * FROM snapshots WHERE id = ?"};
    return read(select, id);
  }

  std::optional<Record> entry(std::uint64_t id) override {
    if (!select_entry_) select_entry_.emplace(database(), "SELECT * FROM log WHERE id = ?");
    return read(*select_entry_, id);
  }

  void write(const Batch& batch) override {
    try {
      file_.prepare_to_write(schema);
      database().execute("BEGIN");
      insert(batch);
      database().execute("COMMIT");
    } catch (...) {
      // Some failures have ended the transaction already, and then this fails harmlessly.
      sqlite3_exec(database().handle(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
  }

 private:
  const Database& database() const { return file_.database(); }

  static std::optional<Record> read(Statement& row, std::uint64_t id) {
    if (!row.with(id).next()) return std::nullopt;
    Record record{id,          row.number(1), row.number(2), row.number(3), row.number(4), row.number(5),
                  row.bytes(6)};
    row.next();  // Ends the read.
    return record;
  }

  void insert(const Batch& batch) {
    Statement entry{database(), "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)"};
    for (const Record& r : batch.entries) {
      entry.with(r.id, r.world, r.follows, r.epoch, r.tick, r.checksum, r.data).next();
    }
    Statement snapshot{database(), "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?)"};
    for (const Record& r : batch.snapshots) {
      snapshot.with(r.world, r.follows, r.epoch, r.tick, r.checksum, r.data).next();
    }
    Statement head{database(),
                   "INSERT INTO worlds VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
                   "ON CONFLICT (id) DO UPDATE SET entry = ?3, epoch = ?4, tick = ?5, hash = ?6"};
    for (const Head& h : batch.heads) head.with(h.world, h.name, h.entry, h.epoch, h.tick, h.hash).next();
    Statement setting{database(), "REPLACE INTO settings VALUES (?, ?)"};
    for (const auto& [key, value] : batch.settings) setting.with(key, value).next();
  }

  SqliteFile file_;
  std::optional<Statement> select_entry_;
};

}  // namespace

std::unique_ptr<Backend> open_sqlite(const std::string& path) {
  return std::make_unique<SqliteBackend>(path);
}

}  // namespace orrery::store
