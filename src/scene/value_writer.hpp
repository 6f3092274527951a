#pragma once

#include <unordered_map>

#include <orrery/core/json.hpp>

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
    const AssetId& id = *static_cast<const AssetId*>(value);
    const auto [known, is_new] = paths_.try_emplace(id.value);
    if (is_new) write_json(known->second, assets_.reference(id, folder_));
    out += known->second;
    return true;
  }

 private:
  const Tree& tree_;
  const Assets& assets_;
  std::filesystem::path folder_;
  std::unordered_map<std::uint64_t, std::string> paths_;  ///< As JSON.
};

}  // namespace orrery::scene
