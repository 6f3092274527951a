#include "store/records.hpp"

#include <zstd.h>

#include <array>

namespace orrery::store {
namespace {

constexpr int compression_level = 1;

std::uint64_t checksum(const Record& record) {
  const std::array columns{record.world, record.follows, record.epoch, record.tick};
  return hash_bytes(record.data, hash_bytes(std::as_bytes(std::span{columns})));
}

Record sealed(const Head& head, std::uint64_t id, std::uint64_t tick, Bytes data) {
  Record record{id, head.world, head.entry, head.epoch, tick, 0, std::move(data)};
  record.checksum = checksum(record);
  return record;
}

}  // namespace

Record entry_record(const Head& head, std::uint64_t id, const Delta& delta) {
  return sealed(head, id, delta.after().tick(), delta.encode());
}

Record snapshot_record(const Head& head, const Snapshot& snapshot) {
  const Bytes plain = snapshot.encode();
  Bytes packed(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), compression_level);
  if (ZSTD_isError(size)) throw std::bad_alloc{};  // With room for the worst case, nothing else can fail.
  packed.resize(size);
  packed.shrink_to_fit();
  return sealed(head, 0, snapshot.tick(), std::move(packed));
}

bool intact(const Record& record) { return record.checksum == checksum(record); }

Snapshot snapshot_from(const Record& record, const Game& game) {
  const Bytes& packed = record.data;
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  Bytes plain(size < ZSTD_CONTENTSIZE_ERROR ? size : 0);
  if (ZSTD_isError(ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()))) {
    throw Error{Code::bad_data, "a snapshot cannot be decompressed"};
  }
  return Snapshot::decode(game, plain);
}

}  // namespace orrery::store
