#include "agents/arena.hpp"

#include <algorithm>

namespace orrery::agents {

void Arena::next_chunk(std::size_t least) {
  constexpr std::size_t usual_size = 64 << 10;
  if (chunks_used_ == chunks_.size()) {
    const std::size_t size = std::max(least, usual_size);
    chunks_.push_back({std::make_unique_for_overwrite<std::byte[]>(size), size});
    capacity_ += size;
  }
  const Chunk& chunk = chunks_[chunks_used_++];
  next_ = reinterpret_cast<std::uintptr_t>(chunk.bytes.get());
  end_ = next_ + chunk.size;
}

void Arena::copy_owned(const Type& type, void* place, const void* value) {
  Owned& owned = owned_.emplace_back(Owned{&type, nullptr});
  detail::copy_values(type, place, value);
  owned.value = place;
}

void Arena::clear() {
  for (const Owned& owned : owned_) {
    if (owned.value) detail::destroy_values(*owned.type, owned.value);
  }
  owned_.clear();
  next_ = end_ = chunks_used_ = 0;
}

}  // namespace orrery::agents
