#pragma once

#include <ostream>
#include <string>

#include "support/files.hpp"

namespace orrery::test {

enum class Backend : std::uint8_t { sqlite, postgres };

inline void PrintTo(Backend backend, std::ostream* out) {
  *out << (backend == Backend::sqlite ? "sqlite" : "postgres");
}

/// The folder of the server that `./dev test` has started.
std::filesystem::path shared_postgres();
/// A URL for an empty schema of its own, on the server that has its socket in `server`.
std::string new_postgres_store(const std::filesystem::path& server = shared_postgres());
/// A place with no store. A file is put in `folder`.
std::string new_store(Backend backend, const TempDir& folder);

/// Runs `sql` as another program would, and returns the rows as "a|b;c|d;". Throws if it fails.
std::string query(const std::string& location, const std::string& sql);

/// A server for one test, which may stop it.
class OwnPostgres {
 public:
  OwnPostgres() { start(); }
  ~OwnPostgres();
  OwnPostgres(const OwnPostgres&) = delete;
  OwnPostgres& operator=(const OwnPostgres&) = delete;

  const std::filesystem::path& folder() const { return folder_.path(); }
  void start();
  /// As a crash would.
  void stop();

 private:
  TempDir folder_;
  bool is_running_ = false;
};

}  // namespace orrery::test
