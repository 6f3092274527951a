#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/core/error.hpp>

namespace orrery::store {

/// A world's last commit.
struct Head {
  std::uint64_t world = 0;  ///< Its number in this store.
  std::string name;
  std::uint64_t entry = 0;  ///< Its newest log entry, or 0.
  std::uint64_t epoch = 1;
  std::uint64_t tick = 0;
  std::uint64_t hash = 0;
};

/// A log entry or a snapshot.
struct Record {
  std::uint64_t id = 0;  ///< Rises through the whole store. The backend numbers snapshots itself.
  std::uint64_t world = 0;
  std::uint64_t follows = 0;  ///< The world's log entry before this record, or 0.
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  std::uint64_t checksum = 0;
  Bytes data;
};

using Settings = std::map<std::string, std::string>;

/// The rows of one transaction. Heads and settings replace earlier ones.
struct Batch {
  std::vector<Head> heads;
  std::vector<Record> entries;
  std::vector<Record> snapshots;
  Settings settings;
};

/// A database that this process alone has open. One thread at a time uses it. A row that cannot be read for
/// damage throws `Code::bad_data`.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// For messages. It holds no password.
  virtual const std::string& name() const = 0;

  virtual std::vector<Head> heads() = 0;
  virtual Settings settings() = 0;
  /// Newest first.
  virtual std::vector<std::uint64_t> snapshots_of(std::uint64_t world) = 0;
  virtual std::optional<Record> snapshot(std::uint64_t id) = 0;
  /// The log entry `newest`, the one that it follows, and so on while their ids fall and are above `after`.
  virtual std::vector<Record> entries(std::uint64_t newest, std::uint64_t after) = 0;

  /// All or nothing, and durable on return.
  virtual void write(const Batch& batch) = 0;
};

std::unique_ptr<Backend> open_sqlite(const std::string& path);

/// `problem` goes on from the store's name, as in "is a folder. Name a file".
inline Error store_error(Code code, const std::string& store, const std::string& problem) {
  return Error{code, "the store '" + store + "' " + problem};
}

}  // namespace orrery::store
