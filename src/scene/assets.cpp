#include <orrery/core/world.hpp>
#include <orrery/scene/assets.hpp>

#include "asset_loader.hpp"
#include "scene/asset_fields.hpp"

namespace orrery {

using detail::AssetLibrary;

Assets::Assets()
    : library_{std::make_unique<AssetLibrary>()}, loader_{std::make_unique<detail::Loader>(*library_)} {}

Assets::~Assets() = default;

AssetId Assets::load(const std::filesystem::path& reference, const std::filesystem::path& folder) {
  return library_->load(detail::parse_reference(reference.string(), folder), folder / reference);
}

AssetLoad Assets::start_loading(const std::vector<std::string>& references,
                                const std::filesystem::path& folder) {
  return AssetLoad{loader_->start(references, folder)};
}

std::string Assets::reference(const AssetId& id, const std::filesystem::path& folder) const {
  return detail::write_reference(library_->path_of(id), folder);
}

AssetId Assets::add(std::vector<Part> parts) {
  detail::ContentIds ids;
  detail::Asset asset = detail::model_asset(std::move(parts), {}, ids);
  detail::require_extent(asset.model.value());
  return AssetLibrary::id_of(library_->add(std::move(asset)));
}

AssetId Assets::add_material(Material material) {
  detail::ContentIds ids;
  return AssetLibrary::id_of(library_->add(detail::material_asset(std::move(material), ids)));
}

AssetId Assets::add_texture(Image image) {
  return AssetLibrary::id_of(library_->add(detail::texture_asset(std::move(image))));
}

AssetId Assets::unit_sized(const AssetId& id) { return AssetLibrary::id_of(library_->unit_sized(id)); }

std::shared_ptr<const Model> Assets::model(const AssetId& id) const {
  const auto asset = library_->get(id, "model");
  return {asset, &asset->model.value()};
}

std::shared_ptr<const Material> Assets::material(const AssetId& id) const {
  const auto asset = library_->get(id, "material");
  return {asset, &asset->material.value()};
}

std::shared_ptr<const Image> Assets::texture(const AssetId& id) const {
  const auto asset = library_->get(id, "texture");
  return {asset, asset->material.value().texture.get()};
}

AssetId Assets::mesh(const AssetId& model, std::size_t index) const {
  const auto whole = library_->get(model, "model");
  const auto found = whole->meshes.find(index);
  if (found != whole->meshes.end()) return AssetLibrary::id_of({whole, found->second});
  throw Error{Code::not_found, std::format("'{}' shows no mesh {}; give the mesh of one of its nodes",
                                           reference(model), index)};
}

void Assets::hold(World& world) const {
  std::map<std::uint64_t, AssetId> held;
  const auto hold_id = [&](AssetId& id) {
    if (!id) return;
    AssetId& holding = held[id.value];
    if (!holding) holding = AssetLibrary::id_of(library_->get_any(id));
    id = holding;
  };
  const Game game = world.game();
  for (const Type* type : game.types()) {
    if (!has_assets(*type)) continue;
    world.each(game.query({.write = {type->name}}), [&](const Rows& rows) {
      auto* values = static_cast<std::byte*>(rows.write(0));
      for (std::size_t row = 0; row < rows.size(); ++row)
        visit_assets(*type, values + row * type->size, hold_id);
    });
    if (const void* resource = world.try_resource(*type)) {
      Value value{*type, resource};
      visit_assets(*type, value.data(), hold_id);
      world.set_resource(value);
    }
  }
}

AssetUsage Assets::usage() const { return library_->usage(); }

}  // namespace orrery
