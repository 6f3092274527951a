#pragma once

#include <unordered_set>

#include "gpu.hpp"
#include "records.hpp"

namespace orrery::render {

/// The one buffer that holds every world's instances, each world's in one range. Two more buffers lie
/// parallel to it: where each instance was, and how the view that is being drawn shows it.
class InstanceBuffer {
 public:
  /// One world's records. They keep their order, but `first` may change at each `lay_out`.
  class Range {
   public:
    explicit Range(InstanceBuffer& buffer);
    ~Range();
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;

    /// There is room for new records from the next `lay_out` on. Throws if the device cannot hold them.
    void resize(std::size_t count);
    [[nodiscard]] std::uint32_t first() const { return first_; }
    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] WGPUBindGroupEntry binding() const;

   private:
    friend class InstanceBuffer;
    InstanceBuffer& buffer_;
    std::uint32_t first_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t room_ = 0;
  };

  explicit InstanceBuffer(Gpu& gpu);

  /// Moves each range that has outgrown its room to the free end. If that is too short, or the buffers are
  /// mostly empty, it moves all to new ones. The copies are made on the GPU, so what passes wrote is kept.
  void lay_out(WGPUCommandEncoder encoder);

  [[nodiscard]] bool is_laid_out() const;
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] WGPUBindGroupEntry instances() const { return whole(buffers_.instances); }
  [[nodiscard]] WGPUBindGroupEntry previous() const { return whole(buffers_.previous); }
  [[nodiscard]] WGPUBindGroupEntry placed() const { return whole(buffers_.placed); }

 private:
  struct Buffers {
    Buffer instances;
    Buffer previous;
    Buffer placed;
  };

  Buffers make_buffers(std::size_t capacity);
  [[nodiscard]] bool is_mostly_empty() const;
  bool move_outgrown(WGPUCommandEncoder encoder);
  void move_all(WGPUCommandEncoder encoder);
  /// Gives it this room at `end_` of `to`.
  void move(WGPUCommandEncoder encoder, Range& range, std::size_t room, const Buffers& to);

  Gpu& gpu_;
  std::size_t limit_;
  std::unordered_set<Range*> ranges_;
  std::size_t needed_ = 0;  ///< The sum of the ranges' sizes, each rounded up.
  std::size_t end_ = 0;     ///< Nothing is laid out from here on.
  std::size_t capacity_;
  bool is_crowded_ = false;
  Buffers buffers_;
};

}  // namespace orrery::render
