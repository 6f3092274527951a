/// A store in a SQLite file.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <format>
#include <optional>
#include <string_view>
#include <system_error>

#include "store/sql/lock_file.hpp"
#include "store/sql/sqlite.hpp"

namespace orrery::store {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t application_id = 0x4f525259;  // "ORRY"
constexpr int busy_milliseconds = 1000;
/// The write-ahead log grows for as long as a reader stays, and by default never shrinks.
constexpr int kept_wal_bytes = 16 << 20;

void require_writable(const std::string& store, const fs::path& path, const std::string& what, int mode) {
  if (faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw store_error(
      Code::io, store,
      std::format("needs to write to {} ({}). Change the permissions, or name another place", what, cause));
}

/// Throws unless a store can be at `path`. Returns whether a file is there.
bool check_place(const std::string& path, Access access) {
  std::error_code unknown;  // What cannot be looked at fails the later checks, with its cause.
  const fs::file_status status = fs::status(path, unknown);
  const bool exists = fs::exists(status);
  if (fs::is_directory(status)) {
    throw store_error(
        Code::invalid_argument, path,
        std::format("is a folder. Name a file, such as '{}'", (fs::path{path} / "game.db").string()));
  }
  if (exists && !fs::is_regular_file(status)) {
    throw store_error(Code::invalid_argument, path, "is a device, pipe or socket. Name an ordinary file");
  }
  if (access == Access::read && !exists)
    throw store_error(Code::not_found, path, "does not exist. Check its name");
  if (access == Access::read) return true;
  // SQLite keeps its journal beside the file that a link leads to.
  const fs::path folder = (exists ? fs::canonical(path) : fs::absolute(path)).parent_path();
  if (const fs::file_status found = fs::status(folder, unknown);
      fs::status_known(found) && !fs::is_directory(found)) {
    throw store_error(Code::not_found, path,
                      std::format("cannot be made: there is no folder '{}'. Make it first", folder.string()));
  }
  require_writable(path, folder, std::format("the folder '{}'", folder.string()), W_OK | X_OK);
  if (exists) require_writable(path, path, "its file", R_OK | W_OK);
  return exists;
}

/// 0 if it is missing.
std::int64_t size_of(const char* path) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(path, missing);
  return missing ? 0 : static_cast<std::int64_t>(size);
}

/// Reads the header before SQLite does, since SQLite would repair another program's database as it opened it.
void check_header(const Database& database, const std::string& name, bool interrupted) {
  // Through SQLite's own descriptor: closing a second one would drop every lock of this process on the file.
  sqlite3_file* file = nullptr;
  database.check(sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  // SQLite's own measure takes a file of one byte for an empty one.
  const std::int64_t size = size_of(sqlite3_db_filename(database.handle(), "main"));
  if (size == 0) return;
  std::array<char, 100> header{};
  const int length = static_cast<int>(std::min<std::int64_t>(size, header.size()));
  database.check(file->pMethods->xRead(file, header.data(), length, 0));
  const auto field = [&](int offset, int bytes) {
    std::int64_t value = 0;
    for (int i = 0; i < bytes; ++i) value = value << 8 | static_cast<unsigned char>(header[offset + i]);
    return value;
  };

  if (std::string_view{header.data(), 15} != "SQLite format 3") {
    throw store_error(Code::bad_data, name, "is not a SQLite database. Name an Orrery store, or a new file");
  }
  const bool whole_header = length == header.size();
  if (whole_header && field(68, 4) != application_id) {
    throw store_error(Code::bad_data, name,
                      "is another program's SQLite database. Name an Orrery store, or a new file");
  }
  // After an interruption, the missing pages may be in the journal.
  const std::int64_t page_size = field(16, 2) == 1 ? 65536 : field(16, 2);
  if (!whole_header || (!interrupted && size < page_size * field(28, 4))) {
    throw store_error(Code::bad_data, name,
                      std::format("is cut short at {} bytes. Copy it again, or restore a backup", size));
  }
}

class SqliteFile final : public Connection {
 public:
  // An absolute path is never taken for a URI or for ":memory:".
  SqliteFile(const std::string& path, Access access)
      : Connection(path),
        existed_(check_place(path, access)),
        database_(std::in_place, fs::absolute(path), path, access) {
    const sqlite3_filename file = sqlite3_db_filename(database_->handle(), "main");
    path_ = file;
    const bool has_wal = size_of(sqlite3_filename_wal(file)) > 0;
    check_header(*database_, path, has_wal || size_of(sqlite3_filename_journal(file)) > 0);
    if (access == Access::write) lock_.emplace(path_ + "-lock", path);

    // Closing would fold a crashed run's write-ahead log into the file, even one that is refused or only
    // read.
    sqlite3_db_config(database_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{has_wal}, nullptr);
    sqlite3_busy_timeout(database_->handle(), busy_milliseconds);
    database_->execute(access == Access::read ? "PRAGMA query_only = ON" : "PRAGMA synchronous = FULL");
  }

  ~SqliteFile() override {
    database_.reset();
    if (discards_ && !existed_) unlink(path_.c_str());
  }

  void begin(Access access) override {
    if (access == Access::read) return database_->execute("BEGIN");
    if (!prepared_) prepare_to_write();
    database_->execute("BEGIN IMMEDIATE");
  }
  void commit() override { database_->execute("COMMIT"); }
  void abort() noexcept override { sqlite3_exec(database_->handle(), "ROLLBACK", nullptr, nullptr, nullptr); }

  void send(const std::string& sql, std::span<const Datum> parameters) override { fetch(sql, parameters); }
  std::vector<Row> fetch(const std::string& sql, std::span<const Datum> parameters) override {
    return database_->fetch(sql, parameters);
  }
  void define(const std::string& sql) override { database_->execute(sql); }
  bool has_table(const std::string& table) override {
    return !query("SELECT 1 FROM sqlite_schema WHERE name = $1 COLLATE NOCASE", table).empty();
  }
  void discard() override { discards_ = true; }

 private:
  void prepare_to_write() {
    // Before the switch to WAL, so that the file's own header always names its owner.
    if (query("PRAGMA application_id").at(0).number(0) != application_id)
      database_->execute(std::format("PRAGMA application_id = {}", application_id));
    database_->execute("PRAGMA journal_mode = WAL");
    database_->execute(std::format("PRAGMA journal_size_limit = {}", kept_wal_bytes));
    sqlite3_db_config(database_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    prepared_ = true;
  }

  bool existed_;
  std::optional<LockFile> lock_;
  std::optional<Database> database_;
  std::string path_;
  bool prepared_ = false;
  bool discards_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_to_sqlite(const std::string& path, Access access) {
  return std::make_unique<SqliteFile>(path, access);
}

}  // namespace orrery::store
