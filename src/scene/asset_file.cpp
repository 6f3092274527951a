#include "asset_file.hpp"

#include <algorithm>

#include "core/schema/names.hpp"
#include "decode_image.hpp"
#include "gltf.hpp"

namespace orrery::detail {

AssetFile::AssetFile(const std::filesystem::path& file, std::stop_token stop) {
  AssetReader reader{file, std::move(stop)};
  const std::string bytes = reader.read();
  if (is_image(bytes)) {
    assets_.push_back(texture_asset(decode_image(bytes, "it")));
  } else {
    add_gltf(bytes, reader);
  }
  for (Asset& asset : assets_) asset.path = {file, asset.path.part};
  stamps_ = reader.stamps();
}

void AssetFile::add_gltf(std::string_view bytes, AssetReader& reader) {
  GltfScene scene = read_gltf(bytes, reader);
  reader.check_wanted();
  ContentIds ids;
  Asset& whole = assets_.emplace_back(model_asset(std::move(scene.parts), std::move(scene.nodes), ids));
  require_extent(whole.model.value());
  for (const auto& [number, mesh] : scene.meshes) {
    whole.meshes[number] = &add_part(model_asset(mesh.value, {}, ids), "mesh", mesh.name, number);
  }
  for (const auto& [number, material] : scene.materials) {
    add_part(material_asset(*material.value, ids), "material", material.name, number);
  }
}

const Asset& AssetFile::add_part(Asset asset, std::string_view kind, const std::string& name,
                                 std::size_t number) {
  asset.path.part = std::format("{}/{}", kind, name);
  const Asset& added = assets_.emplace_back(std::move(asset));
  parts_[added.path.part] = parts_[std::format("{}/{}", kind, number)] = &added;
  return added;
}

bool AssetFile::is_current() const { return std::ranges::all_of(stamps_, &FileStamp::is_current); }

const Asset& AssetFile::find(const std::string& part) const {
  if (part.empty()) return assets_.front();
  if (const auto found = parts_.find(part); found != parts_.end()) return *found->second;
  std::vector<std::string_view> valid;
  for (std::size_t i = 1; i < assets_.size(); ++i) valid.emplace_back(assets_[i].path.part);
  throw Error{Code::not_found, std::format("it shows no {}; {}", quote(part), suggest(part, valid))};
}

}  // namespace orrery::detail
