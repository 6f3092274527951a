#pragma once

#include <chrono>
#include <future>
#include <list>
#include <optional>
#include <string>

#include <orrery/scene/assets.hpp>

#include "server/edge/listener.hpp"

namespace orrery {
class Game;
}

namespace orrery::server {

inline constexpr const char* cached_for_good = "public, max-age=31536000, immutable";

/// `/orrery/model/ID` and `/orrery/material/ID`, where the id is in decimal. Assets are packed on another
/// thread, one at a time, so that a big one holds up no tick. Until one is ready the answer is 202.
class AssetPages {
 public:
  /// The cache drops what was asked for longest ago, and keeps at least the newest.
  explicit AssetPages(std::size_t cache_bytes = std::size_t{256} << 20U) : cache_bytes_(cache_bytes) {}

  std::optional<Page> find(const std::string& path, const Game& game);
  std::size_t cached_bytes() const { return cached_bytes_; }

 private:
  struct Packed {
    std::string path;
    Page page;
  };

  /// Moves the asset that is being packed to the cache, if it is done within that time.
  void collect(std::chrono::milliseconds wait);
  std::optional<Page> cached(const std::string& path);

  std::shared_ptr<Assets> shapes_ = std::make_shared<Assets>();  ///< For a game that provides none.
  std::future<Packed> packing_;
  std::list<Packed> cache_;  ///< The newest first.
  std::size_t cache_bytes_;
  std::size_t cached_bytes_ = 0;
};

}  // namespace orrery::server
