#pragma once

#include <optional>
#include <orrery/scene/model.hpp>

#include "asset_path.hpp"
#include "content_id.hpp"

namespace orrery::detail {

/// What an `AssetId` holds: a model, a material, or a texture together with a material that shows it.
struct Asset {
  std::uint64_t id = 0;
  AssetPath path;
  std::optional<Model> model;
  std::optional<Material> material;
  bool is_texture = false;
  std::map<std::size_t, const Asset*> meshes;  ///< Of a whole file, which owns them and this.
  std::shared_ptr<const Asset> original;       ///< Of a unit-sized model, so that its file stays loaded.

  [[nodiscard]] std::string_view kind() const {
    return model ? "model" : is_texture ? "texture" : "material";
  }
};

/// These throw for what cannot be drawn. The asset's path is that of one with no file.
Asset model_asset(std::vector<Part> parts, std::vector<ModelNode> nodes, ContentIds& ids);
Asset material_asset(Material material, ContentIds& ids);
Asset texture_asset(Image image);
Asset unit_sized_asset(std::shared_ptr<const Asset> original);

/// Throws if all the model's vertices are at one point.
void require_extent(const Model& model);

/// The built-in shape with this id, or null. It is never freed.
std::shared_ptr<const Asset> shape_asset(std::uint64_t id);

}  // namespace orrery::detail
