#include "store/format/records.hpp"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>

#include <orrery/core/value.hpp>
#include <orrery/core/world.hpp>

#include "core/schema/binary.hpp"

namespace orrery::store {
namespace {

static_assert(WorldView::hash_version == 1, "The log holds hashes, so a new hash is a new format_version");

constexpr int compression_level = 1;
/// No zstd block of 3 bytes gives more than 128 KiB.
constexpr std::size_t highest_ratio = 44'000;

template <class... Numbers>
std::uint64_t checksum(ByteView data, Numbers... numbers) {
  const std::array<std::uint64_t, sizeof...(Numbers)> columns{numbers...};
  return hash_bytes(data, hash_bytes(std::as_bytes(std::span{columns})));
}

}  // namespace

std::uint64_t stamp_of(WallTime time) {
  return std::max<std::int64_t>(
      1, std::chrono::ceil<std::chrono::microseconds>(time.time_since_epoch()).count());
}

WallTime time_of(std::uint64_t stamp) {
  constexpr std::uint64_t latest =
      std::chrono::floor<std::chrono::microseconds>(WallTime::duration::max()).count();
  return WallTime{std::chrono::microseconds{std::min(stamp, latest)}};
}

std::uint64_t checksum_of(const WorldRow& row) {
  return checksum(to_bytes(row.waking.topics), row.id, hash_text(row.name), row.made_by_rules, row.step,
                  row.epoch, row.tick, row.waking.at, row.since);
}

std::uint64_t checksum_of(const LogRow& row) {
  return checksum(row.data, row.shelf, row.commit, row.previous, row.time);
}

std::uint64_t checksum_of(const SnapshotRow& row) {
  return checksum(row.data, row.world, row.step, row.commit, row.time, row.epoch, row.tick);
}

Bytes compress(ByteView plain) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx};
  Bytes packed(ZSTD_compressBound(plain.size()));
  const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), plain.data(),
                                             plain.size(), compression_level);
  if (ZSTD_isError(size)) throw std::bad_alloc{};  // With room for the worst case, nothing else can fail.
  packed.resize(size);
  packed.shrink_to_fit();
  return packed;
}

Bytes decompress(ByteView packed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx};
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  Bytes plain(size <= packed.size() * highest_ratio ? size : 0);
  if (ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), packed.data(), packed.size()) != size)
    throw Error{Code::bad_data, "a record cannot be decompressed"};
  return plain;
}

}  // namespace orrery::store
