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
/// zstd allocates the window that a record names. Levels up to 19 name no larger one.
constexpr int max_window_bits = 23;
constexpr std::size_t max_plain_bytes = std::size_t{1} << 30U;
/// A record that claims to grow by more than this gets its memory only as it fills it.
constexpr std::size_t trusted_ratio = 64;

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
  if (plain.size() > max_plain_bytes)
    throw Error{Code::limit, "a record, such as a world's snapshot, is over 1 GiB; use several worlds"};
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
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_window_bits);
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  Bytes plain;
  for (std::size_t room = trusted_ratio * packed.size(); size <= max_plain_bytes; room *= 4) {
    const std::size_t filled = plain.size();
    plain.resize(std::min<std::size_t>(room, size));
    ZSTD_outBuffer out{plain.data(), plain.size(), filled};
    const std::size_t wanted = ZSTD_decompressStream(context.get(), &out, &in);
    if (wanted == 0 && out.pos == size && in.pos == in.size) return plain;
    if (ZSTD_isError(wanted) || out.pos < room || room >= size) break;
  }
  throw Error{Code::bad_data, "a record cannot be decompressed"};
}

}  // namespace orrery::store
