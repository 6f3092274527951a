#pragma once

#include <mutex>
#include <orrery/scene/assets.hpp>
#include <unordered_map>

#include "asset_file.hpp"

namespace orrery::detail {

/// Finds assets by id and by file, and holds none of them: ids do. Any thread may call any member.
class AssetLibrary {
 public:
  using Held = std::shared_ptr<const Asset>;

  static AssetId id_of(Held asset);
  /// Tells apart the ids of two files with the same content.
  static const Asset* held_by(const AssetId& id) { return id.held_.get(); }

  /// Throws `LoadCancelled` once `stop` is requested. Errors name the file as `shown`.
  AssetId load(const AssetPath& path, const std::filesystem::path& shown, const std::stop_token& stop = {});
  /// Gives the equal asset instead, if there is one in memory.
  Held add(Asset asset);
  Held unit_sized(const AssetId& id);

  /// Loads the asset again if it was freed. Throws if it cannot, calling it `wanted`.
  Held get_any(const AssetId& id, std::string_view wanted = "asset");
  /// Also throws unless it is of this kind. A texture is a material too.
  Held get(const AssetId& id, std::string_view kind);

  AssetPath path_of(const AssetId& id);
  AssetUsage usage();

 private:
  struct FileSlot {
    std::mutex reading;                     ///< Whoever else wants the file waits for its one reader.
    std::weak_ptr<const AssetFile> loaded;  ///< Guarded by the library's mutex.
  };

  std::shared_ptr<const AssetFile> open(const std::filesystem::path& file, const std::stop_token& stop);
  /// Null unless it is in memory.
  Held find(const AssetId& id);

  // These need the mutex.
  Held find_exactly(std::uint64_t id, const AssetPath& path);
  void enrol(const Held& asset);
  void forget_freed();

  std::mutex mutex_;
  std::unordered_multimap<std::uint64_t, std::weak_ptr<const Asset>> by_id_;
  std::map<std::filesystem::path, std::shared_ptr<FileSlot>> by_file_;
  std::unordered_map<std::uint64_t, AssetPath> origins_;  ///< Kept after the asset, to load it again.
  std::size_t kept_ = 0;                                  ///< How many entries the last sweep left.
  std::size_t reads_ = 0;
};

}  // namespace orrery::detail
