#pragma once

#include <memory>
#include <optional>
#include <string>

#include <orrery/core/game.hpp>
#include <orrery/server/options.hpp>

#include "server/edge/listener.hpp"

namespace orrery::server {

class AssetPages;
class PublicFolder;

/// All that a browser may fetch with no token: the built-in pages, the client, the game's description, its
/// models and its public folder. Use it from one thread.
class Site {
 public:
  /// Throws `Code::not_found` if `public_folder` is given and is no folder.
  explicit Site(const ServerOptions& options);
  ~Site();

  /// Nothing for a request that is no GET, or names none of those.
  std::optional<Page> find(const Request& request, const Game& game);

 private:
  std::string title_;
  std::unique_ptr<AssetPages> assets_;
  std::unique_ptr<PublicFolder> folder_;  ///< May be null.
};

}  // namespace orrery::server
