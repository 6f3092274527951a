#include "core/storage/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <unordered_map>
#include <utility>

#include <orrery/core/workers.hpp>

namespace orrery {
namespace detail {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool keeps_spares = false;  // Reuse would hide a use after free.
#else
constexpr bool keeps_spares = true;
#endif

constexpr std::size_t largest_small = 16 << 10;
constexpr std::size_t small_spare_limit = 512 << 10;
constexpr std::size_t least_large_spare_limit = 32 << 20;

void* from_system(std::size_t bytes) { return ::operator new(bytes, std::align_val_t{cache_line}); }
void to_system(void* memory) noexcept { ::operator delete(memory, std::align_val_t{cache_line}); }

/// Free pieces of one size, linked through their first word.
struct Spares {
  void* first;

  void push(void* memory) { *static_cast<void**>(memory) = std::exchange(first, memory); }
  void* pop() { return std::exchange(first, *static_cast<void**>(first)); }
  void clear() {
    while (first) to_system(pop());
  }
};

/// One thread's small pieces. It has no constructor, so using it needs no guard.
struct SmallSpares {
  Spares* by_lines;
  std::size_t room;  ///< Bytes that may still be kept: 0 before the first use and after the thread's end.
  bool opened;

  static constexpr std::size_t sizes = largest_small / cache_line + 1;
  void clear() {
    if (!by_lines) return;
    std::for_each_n(by_lines, sizes, [](Spares& spares) { spares.clear(); });
    room = small_spare_limit;
  }
};

[[gnu::tls_model("initial-exec")]] thread_local constinit SmallSpares small{};

struct SmallSparesOwner {
  Spares lists[SmallSpares::sizes] = {};

  SmallSparesOwner() { small = {lists, small_spare_limit, true}; }
  ~SmallSparesOwner() {
    small.clear();
    small = {nullptr, 0, true};
  }
};

[[gnu::noinline]] void open_small_spares() {
  // On the heap, because a library that is loaded late has little room for thread-local data.
  thread_local const auto owner = std::make_unique<SmallSparesOwner>();
}

/// The process's large pieces. It keeps no more than is in use, or 32 MiB if that is more.
class LargeSpares {
 public:
  void* take(std::size_t bytes) {
    {
      const std::scoped_lock lock{mutex_};
      Spares& spares = by_size_[bytes];
      used_ += bytes;
      if (spares.first) {
        kept_ -= bytes;
        return spares.pop();
      }
    }
    return from_system(bytes);
  }

  void give(void* memory, std::size_t bytes) noexcept {
    const std::scoped_lock lock{mutex_};
    used_ -= bytes;
    kept_ += bytes;
    by_size_.find(bytes)->second.push(memory);
    trim(std::max(used_, least_large_spare_limit), bytes);
  }

  void clear() {
    const std::scoped_lock lock{mutex_};
    trim(0, 0);
  }

 private:
  /// Sizes other than the one in demand go first.
  void trim(std::size_t limit, std::size_t in_demand) {
    if (kept_ <= limit) return;
    for (const bool last_resort : {false, true}) {
      for (auto& [size, spares] : by_size_) {
        if ((size == in_demand) != last_resort) continue;
        for (; spares.first && kept_ > limit; kept_ -= size) to_system(spares.pop());
      }
    }
  }

  std::mutex mutex_;
  std::unordered_map<std::size_t, Spares> by_size_;
  std::size_t used_ = 0;
  std::size_t kept_ = 0;
};

LargeSpares& large() {
  static auto* const instance = new LargeSpares;  // Static worlds may outlive any other static.
  return *instance;
}

}  // namespace

void* take_memory(std::size_t bytes) {
  bytes = round_to_line(bytes);
  if (!keeps_spares) return from_system(bytes);
  if (bytes > largest_small) return large().take(bytes);
  if (!small.by_lines || !small.by_lines[bytes / cache_line].first) return from_system(bytes);
  small.room += bytes;
  return small.by_lines[bytes / cache_line].pop();
}

void give_memory(void* memory, std::size_t bytes) noexcept {
  bytes = round_to_line(bytes);
  if (!keeps_spares) return to_system(memory);
  if (bytes > largest_small) return large().give(memory, bytes);
  if (!small.opened) open_small_spares();
  if (bytes > small.room) return to_system(memory);
  small.room -= bytes;
  small.by_lines[bytes / cache_line].push(memory);
}

}  // namespace detail

void release_spare_memory() {
  detail::small.clear();
  detail::large().clear();
}

}  // namespace orrery
