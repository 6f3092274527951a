#pragma once

#include <deque>
#include <vector>

#include "gpu.hpp"

namespace orrery::render {

/// Memory that the CPU writes and the GPU copies from, used again once the GPU has done so. Writing values
/// straight into it saves the copy that a queue's own writes make.
class Staging {
 public:
  static constexpr std::size_t chunk_bytes = 1 << 20;

  struct Chunk {
    Buffer buffer;
    std::byte* bytes = nullptr;
  };

  explicit Staging(Gpu& gpu) : gpu_{gpu} {}

  Chunk take();
  /// Copies the start of a chunk, and takes the chunk back.
  void send(WGPUCommandEncoder encoder, Chunk chunk, std::size_t bytes, WGPUBuffer to, std::uint64_t offset);
  /// Call it once the encoders of all `send`s have been submitted.
  void recall();

 private:
  struct Returning {
    Buffer buffer;
    Mapped mapped;
  };

  Gpu& gpu_;
  std::vector<Buffer> sent_;
  std::deque<Returning> returning_;  ///< The oldest first.
};

}  // namespace orrery::render
