#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace orrery::detail {

/// Pointers by small ids. Any thread may `find` with no lock, while one at a time may `insert`.
template <class T>
class IdMap {
 public:
  const T* find(std::uint32_t id) const {
    if (id >= size_.load(std::memory_order_acquire)) return nullptr;
    return entries_.load(std::memory_order_acquire)[id].load(std::memory_order_acquire);
  }

  const T& insert(std::uint32_t id, const T& value) {
    const std::uint32_t size = size_.load(std::memory_order_relaxed);
    if (id >= size) {
      const std::uint32_t grown_size = std::max(id + 1, size * 2);
      Entry* grown = arrays_.emplace_back(std::make_unique<Entry[]>(grown_size)).get();
      for (std::uint32_t at = 0; at < size; ++at) grown[at].store(find(at), std::memory_order_relaxed);
      entries_.store(grown, std::memory_order_release);
      size_.store(grown_size, std::memory_order_release);
    }
    arrays_.back()[id].store(&value, std::memory_order_release);
    return *find(id);
  }

 private:
  using Entry = std::atomic<const T*>;

  std::atomic<std::uint32_t> size_{0};
  std::atomic<Entry*> entries_{nullptr};
  std::vector<std::unique_ptr<Entry[]>> arrays_;  ///< Outgrown ones stay, as a reader may be in one.
};

}  // namespace orrery::detail
