#pragma once

#include <orrery/host/host.hpp>

#include "host/hosted.hpp"

namespace orrery::detail {

/// What a host tells its server, on the host's thread, and always before its store can commit the same. It
/// must not add, remove or step a world meanwhile.
class Onlooker {
 public:
  Onlooker(const Onlooker&) = delete;
  Onlooker& operator=(const Onlooker&) = delete;

  /// Made or loaded. It is not yet set up.
  virtual void world_came(const std::string& world) = 0;
  /// Removed or unloaded.
  virtual void world_went(const std::string& world) = 0;
  /// These have each tried a tick, and nothing has yet been done about what that left.
  virtual void ticked(std::span<Hosted* const> worlds) = 0;
  /// A transfer has moved a player's entity. Between two nodes, each end tells of its own half.
  virtual void player_moved(const std::string& player, const std::string& from, const std::string& to) = 0;

 protected:
  /// Throws `Code::misuse` if the host has one. The host must outlive it.
  explicit Onlooker(Host& host);
  ~Onlooker();

 private:
  Host& host_;
};

}  // namespace orrery::detail
