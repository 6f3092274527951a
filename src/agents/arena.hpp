#pragma once

#include <memory>
#include <vector>

#include "core/schema/lifecycle.hpp"

namespace orrery::agents {

/// Memory for one round, which is used again in later ones.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { clear(); }

  void* allocate(std::size_t size, std::size_t alignment) {
    const std::uintptr_t place = (next_ + alignment - 1) & ~(alignment - 1);
    if (place + size > end_) [[unlikely]] {
      next_chunk(size + alignment);
      return allocate(size, alignment);
    }
    next_ = place + size;
    return reinterpret_cast<void*>(place);
  }

  /// Constructs a copy at a place from `allocate`, which lives until `clear`.
  void copy(const Type& type, void* place, const void* value) {
    if (!type.trivial) return copy_owned(type, place, value);
    detail::copy_small(static_cast<std::byte*>(place), static_cast<const std::byte*>(value), type.size);
  }

  void clear();
  std::size_t capacity() const { return capacity_; }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size;
  };
  struct Owned {
    const Type* type;
    void* value;
  };

  void next_chunk(std::size_t least);
  void copy_owned(const Type& type, void* place, const void* value);

  std::uintptr_t next_ = 0;
  std::uintptr_t end_ = 0;
  std::size_t chunks_used_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<Owned> owned_;
};

}  // namespace orrery::agents
