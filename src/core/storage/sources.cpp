#include "core/storage/sources.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/storage/block.hpp"

namespace orrery::detail {
namespace {

struct Source {
  std::size_t copies = 0;
  std::byte* block = nullptr;
  std::size_t bytes = 0;

  void release() noexcept {
    if (block) free_block(std::exchange(block, nullptr), bytes);
  }
};

struct Sources {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, Source> by_version;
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
  found->second.release();
  sources().by_version.erase(found);
}

bool keep_source(std::uint64_t version, std::byte* block, std::size_t bytes) noexcept {
  const std::scoped_lock lock{sources().mutex};
  const auto found = sources().by_version.find(version);
  if (found == sources().by_version.end()) return false;
  found->second.block = block;
  found->second.bytes = bytes;
  return true;
}

std::byte* take_source(std::uint64_t version) noexcept {
  const std::scoped_lock lock{sources().mutex};
  return std::exchange(sources().by_version.find(version)->second.block, nullptr);
}

void release_sources() noexcept {
  const std::scoped_lock lock{sources().mutex};
  for (auto& [version, source] : sources().by_version) source.release();
}

}  // namespace orrery::detail
