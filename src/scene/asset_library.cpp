#include "asset_library.hpp"

#include <set>

namespace orrery::detail {

AssetId AssetLibrary::id_of(Held asset) {
  AssetId id{asset->id};
  // Copying a shape's id then touches no count that all threads share.
  if (id.value > shape_names.size()) id.held_ = std::move(asset);
  return id;
}

AssetId AssetLibrary::load(const AssetPath& path, const std::filesystem::path& shown,
                           const std::stop_token& stop) {
  try {
    AssetId id{path.id};
    if (!path.file.empty()) {
      const auto file = open(path.file, stop);
      id = id_of({file, &file->find(path.part)});
    } else if (Held asset = find(id)) {
      id = id_of(std::move(asset));
    }
    return path.unit_sized ? id_of(unit_sized(id)) : id;
  } catch (const LoadCancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error{error.code(), std::format("cannot load '{}': {}", shown.string(), error.what())};
  }
}

std::shared_ptr<const AssetFile> AssetLibrary::open(const std::filesystem::path& file,
                                                    const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  forget_freed();
  auto& entry = by_file_[file];
  if (!entry) entry = std::make_shared<FileSlot>();
  const std::shared_ptr<FileSlot> slot = entry;
  lock.unlock();

  const std::scoped_lock reading{slot->reading};
  lock.lock();
  std::shared_ptr<const AssetFile> loaded = slot->loaded.lock();
  lock.unlock();
  if (loaded && loaded->is_current()) return loaded;
  loaded = std::make_shared<const AssetFile>(file, stop);

  lock.lock();
  ++reads_;
  slot->loaded = loaded;
  for (const Asset& asset : loaded->assets()) enrol({loaded, &asset});
  return loaded;
}

AssetLibrary::Held AssetLibrary::add(Asset asset) {
  const std::scoped_lock lock{mutex_};
  if (Held known = find_exactly(asset.id, asset.path)) return known;
  forget_freed();
  auto added = std::make_shared<const Asset>(std::move(asset));
  enrol(added);
  return added;
}

AssetLibrary::Held AssetLibrary::unit_sized(const AssetId& id) {
  Held original = get(id, "model");
  if (original->path.unit_sized) return original;
  AssetPath path = original->path;
  path.unit_sized = true;
  {
    const std::scoped_lock lock{mutex_};
    if (Held known = find_exactly(ContentIds::of_unit_sized(id.value), path)) return known;
  }
  return add(unit_sized_asset(std::move(original)));
}

AssetLibrary::Held AssetLibrary::get_any(const AssetId& id, std::string_view wanted) {
  if (Held asset = find(id)) return asset;
  const AssetPath path = path_of(id);
  if (path.file.empty() && !path.unit_sized) {
    throw Error{Code::not_found,
                std::format("no {} has the id {:016x}; load the file that it came from, unchanged, into the "
                            "game's Assets, or add it again and keep the id",
                            wanted, id.value)};
  }
  AssetId again = load(path, path.file);
  if (again == id) return std::move(again.held_);
  throw Error{Code::not_found,
              std::format("'{}' has changed since the asset {:016x} came from it; put the old "
                          "file back, or load the new one and use its id",
                          path.file.string(), id.value)};
}

AssetLibrary::Held AssetLibrary::get(const AssetId& id, std::string_view kind) {
  if (!id) throw Error{Code::not_found, std::format("the asset id is empty; give that of a {}", kind)};
  Held asset = get_any(id, kind);
  if (asset->kind() == kind || (asset->material && kind == "material")) return asset;
  throw Error{Code::invalid_argument, std::format("'{}' is a {}; give a {} here",
                                                  write_reference(asset->path, {}), asset->kind(), kind)};
}

AssetPath AssetLibrary::path_of(const AssetId& id) {
  if (const Held asset = find(id)) return asset->path;
  const std::scoped_lock lock{mutex_};
  const auto origin = origins_.find(id.value);
  return origin == origins_.end() ? AssetPath{{}, {}, id.value} : origin->second;
}

AssetUsage AssetLibrary::usage() {
  AssetUsage usage;
  std::vector<Held> assets;
  {
    const std::scoped_lock lock{mutex_};
    usage.reads = reads_;
    for (const auto& entry : by_id_) {
      if (Held asset = entry.second.lock()) assets.push_back(std::move(asset));
    }
  }
  std::set<const void*> counted;
  const auto count = [&](const auto& values) {
    if (counted.insert(&values).second) usage.bytes += values.size() * sizeof(values[0]);
  };
  for (const Held& asset : assets) {
    usage.files += !asset->path.file.empty() && asset->path.part.empty() && !asset->path.unit_sized;
    if (asset->material && asset->material->texture) count(asset->material->texture->rgba);
    if (!asset->model) continue;
    for (const Part& part : asset->model->parts) {
      count(part.mesh->vertices);
      count(part.mesh->indices);
      if (part.material->texture) count(part.material->texture->rgba);
    }
  }
  return usage;
}

AssetLibrary::Held AssetLibrary::find(const AssetId& id) {
  // Decoding into an id changes its value, and not what it holds.
  if (id.held_ && id.held_->id == id.value) return id.held_;
  if (id.value <= shape_names.size()) return shape_asset(id.value);
  const std::scoped_lock lock{mutex_};
  for (auto [entry, end] = by_id_.equal_range(id.value); entry != end; ++entry) {
    if (Held asset = entry->second.lock()) return asset;
  }
  return nullptr;
}

AssetLibrary::Held AssetLibrary::find_exactly(std::uint64_t id, const AssetPath& path) {
  for (auto [entry, end] = by_id_.equal_range(id); entry != end; ++entry) {
    if (Held asset = entry->second.lock(); asset && asset->path == path) return asset;
  }
  return nullptr;
}

void AssetLibrary::enrol(const Held& asset) {
  by_id_.emplace(asset->id, asset);
  const AssetPath& path = asset->path;
  if (!path.file.empty() || path.id <= shape_names.size()) origins_[asset->id] = path;
}

void AssetLibrary::forget_freed() {
  if (by_id_.size() + by_file_.size() < 2 * kept_ + 64) return;
  std::erase_if(by_id_, [](const auto& entry) { return entry.second.expired(); });
  std::erase_if(by_file_, [](const auto& entry) {
    return entry.second.use_count() == 1 && entry.second->loaded.expired();
  });
  kept_ = by_id_.size() + by_file_.size();
}

}  // namespace orrery::detail
