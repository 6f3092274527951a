#pragma once

#include "store/sqlite.hpp"

namespace orrery::store {

/// A store's file, checked and locked. Nothing in it changes before `prepare_to_write`.
class SqliteFile {
 public:
  static constexpr std::uint32_t application_id = 0x4f525259;  // "ORRY"
  static constexpr std::uint32_t format_version = 1;

  explicit SqliteFile(const std::string& path);
  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;
  /// Removes a file that this object made and never wrote.
  ~SqliteFile();

  const Database& database() const { return database_; }
  /// A blank file has no tables yet.
  bool blank() const { return blank_; }
  /// Gives a blank file its format and `schema`.
  void prepare_to_write(const char* schema);

 private:
  void check_header(bool interrupted) const;

  bool existed_;
  Database database_;
  bool blank_ = false;
  bool prepared_ = false;
};

}  // namespace orrery::store
