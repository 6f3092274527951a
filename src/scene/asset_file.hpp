#pragma once

#include <deque>

#include "asset.hpp"
#include "asset_reader.hpp"

namespace orrery::detail {

/// The assets of one file, which are loaded and freed together.
class AssetFile {
 public:
  /// Errors call the file "it".
  AssetFile(const std::filesystem::path& file, std::stop_token stop);
  AssetFile(const AssetFile&) = delete;
  AssetFile& operator=(const AssetFile&) = delete;

  /// Whether the file, and those that it refers to, are as they were.
  [[nodiscard]] bool is_current() const;
  /// `part` is as in `AssetPath`. Throws with the nearest valid one.
  [[nodiscard]] const Asset& find(const std::string& part) const;
  [[nodiscard]] const std::deque<Asset>& assets() const { return assets_; }

 private:
  void add_gltf(std::string_view bytes, AssetReader& reader);
  const Asset& add_part(Asset asset, std::string_view kind, const std::string& name, std::size_t number);

  std::deque<Asset> assets_;  ///< The whole file is the first.
  std::map<std::string, const Asset*> parts_;
  std::vector<FileStamp> stamps_;
};

}  // namespace orrery::detail
