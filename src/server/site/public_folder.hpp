#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "server/edge/listener.hpp"

namespace orrery::server {

/// The files of a game's own page. Only the kinds of file that pages are made of are served, so rules, stores
/// and keys stay private even if this is the game's own folder.
class PublicFolder {
 public:
  static constexpr std::uintmax_t largest_file = std::uintmax_t{64} << 20U;

  /// Throws `Code::not_found` if it is no folder.
  explicit PublicFolder(const std::filesystem::path& folder);

  /// `path` is decoded and starts with a slash. What is private looks the same as what is absent.
  std::optional<Page> find(std::string_view path) const;

 private:
  std::filesystem::path root_;  ///< With no link in it.
};

}  // namespace orrery::server
