#include "staging.hpp"

namespace orrery::render {
namespace {

constexpr std::size_t always_kept = 16;
/// The frame that is being written, and those that the GPU may be behind.
constexpr std::size_t frames_kept = 3;

}  // namespace

Staging::Chunk Staging::take() {
  if (!returning_.empty() && !*returning_.front().mapped) gpu_.poll();
  Chunk chunk;
  if (!returning_.empty() && *returning_.front().mapped) {
    chunk.buffer = std::move(returning_.front().buffer);
    returning_.pop_front();
  } else {
    chunk.buffer = gpu_.buffer("the changed instances", chunk_bytes, WGPUBufferUsage_MapWrite);
  }
  chunk.bytes = static_cast<std::byte*>(wgpuBufferGetMappedRange(chunk.buffer, 0, chunk_bytes));
  return chunk;
}

void Staging::send(WGPUCommandEncoder encoder, Chunk chunk, std::size_t bytes, WGPUBuffer to,
                   std::uint64_t offset) {
  wgpuBufferUnmap(chunk.buffer);
  gpu_.upload(encoder, chunk.buffer, to, offset, bytes);
  sent_.push_back(std::move(chunk.buffer));
}

void Staging::recall() {
  if (sent_.empty()) return;
  const std::size_t kept = always_kept + frames_kept * sent_.size();
  for (Buffer& buffer : sent_) {
    Mapped mapped = gpu_.map(buffer, WGPUMapMode_Write);
    returning_.push_back({std::move(buffer), std::move(mapped)});
  }
  sent_.clear();
  // By halves, so that one quiet frame among busy ones frees little that is wanted again.
  if (returning_.size() > kept) returning_.resize((returning_.size() + kept) / 2);
}

}  // namespace orrery::render
