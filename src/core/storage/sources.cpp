#include "core/storage/sources.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/storage/block.hpp"

namespace orrery::detail {
namespace {

constexpr std::size_t most_kept_bytes = std::size_t{256} << 20;

struct Source {
  std::size_t copies = 0;
  std::byte* block = nullptr;
  std::size_t bytes = 0;
};

struct Sources {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, Source> by_version;
  std::size_t kept_bytes = 0;

  std::byte* take(Source& source) noexcept {
    kept_bytes -= std::exchange(source.bytes, 0);
    return std::exchange(source.block, nullptr);
  }

  void release(Source& source) noexcept {
    const std::size_t bytes = source.bytes;
    if (std::byte* block = take(source)) free_block(block, bytes);
  }
};

Sources& sources() {
  static auto* const instance = new Sources;  // Static worlds may outlive any other static.
  return *instance;
}

}  // namespace

void want_source(std::uint64_t version) {
  const std::scoped_lock lock{sources().mutex};
  ++sources().by_version[version].copies;
}

void unwant_source(std::uint64_t version) noexcept {
  const std::scoped_lock lock{sources().mutex};
  const auto found = sources().by_version.find(version);
  if (--found->second.copies > 0) return;
  sources().release(found->second);
  sources().by_version.erase(found);
}

bool keep_source(std::uint64_t version, std::byte* block, std::size_t bytes) noexcept {
  const std::scoped_lock lock{sources().mutex};
  const auto found = sources().by_version.find(version);
  if (found == sources().by_version.end() || sources().kept_bytes + bytes > most_kept_bytes) return false;
  sources().kept_bytes += bytes;
  found->second.block = block;
  found->second.bytes = bytes;
  return true;
}

std::byte* take_source(std::uint64_t version) noexcept {
  const std::scoped_lock lock{sources().mutex};
  return sources().take(sources().by_version.find(version)->second);
}

void release_sources() noexcept {
  const std::scoped_lock lock{sources().mutex};
  for (auto& [version, source] : sources().by_version) sources().release(source);
}

}  // namespace orrery::detail
