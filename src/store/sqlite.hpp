#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include <orrery/core/bytes.hpp>

namespace orrery::store {

/// A SQLite connection whose failures are the store's errors.
class Database {
 public:
  /// `name` is for messages. Makes an empty file if there is none, but neither reads nor locks it.
  Database(const std::filesystem::path& absolute_path, std::string name);

  sqlite3* handle() const { return handle_.get(); }
  const std::string& name() const { return name_; }

  void execute(const char* sql) const;
  /// The one number that `sql` selects.
  std::uint64_t number(const char* sql) const;
  /// Throws unless `result` is a success.
  void check(int result) const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  std::string name_;
  std::unique_ptr<sqlite3, Close> handle_;
};

class Statement {
 public:
  Statement(const Database& database, const char* sql);

  /// Starts again with these parameters, which must live until the last `next`.
  template <class... Values>
  Statement& with(const Values&... values) {
    sqlite3_reset(handle_.get());
    int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  /// Runs to the next row. False at the end.
  bool next();

  std::uint64_t number(int column) const;
  std::string text(int column) const;
  Bytes bytes(int column) const;

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* handle) const { sqlite3_finalize(handle); }
  };

  void bind(int index, std::uint64_t value);
  void bind(int index, const std::string& value);
  void bind(int index, const Bytes& value);

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

}  // namespace orrery::store
