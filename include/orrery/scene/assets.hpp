#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <orrery/scene/asset_id.hpp>
#include <orrery/scene/model.hpp>
#include <shared_mutex>

namespace orrery {

/// The models of a game, held once for all its worlds: `game.provide(std::make_shared<Assets>())`.
/// It starts with the built-in `shapes`. Any thread may call any member.
class Assets {
 public:
  Assets();

  /// Reads a glTF or GLB file's default scene. The same content gives the same id.
  /// Throws an `Error` that names the file, the cause and the remedy.
  AssetId load(const std::filesystem::path& file);

  /// Adds a model made in code. Throws if it has no triangles, or one that cannot be drawn.
  AssetId add(std::vector<Part> parts);

  /// The same model, centred on the origin and scaled evenly so that its longest side is 1.
  AssetId unit_sized(AssetId id);

  /// Throws if this library does not hold `id`.
  [[nodiscard]] std::shared_ptr<const Model> model(AssetId id) const;

 private:
  mutable std::shared_mutex mutex_;
  std::map<AssetId, std::shared_ptr<const Model>> models_;
};

}  // namespace orrery
