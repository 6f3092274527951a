#include "core/storage/slabs.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <new>

#include "core/storage/memory.hpp"

namespace orrery::detail {
namespace {

constexpr std::size_t slab_size = 2 << 20;
constexpr std::size_t least_empty_limit = 32;

struct Slab;
using SlabList = std::list<Slab>;

/// The slabs of one size and kind.
struct Shelf {
  SlabList with_room;
  SlabList full;
};

/// Its memory begins with a `SlabList::iterator` to it.
struct Slab {
  explicit Slab(bool huge) {
    // The system aligns to small pages only, so this maps twice the size and gives the ends back.
    void* mapped = mmap(nullptr, 2 * slab_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc{};
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % slab_size;
    memory = static_cast<std::byte*>(mapped) + lead;
    if (lead > 0) munmap(mapped, lead);
    munmap(memory + slab_size, slab_size - lead);
    if (huge) madvise(memory, slab_size, MADV_HUGEPAGE);
  }
  ~Slab() { munmap(memory, slab_size); }
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;

  std::byte* memory;
  Shelf* shelf = nullptr;
  Spares freed{};
  std::size_t cut = 0;  ///< The bytes before this have been handed out at some time.
  std::size_t pieces_out = 0;
  bool is_full = false;
};

class Slabs {
 public:
  void* take(std::size_t bytes, const void* kind) {
    const std::scoped_lock lock{mutex_};
    Shelf& shelf = shelves_[{bytes, kind}];
    if (shelf.with_room.empty()) add_slab(shelf);
    Slab& slab = shelf.with_room.front();
    void* piece =
        slab.freed.first ? slab.freed.pop() : slab.memory + std::exchange(slab.cut, slab.cut + bytes);
    ++slab.pieces_out;
    slab.is_full = !slab.freed.first && slab.cut + bytes > slab_size;
    if (slab.is_full) shelf.full.splice(shelf.full.begin(), shelf.with_room, shelf.with_room.begin());
    return piece;
  }

  void give(void* piece) noexcept {
    const std::scoped_lock lock{mutex_};
    const auto slab =
        *reinterpret_cast<SlabList::iterator*>(reinterpret_cast<std::uintptr_t>(piece) & ~(slab_size - 1));
    Shelf& shelf = *slab->shelf;
    slab->freed.push(piece);
    if (std::exchange(slab->is_full, false))
      shelf.with_room.splice(shelf.with_room.begin(), shelf.full, slab);
    if (--slab->pieces_out > 0) return;
    empty_.splice(empty_.begin(), shelf.with_room, slab);
    --in_use_;
    while (empty_.size() > std::max(in_use_, least_empty_limit)) empty_.pop_back();
  }

  void release_empty() noexcept {
    const std::scoped_lock lock{mutex_};
    empty_.clear();
  }

 private:
  void add_slab(Shelf& shelf) {
    // A shelf's first slab has small pages, and so costs only as much as is used of it.
    if (empty_.empty()) empty_.emplace_front(!shelf.full.empty());
    const auto slab = empty_.begin();
    new (slab->memory) SlabList::iterator{slab};
    slab->shelf = &shelf;
    slab->freed = {};
    slab->cut = cache_line;
    shelf.with_room.splice(shelf.with_room.begin(), empty_, slab);
    ++in_use_;
  }

  std::mutex mutex_;
  std::map<std::pair<std::size_t, const void*>, Shelf> shelves_;
  SlabList empty_;
  std::size_t in_use_ = 0;
};

Slabs& slabs() {
  static auto* const instance = new Slabs;  // Static worlds may outlive any other static.
  return *instance;
}

}  // namespace

void* take_from_slab(std::size_t bytes, const void* kind) { return slabs().take(bytes, kind); }
void give_to_slab(void* piece) noexcept { slabs().give(piece); }
void release_empty_slabs() noexcept { slabs().release_empty(); }

}  // namespace orrery::detail
