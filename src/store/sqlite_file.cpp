#include "store/sqlite_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <format>
#include <string_view>
#include <system_error>

#include <orrery/core/world_view.hpp>

#include "store/backend.hpp"

namespace orrery::store {
namespace {

namespace fs = std::filesystem;

static_assert(WorldView::hash_version == 1, "The log holds hashes, so a new hash is a new format_version");

void require_writable(const std::string& store, const fs::path& path, const std::string& what, int mode) {
  if (faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw store_error(
      Code::io, store,
      std::format("needs to write to {} ({}). Change the permissions, or name another place", what, cause));
}

/// Throws unless a store can be at `path`. Returns whether a file is there.
bool check_place(const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) {
    throw Error{Code::invalid_argument,
                "the store's name is empty or holds a null. Name a file, such as game.db"};
  }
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

}  // namespace

// An absolute path is never taken for a URI or for ":memory:".
SqliteFile::SqliteFile(const std::string& path)
    : existed_(check_place(path)), database_(fs::absolute(path), path) {
  sqlite3* handle = database_.handle();
  const sqlite3_filename file = sqlite3_db_filename(handle, "main");
  const bool has_wal = size_of(sqlite3_filename_wal(file)) > 0;
  check_header(has_wal || size_of(sqlite3_filename_journal(file)) > 0);

  // Closing would fold a crashed run's write-ahead log into the file, even one that is refused or only read.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{has_wal}, nullptr);
  sqlite3_busy_timeout(handle, 200);  // A process that was just killed needs a moment to let go.
  database_.execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE; ROLLBACK");

  // Neighbouring worlds share the log's pages, so a recovery wants room for one world's whole chain.
  database_.execute("PRAGMA cache_size = -32768");

  blank_ = size_of(file) == 0;
  const std::uint64_t version = blank_ ? format_version : database_.number("PRAGMA user_version");
  if (version != format_version) {
    throw store_error(
        Code::unsupported, path,
        std::format("has format {}, and this build reads format {}. Use {} Orrery that wrote it", version,
                    format_version, version > format_version ? "the newer" : "the"));
  }
}

SqliteFile::~SqliteFile() {
  if (blank_ && !existed_) unlink(sqlite3_db_filename(database_.handle(), "main"));
}

/// Reads the header before SQLite does, since SQLite would repair another program's database as it opened it.
void SqliteFile::check_header(bool interrupted) const {
  // Through SQLite's own descriptor: closing a second one would drop every lock of this process on the file.
  sqlite3_file* file = nullptr;
  database_.check(sqlite3_file_control(database_.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  // SQLite's own measure takes a file of one byte for an empty one.
  const std::int64_t size = size_of(sqlite3_db_filename(database_.handle(), "main"));
  if (size == 0) return;
  std::array<char, 100> header{};
  const int length = static_cast<int>(std::min<std::int64_t>(size, header.size()));
  database_.check(file->pMethods->xRead(file, header.data(), length, 0));
  const auto field = [&](int offset, int bytes) {
    std::int64_t value = 0;
    for (int i = 0; i < bytes; ++i) value = value << 8 | static_cast<unsigned char>(header[offset + i]);
    return value;
  };

  const std::string& name = database_.name();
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

void SqliteFile::prepare_to_write(const char* schema) {
  if (prepared_) return;
  if (blank_) {
    // Before the switch to WAL, so that the file's own header always names its owner.
    database_.execute(std::format("BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {} COMMIT",
                                  application_id, format_version, schema)
                          .c_str());
    blank_ = false;
  }
  database_.execute("PRAGMA journal_mode = WAL");
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  prepared_ = true;
}

}  // namespace orrery::store
