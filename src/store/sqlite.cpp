#include "store/sqlite.hpp"

#include <system_error>

#include "store/backend.hpp"

namespace orrery::store {

Database::Database(const std::filesystem::path& absolute_path, std::string name) : name_(std::move(name)) {
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  const int result = sqlite3_open_v2(absolute_path.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  check(result);
}

void Database::execute(const char* sql) const {
  check(sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr));
}

std::uint64_t Database::number(const char* sql) const {
  Statement select{*this, sql};
  select.next();
  return select.number(0);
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
      throw store_error(Code::unavailable, name_,
                        "is in use by another process. Stop that one, or name another store");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:  // The statements are fixed, so a table or a column is missing.
      throw store_error(Code::bad_data, name_,
                        "is damaged (" + cause + "). Restore a backup, or name a new file");
    case SQLITE_TOOBIG:
      throw store_error(Code::limit, name_,
                        "cannot hold a record of over 1 GB. Split the world into smaller ones");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      throw store_error(Code::io, name_,
                        "cannot be opened for writing (" + cause + "). Check its name and permissions");
    default:
      throw store_error(Code::io, name_,
                        "could not be read or written (" + cause +
                            "). Check the disk and its free space; earlier commits are kept");
  }
}

Statement::Statement(const Database& database, const char* sql) : database_(&database) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle(), sql, -1, &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::next() {
  const int result = sqlite3_step(handle_.get());
  database_->check(result);
  return result == SQLITE_ROW;
}

std::uint64_t Statement::number(int column) const {
  return static_cast<std::uint64_t>(sqlite3_column_int64(handle_.get(), column));
}

std::string Statement::text(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {start, start + sqlite3_column_bytes(handle_.get(), column)};
}

Bytes Statement::bytes(int column) const {
  const auto* start = static_cast<const std::byte*>(sqlite3_column_blob(handle_.get(), column));
  return {start, start + sqlite3_column_bytes(handle_.get(), column)};
}

void Statement::bind(int index, std::uint64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), index, static_cast<sqlite3_int64>(value)));
}

void Statement::bind(int index, const std::string& value) {
  database_->check(
      sqlite3_bind_text64(handle_.get(), index, value.data(), value.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, const Bytes& value) {
  database_->check(sqlite3_bind_blob64(handle_.get(), index, value.data(), value.size(), SQLITE_STATIC));
}

}  // namespace orrery::store
