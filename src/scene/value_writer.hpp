#pragma once

#include <algorithm>
#include <map>

#include "core/schema/json_document.hpp"
#include "scene/asset_fields.hpp"
#include "scene/asset_library.hpp"
#include "scene/contents.hpp"

namespace orrery::scene {

/// Writes a tree's values as a file in `folder` has them: references as ids, and assets as paths.
class ValueWriter {
 public:
  ValueWriter(const Tree& tree, const Assets& assets, std::filesystem::path folder)
      : tree_(tree), assets_(assets), folder_(std::move(folder)) {}

  void write(std::string& out, const Type& type, const void* value, const void* base = nullptr) {
    if (type.unsaved) {
      out += "{}";
    } else {
      write_json(out, type, value, base, *this);
    }
  }

  /// The hook.
  bool operator()(std::string& out, const Type& type, const void* value) {
    if (type.kind == Kind::entity) {
      const Entity reference = *static_cast<const Entity*>(value);
      if (reference) write_json(out, tree_[reference.index].id);
      return static_cast<bool>(reference);
    }
    if (!is_asset_id(type)) return false;
    out += path_of(*static_cast<const AssetId*>(value));
    return true;
  }

  /// Whether two values name different files with the same content, whose ids are equal.
  bool name_twins(const Value& left, const Value& right) {
    const std::vector<AssetId> ours = assets_in(left);
    return std::ranges::any_of(assets_in(right), [&](const AssetId& theirs) {
      return std::ranges::any_of(
          ours, [&](const AssetId& id) { return id == theirs && path_of(id) != path_of(theirs); });
    });
  }

 private:
  static std::vector<AssetId> assets_in(const Value& value) {
    std::vector<AssetId> ids;
    visit_assets(value.type(), const_cast<void*>(value.data()),
                 [&](const AssetId& id) { ids.push_back(id); });
    return ids;
  }

  const std::string& path_of(const AssetId& id) {
    const auto [known, is_new] = paths_.try_emplace({id.value, detail::AssetLibrary::held_by(id)});
    if (is_new) write_json(known->second, assets_.reference(id, folder_));
    return known->second;
  }

  const Tree& tree_;
  const Assets& assets_;
  std::filesystem::path folder_;
  std::map<std::pair<std::uint64_t, const detail::Asset*>, std::string> paths_;  ///< As JSON.
};

}  // namespace orrery::scene
