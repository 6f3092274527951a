#include "core/storage/memory.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <orrery/core/workers.hpp>

#include "core/storage/slabs.hpp"
#include "core/storage/sources.hpp"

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

void* from_system(std::size_t bytes) { return ::operator new(bytes, std::align_val_t{cache_line}); }
void to_system(void* memory) noexcept { ::operator delete(memory, std::align_val_t{cache_line}); }

/// One thread's small pieces. It has no constructor, so using it needs no guard.
struct SmallSpares {
  Spares* by_lines;
  std::size_t room;  ///< Bytes that may still be kept: 0 before the first use and after the thread's end.
  bool opened;

  static constexpr std::size_t sizes = largest_small / cache_line + 1;
  void clear() {
    if (!by_lines) return;
    std::for_each_n(by_lines, sizes, [](Spares& spares) {
      while (spares.first) to_system(spares.pop());
    });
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

}  // namespace

void* take_memory(std::size_t bytes, const void* kind) {
  bytes = round_to_line(bytes);
  if (!keeps_spares || bytes > largest_slab_piece) return from_system(bytes);
  if (bytes > largest_small) return take_from_slab(bytes, kind);
  if (!small.by_lines || !small.by_lines[bytes / cache_line].first) return from_system(bytes);
  small.room += bytes;
  return small.by_lines[bytes / cache_line].pop();
}

void give_memory(void* memory, std::size_t bytes) noexcept {
  bytes = round_to_line(bytes);
  if (!keeps_spares || bytes > largest_slab_piece) return to_system(memory);
  if (bytes > largest_small) return give_to_slab(memory);
  if (!small.opened) open_small_spares();
  if (bytes > small.room) return to_system(memory);
  small.room -= bytes;
  small.by_lines[bytes / cache_line].push(memory);
}

}  // namespace detail

void release_spare_memory() {
  detail::release_sources();
  detail::small.clear();
  detail::release_empty_slabs();
}

}  // namespace orrery
