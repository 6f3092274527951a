#include "store/sql/sqlite.hpp"

#include <new>
#include <system_error>

namespace orrery::store {
namespace {

struct Bind {
  int operator()(std::monostate) const { return sqlite3_bind_null(statement, index); }
  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(double number) const { return sqlite3_bind_double(statement, index, number); }
  int operator()(const std::string& text) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(const Bytes& bytes) const {
    // A null pointer would bind NULL.
    return bytes.empty() ? sqlite3_bind_zeroblob(statement, index, 0)
                         : sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
  }

  sqlite3_stmt* statement;
  int index;
};

/// The values that were bound are the caller's, and a reset alone would keep pointing at them.
struct Rewind {
  void operator()(sqlite3_stmt* statement) const {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  }
};

Datum column_of(sqlite3_stmt* statement, int column) {
  const int kind = sqlite3_column_type(statement, column);
  if (kind == SQLITE_NULL) return {};
  if (kind == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, column)};
  if (kind == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const auto* start = static_cast<const std::byte*>(sqlite3_column_blob(statement, column));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement, column));
  if (!start && sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM) throw std::bad_alloc{};
  if (kind == SQLITE_BLOB) return Bytes(start, start + size);
  return std::string{std::string_view{reinterpret_cast<const char*>(start), size}};
}

}  // namespace

Database::Database(const std::filesystem::path& absolute_path, std::string name, Access access)
    : name_(std::move(name)) {
  sqlite3* opened = nullptr;
  // A read-only connection would leave its -wal and -shm files behind.
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (access == Access::write ? SQLITE_OPEN_CREATE : 0);
  const int result = sqlite3_open_v2(absolute_path.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  check(result);
  // A file may come from anywhere. And by default, the quoted name of a missing column would read as text.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::vector<Row> Database::fetch(const std::string& sql, std::span<const Datum> parameters) {
  auto& cached = statements_[sql];
  if (!cached) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(handle(), sql.c_str(), -1, &prepared, nullptr));
    cached.reset(prepared);
  }
  const std::unique_ptr<sqlite3_stmt, Rewind> statement{cached.get()};
  // SQLite numbers parameters as it meets them, so the SQL must first name them in order.
  for (int index = 0; const Datum& parameter : parameters)
    check(std::visit(Bind{cached.get(), ++index}, parameter));
  std::vector<Row> rows;
  int result = SQLITE_OK;
  while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement.get()); ++column)
      row.data.push_back(column_of(statement.get(), column));
  }
  check(result);
  return rows;
}

void Database::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  const int kind = result & 0xff;
  std::string cause = sqlite3_errcode(handle()) == kind ? sqlite3_errmsg(handle()) : sqlite3_errstr(result);
  if (const int system = sqlite3_system_errno(handle());
      system && (kind == SQLITE_IOERR || kind == SQLITE_CANTOPEN)) {
    cause += ": " + std::generic_category().message(system);
  }
  switch (kind) {
    case SQLITE_BUSY:
      throw store_error(Code::unavailable, name_, "is locked by another program. End that one's transaction");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // The statements are fixed, so a table or a column is missing.
      throw store_error(Code::bad_data, name_,
                        "is damaged (" + cause + "). Restore a backup, or name a new file");
    case SQLITE_CONSTRAINT:
      throw store_error(
          Code::bad_data, name_,
          "refuses a row (" + cause + "). Drop any constraint that was added, or restore a backup");
    case SQLITE_TOOBIG:
      throw too_large_error(name_);
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      throw store_error(Code::io, name_, "cannot be opened (" + cause + "). Check its name and permissions");
    default:
      throw store_error(Code::io, name_,
                        "could not be read or written (" + cause +
                            "). Check the disk and its free space; earlier commits are kept");
  }
}

}  // namespace orrery::store
