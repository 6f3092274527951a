#pragma once

#include <string>

namespace orrery::store {

/// Keeps other writers out of a SQLite store, and tells them who is in. SQLite's own exclusive lock would
/// keep readers out too. The lock ends with the process, so a file that a crash leaves stops nobody.
class LockFile {
 public:
  /// Throws `Code::unavailable` if it is held.
  LockFile(std::string path, const std::string& store);
  ~LockFile();
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;

 private:
  bool try_lock(const std::string& store);

  std::string path_;
  int descriptor_ = -1;
};

}  // namespace orrery::store
