#pragma once

#include <map>
#include <string>
#include <string_view>

#include <orrery/scene/asset_id.hpp>

namespace orrery::script {

/// The assets that a script names. They are loaded with it, so that no rule reads a file.
class AssetNames {
 public:
  AssetNames();

  /// The file of a string that looks like a reference to a model or a texture, or else empty.
  static std::string_view file_of(std::string_view text);

  bool has(std::string_view name) const { return ids_.contains(name) || failures_.contains(name); }
  void add(std::string name, const AssetId& id) { ids_.emplace(std::move(name), id); }
  /// It is reported only if the string is used as an asset.
  void add_failure(std::string name, std::string why) { failures_.emplace(std::move(name), std::move(why)); }

  /// Throws with the nearest valid name.
  AssetId id_of(std::string_view name) const;
  std::string name_of(const AssetId& id) const;

 private:
  std::map<std::string, AssetId, std::less<>> ids_;
  std::map<std::string, std::string, std::less<>> failures_;
};

}  // namespace orrery::script
