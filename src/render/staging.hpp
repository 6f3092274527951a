#pragma once

#include <deque>
#include <vector>

#include "gpu.hpp"

namespace orrery::render {

/// Memory that the CPU writes and the GPU copies from, used again once the GPU has done so. A queue's own
/// writes allocate such memory every time, and copy into it.
class Staging {
 public:
  static constexpr std::size_t chunk_bytes = 1 << 20;

  struct Chunk {
    Buffer buffer;
    std::byte* bytes = nullptr;
  };

  explicit Staging(Gpu& gpu) : gpu_{gpu} {}

  /// For a caller who fills it, and then sends its start.
  Chunk take();
  void send(Chunk chunk, std::size_t bytes, WGPUBuffer to, std::uint64_t offset);
  void write(std::span<const std::byte> bytes, WGPUBuffer to, std::uint64_t offset);

  /// The commands that copy all that was sent and written, or null if there is nothing.
  Encoder finish();
  /// Once those have been submitted.
  void recall();
  /// Frees chunks that frames like the last would not need.
  void end_frame();

  /// Of all copies so far.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  struct Returning {
    Buffer buffer;
    Mapped mapped;
  };

  void copy(WGPUBuffer from, std::size_t start, std::size_t bytes, WGPUBuffer to, std::uint64_t offset);
  void retire(Chunk chunk);

  Gpu& gpu_;
  Encoder copies_;
  Chunk shared_;  ///< By the writes.
  std::size_t shared_bytes_ = 0;
  std::vector<Buffer> sent_;
  std::deque<Returning> returning_;  ///< The oldest first.
  std::size_t taken_in_frame_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace orrery::render
