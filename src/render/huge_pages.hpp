#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace orrery::render {

/// An allocator for a long array that is read at random, where small pages would cost more than the cache.
template <class T>
struct HugePages {
  using value_type = T;  // NOLINT(readability-identifier-naming)
  static constexpr std::size_t page = 2 << 20;

  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(T) >= page ? page : alignof(T)};
  }

  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
    if (count * sizeof(T) >= page) madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }

  friend bool operator==(HugePages, HugePages) = default;
};

}  // namespace orrery::render
