#include "staging.hpp"

#include <cstring>
#include <utility>

namespace orrery::render {
namespace {

constexpr std::size_t always_kept = 16;
/// The frame that is being written, and those that the GPU may be behind.
constexpr std::size_t frames_kept = 3;

}  // namespace

Staging::Chunk Staging::take() {
  if (!returning_.empty() && !*returning_.front().mapped) gpu_.poll();
  ++taken_in_frame_;
  Chunk chunk;
  if (!returning_.empty() && *returning_.front().mapped) {
    chunk.buffer = std::move(returning_.front().buffer);
    returning_.pop_front();
  } else {
    chunk.buffer = gpu_.buffer("an upload", chunk_bytes, WGPUBufferUsage_MapWrite);
  }
  chunk.bytes = static_cast<std::byte*>(wgpuBufferGetMappedRange(chunk.buffer, 0, chunk_bytes));
  return chunk;
}

void Staging::copy(WGPUBuffer from, std::size_t start, std::size_t bytes, WGPUBuffer to,
                   std::uint64_t offset) {
  if (copies_ == nullptr) copies_ = gpu_.encoder();
  wgpuCommandEncoderCopyBufferToBuffer(copies_, from, start, to, offset, bytes);
  bytes_ += bytes;
}

void Staging::retire(Chunk chunk) {
  if (chunk.buffer == nullptr) return;
  wgpuBufferUnmap(chunk.buffer);
  sent_.push_back(std::move(chunk.buffer));
}

void Staging::send(Chunk chunk, std::size_t bytes, WGPUBuffer to, std::uint64_t offset) {
  copy(chunk.buffer, 0, bytes, to, offset);
  retire(std::move(chunk));
}

void Staging::write(std::span<const std::byte> bytes, WGPUBuffer to, std::uint64_t offset) {
  while (!bytes.empty()) {
    if (shared_.buffer == nullptr || shared_bytes_ == chunk_bytes) {
      retire(std::exchange(shared_, take()));
      shared_bytes_ = 0;
    }
    const std::size_t size = std::min(bytes.size(), chunk_bytes - shared_bytes_);
    std::memcpy(shared_.bytes + shared_bytes_, bytes.data(), size);
    copy(shared_.buffer, shared_bytes_, size, to, offset);
    shared_bytes_ += size;
    offset += size;
    bytes = bytes.subspan(size);
  }
}

Encoder Staging::finish() {
  retire(std::exchange(shared_, {}));
  return std::exchange(copies_, {});
}

void Staging::recall() {
  for (Buffer& buffer : sent_) {
    Mapped mapped = gpu_.map(buffer, WGPUMapMode_Write);
    returning_.push_back({std::move(buffer), std::move(mapped)});
  }
  sent_.clear();
}

void Staging::end_frame() {
  const std::size_t kept = always_kept + frames_kept * std::exchange(taken_in_frame_, 0);
  // One at a time, so that quiet frames among busy ones free little that is wanted again.
  if (returning_.size() > kept) returning_.pop_back();
}

}  // namespace orrery::render
