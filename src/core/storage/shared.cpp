#include "core/storage/shared.hpp"

namespace orrery::detail {

std::uint64_t unique_number() {
  constexpr std::uint64_t batch = 1 << 16;  // Threads take many at once, so as not to contend.
  static constinit std::atomic<std::uint64_t> next_batch{batch};
  [[gnu::tls_model("initial-exec")]] thread_local constinit std::uint64_t next = 0;
  if (next % batch == 0) next = next_batch.fetch_add(batch, std::memory_order_relaxed);
  return next++;
}

}  // namespace orrery::detail
