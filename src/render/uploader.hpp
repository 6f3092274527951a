#pragma once

#include <cstddef>
#include <cstring>
#include <orrery/scene/components.hpp>
#include <vector>

#include "instance_buffer.hpp"
#include "staging.hpp"
#include "table.hpp"

namespace orrery::render {

/// The fields of a record that come from `Drawn` and `GpuOwned`.
struct LookValue {
  std::uint32_t slot = 0;
  std::uint32_t look = no_look;
  std::uint32_t flags = 0;
  std::uint32_t tint_rg = 0;
  std::uint32_t tint_ba = 0;
};

// scatter.wgsl reads components as they lie in a world.
static_assert(sizeof(Transform) == 40 && offsetof(Transform, rotation) == 12 &&
              offsetof(glm::quat, w) == 12 && offsetof(Transform, scale) == 28);
static_assert(sizeof(Velocity) == 24 && offsetof(Velocity, angular) == 12);
static_assert(sizeof(LookValue) == 20 && offsetof(LookValue, flags) == 8);

/// Packed values for the same fields of any records, each record at most once.
class Stream {
 public:
  Stream(Staging& staging, std::size_t value_bytes, std::string_view entry)
      : staging_{staging}, value_bytes_{value_bytes}, entry_{entry} {}

  /// For `count` neighbouring rows of a range, which must last until the values are sent.
  template <class T>
  void add(const InstanceBuffer::Range& range, std::uint32_t row, const T* values, std::size_t count = 1) {
    if (runs_.empty() || row != next_row_ || &range != runs_.back().range)
      runs_.push_back({&range, row, static_cast<std::uint32_t>(size_)});
    next_row_ = row + static_cast<std::uint32_t>(count);
    size_ += count;
    if (count == 1 && room_ >= sizeof(T)) {
      put(values, sizeof(T));
    } else {
      append(std::as_bytes(std::span{values, count}));
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class Uploader;

  struct Run {
    const InstanceBuffer::Range* range;
    std::uint32_t row;
    std::uint32_t first_value;
  };

  void put(const void* bytes, std::size_t size) {
    std::memcpy(end_, bytes, size);
    end_ += size;
    room_ -= size;
  }
  void append(std::span<const std::byte> bytes);
  /// As scatter.wgsl reads them.
  [[nodiscard]] std::vector<std::uint32_t> places(std::uint32_t stamp) const;

  Staging& staging_;
  std::size_t value_bytes_;
  std::string_view entry_;
  std::vector<Staging::Chunk> chunks_;
  std::byte* end_ = nullptr;
  std::size_t room_ = 0;  ///< In the last chunk.
  std::vector<Run> runs_;
  std::uint32_t next_row_ = 0;
  std::size_t size_ = 0;

  ComputePipeline pipeline_;
  ScratchBuffer values_{"the changed instances", WGPUBufferUsage_Storage};
  ScratchBuffer places_{"the changed instances' places", WGPUBufferUsage_Storage};
};

/// Sends the parts of records that changed, and has the GPU scatter them. No other field is touched, which is
/// how what a pass wrote is kept.
class Uploader {
  Gpu& gpu_;

 public:
  Uploader(Gpu& gpu, InstanceBuffer& instances);

  /// Applies the moves, lays the buffer out, and applies the rest. With a `stamp`, the old poses are kept
  /// under it.
  void send(std::uint32_t stamp);
  /// How many values wait.
  [[nodiscard]] std::size_t size() const {
    return moves.size() + poses.size() + looks.size() + velocities.size() + shears.size();
  }

  /// The index in the buffer, before it is laid out, of the record that is to take a row's place.
  Stream moves{gpu_.staging(), sizeof(std::uint32_t), "scatter_move"};
  Stream poses{gpu_.staging(), sizeof(Transform), "scatter_pose"};
  Stream looks{gpu_.staging(), sizeof(LookValue), "scatter_look"};
  Stream velocities{gpu_.staging(), sizeof(Velocity), "scatter_velocity"};
  Stream shears{gpu_.staging(), sizeof(glm::vec3), "scatter_shear"};

 private:
  void scatter(WGPUCommandEncoder encoder, Stream& stream, std::uint32_t stamp);

  InstanceBuffer& instances_;
  Shader shader_;
  BindGroupLayout layout_;
};

}  // namespace orrery::render
