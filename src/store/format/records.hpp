#pragma once

/// The rows of a store's own tables. docs/store-format.md lays them out.

#include <cstdint>
#include <string>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/host/settings.hpp>

#include "core/schema/binary.hpp"

namespace orrery::store {

inline constexpr std::uint64_t format_version = 1;

/// Worlds share a log row with their neighbours, since a row for each would cost more than its contents.
inline constexpr std::uint64_t worlds_a_shelf = 32;
inline std::uint64_t shelf_of(std::uint64_t world) { return world / worlds_a_shelf; }

/// Each node numbers its commits and its worlds from its own id, so none need ask another. A lone writer is
/// 0.
inline constexpr unsigned commit_bits = 36;
inline constexpr unsigned world_bits = 32;
inline std::uint64_t writer_of(std::uint64_t commit) { return commit >> commit_bits; }
/// No commit has this number.
inline std::uint64_t commits_start(std::uint64_t writer) { return writer << commit_bits; }

/// Microseconds since 1970.
std::uint64_t stamp_of(WallTime time);
WallTime time_of(std::uint64_t stamp);

/// What loads a world that is only in the store.
struct Waking {
  std::uint64_t at = 0;  ///< A stamp, or 0 for never.
  std::vector<std::string> topics = {};
};

struct WorldRow {
  std::uint64_t id = 0;
  std::string name;
  bool made_by_rules = false;
  // These four are as of its newest snapshot.
  std::uint64_t step = 0;
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  Waking waking = {};
  std::uint64_t since = 0;  ///< The commit of its first step after that snapshot, or 0 if there is none.
  bool intact = true;
};

/// One commit's steps of the worlds of one shelf.
struct LogRow {
  std::uint64_t shelf = 0;
  std::uint64_t commit = 0;
  std::uint64_t previous = 0;  ///< The commit of its writer's row before, on this shelf.
  std::uint64_t time = 0;
  Bytes data;
  bool intact = true;
};

struct SnapshotRow {
  std::uint64_t world = 0;
  std::uint64_t step = 0;
  std::uint64_t commit = 0;  ///< Of that step.
  std::uint64_t time = 0;
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  std::uint64_t since = 0;  ///< The commit of the first step that leads to it, or 0 once those are pruned.
  Bytes data = {};
  bool intact = true;
};

std::uint64_t checksum_of(const WorldRow& row);
std::uint64_t checksum_of(const LogRow& row);
std::uint64_t checksum_of(const SnapshotRow& row);

Bytes compress(ByteView plain);
/// Throws `Code::bad_data`.
Bytes decompress(ByteView packed);

inline Bytes bytes_of(std::string_view text) {
  const ByteView bytes = std::as_bytes(std::span{text});
  return {bytes.begin(), bytes.end()};
}
inline std::string text_of(ByteView bytes) {
  return std::string{std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

inline void write_counted(ByteWriter& out, ByteView bytes) {
  out.varint(bytes.size());
  out.raw(bytes.data(), bytes.size());
}
inline ByteView read_counted(ByteReader& in) { return in.raw(in.count()); }

}  // namespace orrery::store
