#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "gpu.hpp"

namespace orrery::render {

/// A buffer that is made anew, losing its contents, when it is too small.
class ScratchBuffer {
 public:
  ScratchBuffer(std::string_view contents, WGPUBufferUsage usage) : contents_{contents}, usage_{usage} {}

  /// Makes room for `bytes`, and returns the binding of just those.
  WGPUBindGroupEntry reserve(Gpu& gpu, std::uint64_t bytes) {
    if (!suits(bytes)) {
      const std::uint64_t roomy = std::min(std::bit_ceil(bytes), gpu.limits().maxStorageBufferBindingSize);
      buffer_ = gpu.buffer(contents_, std::max(bytes, roomy), usage_);
    }
    return {.buffer = buffer_, .size = bytes};
  }

  /// The same, with these contents.
  template <class T>
  WGPUBindGroupEntry send(Gpu& gpu, std::span<const T> values) {
    const WGPUBindGroupEntry binding = reserve(gpu, values.size_bytes());
    gpu.write(buffer_, 0, std::as_bytes(values));
    return binding;
  }

  [[nodiscard]] bool suits(std::uint64_t bytes) const {
    return buffer_ != nullptr && wgpuBufferGetSize(buffer_) >= bytes;
  }

  operator WGPUBuffer() const { return buffer_; }

 private:
  std::string_view contents_;
  WGPUBufferUsage usage_;
  Buffer buffer_;
};

/// A short storage array that is given whole for each frame, and uploads the runs that differ.
template <class Record>
class Table {
 public:
  explicit Table(std::string_view contents) : buffer_{contents, WGPUBufferUsage_Storage} {}

  /// `records` is not empty.
  WGPUBindGroupEntry assign(Gpu& gpu, std::vector<Record> records) {
    if (!buffer_.suits(records.size() * sizeof(Record))) uploaded_.clear();
    const WGPUBindGroupEntry binding = buffer_.reserve(gpu, records.size() * sizeof(Record));
    const auto differs = [&](std::size_t i) {
      return i >= uploaded_.size() || !same_bytes(records[i], uploaded_[i]);
    };
    for (std::size_t first = 0; first < records.size(); ++first) {
      std::size_t end = first;
      while (end < records.size() && differs(end)) ++end;
      if (end == first) continue;
      gpu.write(buffer_, first * sizeof(Record),
                std::as_bytes(std::span{records}.subspan(first, end - first)));
      first = end;
    }
    uploaded_ = std::move(records);
    return binding;
  }

 private:
  static bool same_bytes(const Record& a, const Record& b) {
    return std::ranges::equal(std::as_bytes(std::span{&a, 1}), std::as_bytes(std::span{&b, 1}));
  }

  ScratchBuffer buffer_;
  std::vector<Record> uploaded_;
};

}  // namespace orrery::render
