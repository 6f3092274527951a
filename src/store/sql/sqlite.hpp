#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <unordered_map>

#include "store/sql/connection.hpp"

namespace orrery::store {

/// A SQLite connection whose failures are the store's errors.
class Database {
 public:
  /// `name` is for messages. It neither reads nor locks the file.
  Database(const std::filesystem::path& absolute_path, std::string name, Access access);

  sqlite3* handle() const { return handle_.get(); }

  void execute(const std::string& sql) const;
  std::vector<Row> fetch(const std::string& sql, std::span<const Datum> parameters);
  /// Throws unless `result` is a success.
  void check(int result) const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
    void operator()(sqlite3_stmt* handle) const { sqlite3_finalize(handle); }
  };

  std::string name_;
  std::unique_ptr<sqlite3, Close> handle_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace orrery::store
