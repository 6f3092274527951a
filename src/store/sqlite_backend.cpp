#include <orrery/core/function_ref.hpp>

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
    // A lost or misnamed world would start again as a new one, so check the rows against their index.
    if (database().number("SELECT integrity_check = 'ok' FROM pragma_integrity_check('worlds')") == 0) {
      throw store_error(Code::bad_data, name(),
                        "has a damaged list of worlds. Restore a backup, or name a new file");
    }
    for (Statement row{database(), "SELECT * FROM worlds"}; row.next();) {
      heads.push_back(
          {row.number(0), row.text(1), row.number(2), row.number(3), row.number(4), row.number(5)});
    }
    return heads;
  }

  Settings settings() override {
    Settings settings;
    if (file_.blank()) return settings;
    for (Statement row{database(), "SELECT * FROM settings"}; row.next();) {
      settings[row.text(0)] = row.text(1);
    }
    return settings;
  }

  std::vector<std::uint64_t> snapshots_of(std::uint64_t world) override {
    std::vector<std::uint64_t> ids;
    Statement row{database(), "SELECT id FROM snapshots WHERE world = ? ORDER BY id DESC"};
    for (row.with(world); row.next();) ids.push_back(row.number(0));
    return ids;
  }

  std::optional<Record> snapshot(std::uint64_t id) override {
    Statement row{database(), "SELECT * FROM snapshots WHERE id = ?"};
    return row.with(id).next() ? std::optional{record_of(row)} : std::nullopt;
  }

  std::vector<Record> entries(std::uint64_t newest, std::uint64_t after) override {
    std::vector<Record> entries;
    Statement row{database(), "SELECT * FROM log WHERE id = ?"};
    in_transaction([&] {
      for (std::uint64_t id = newest; id > after && row.with(id).next(); id = entries.back().follows) {
        if (entries.emplace_back(record_of(row)).follows >= id) break;
      }
    });
    return entries;
  }

  void write(const Batch& batch) override {
    file_.prepare_to_write(schema);
    in_transaction([&] { insert(batch); });
  }

 private:
  const Database& database() const { return file_.database(); }

  void in_transaction(FunctionRef<void()> work) {
    try {
      database().execute("BEGIN");
      work();
      database().execute("COMMIT");
    } catch (...) {
      // Some failures have ended the transaction already, and then this fails harmlessly.
      sqlite3_exec(database().handle(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
  }

  static Record record_of(const Statement& row) {
    return {row.number(0), row.number(1), row.number(2), row.number(3),
            row.number(4), row.number(5), row.bytes(6)};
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
};

}  // namespace

std::unique_ptr<Backend> open_sqlite(const std::string& path) {
  return std::make_unique<SqliteBackend>(path);
}

}  // namespace orrery::store
