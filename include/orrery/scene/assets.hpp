#pragma once

#include <filesystem>
#include <memory>
#include <orrery/scene/asset_id.hpp>
#include <orrery/scene/asset_load.hpp>
#include <orrery/scene/model.hpp>
#include <string>
#include <vector>

namespace orrery {

class World;

namespace detail {
class Loader;
}

struct AssetUsage {
  std::size_t files = 0;  ///< In memory now.
  std::size_t bytes = 0;  ///< Of the vertices, indices and pixels in memory now, also those made in code.
  std::size_t reads = 0;  ///< How many times a file has been loaded.
};

/// Loads models, materials and textures once for all worlds: `game.provide(std::make_shared<Assets>())`.
/// An asset is freed with the last `AssetId` that holds it, and the assets of one file go together.
/// Any thread may call any member.
///
/// A reference is text that names an asset:
///
///     ship.glb, paint.png     a glTF or GLB file's default scene; a PNG or JPEG texture
///     ship.glb#mesh/Hull      one mesh of it, by name or number
///     ship.glb#material/Rust  one material of it
///     ship.glb#unit           `unit_sized` of what comes before
///     box, sphere, ...        the built-in `shapes`
///     id:0123456789abcdef     an asset with no file
///     (empty)                 no asset
class Assets {
 public:
  Assets();
  /// Cancels the loads that are under way. Ids go on holding their assets.
  ~Assets();
  Assets(const Assets&) = delete;
  Assets& operator=(const Assets&) = delete;

  /// Loads on this thread, unless the file is in memory and unchanged. A relative path starts from `folder`,
  /// or else the working folder. Throws an `Error` that names the file, the cause and the remedy.
  AssetId load(const std::filesystem::path& reference, const std::filesystem::path& folder = {});
  /// Returns at once, and loads in parallel on threads that run no ticks.
  [[nodiscard]] AssetLoad start_loading(const std::vector<std::string>& references,
                                        const std::filesystem::path& folder = {});
  /// The reverse of `load`: what to write for `id` in a file that is in `folder`.
  [[nodiscard]] std::string reference(const AssetId& id, const std::filesystem::path& folder = {}) const;

  /// Adds an asset made in code. Throws if it cannot be drawn.
  AssetId add(std::vector<Part> parts);
  AssetId add_material(Material material);
  AssetId add_texture(Image image);
  /// The same model, centred on the origin and scaled evenly so that its longest side is 1.
  AssetId unit_sized(const AssetId& id);

  /// These hold the asset as an id does. For an id that holds nothing, they load its file again if it was
  /// freed. They throw if it is of another kind, or was never loaded, or its file has changed since.
  [[nodiscard]] std::shared_ptr<const Model> model(const AssetId& id) const;
  /// A texture counts as a white material that shows it, with holes where it is transparent.
  [[nodiscard]] std::shared_ptr<const Material> material(const AssetId& id) const;
  [[nodiscard]] std::shared_ptr<const Image> texture(const AssetId& id) const;
  /// The model that a node of a model shows, in the node's own space. `index` is `ModelNode::mesh`.
  [[nodiscard]] AssetId mesh(const AssetId& model, std::size_t index) const;

  /// Makes a decoded world hold the assets that its components and resources name, loading freed ones again.
  /// Its hash stays as it is. Throws as `model` does.
  void hold(World& world) const;

  [[nodiscard]] AssetUsage usage() const;

 private:
  std::unique_ptr<detail::AssetLibrary> library_;
  std::unique_ptr<detail::Loader> loader_;
};

}  // namespace orrery
