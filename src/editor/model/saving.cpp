/// What a workspace writes: scenes, prefabs, recovery copies and the list of recent files.

#include <algorithm>
#include <format>
#include <ranges>

#include "core/schema/binary.hpp"
#include "editor/model/loading.hpp"
#include "editor/model/prefabs.hpp"
#include "editor/model/states.hpp"
#include "editor/model/workspace.hpp"
#include "scene/scene_files.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_recent_files = 12;

fs::path recent_list(const fs::path& state_folder, const std::string& game) {
  return state_folder / "recent" / std::format("{:016x}.json", hash_text(game));
}

/// Those that it has instances of, by their files.
std::map<fs::path, const scene::Prefab*> file_prefabs_of(const Scene& scene) {
  std::map<fs::path, const scene::Prefab*> used;
  for (const scene::Node& node : scene.contents().entities) {
    const auto* instance = node.find<PrefabInstance>();
    const scene::Prefab* prefab = instance ? &scene.contents().prefabs.at(instance->prefab) : nullptr;
    if (prefab && !prefab->file.empty()) used.emplace(prefab->file, prefab);
  }
  return used;
}

/// The prefabs' files that have changed since the scene took them, if it would no longer load. One that
/// cannot be read may yet be mended, so then there are none.
std::vector<fs::path> outgrown_prefabs(const Game& game, const Scene& scene) {
  std::vector<fs::path> changed;
  try {
    for (const auto& [file, prefab] : file_prefabs_of(scene)) {
      const scene::Prefab now{prefab->origin, file,
                              scene::as_prefab(Scene::load(game, file).contents().entities)};
      if (!is_same(*prefab, now)) changed.push_back(scene::real_path(file));
    }
  } catch (const Error&) {
    return {};
  }
  try {
    if (!changed.empty()) Scene::parse(game, scene.to_json("/"), "/");
    return {};
  } catch (const Error&) {
    return changed;
  }
}

/// A prefab's file may have come to hold this scene since it was placed, and then neither would load.
void require_no_circle(const Game& game, const Scene& scene, const fs::path& file) {
  for (const fs::path& prefab : file_prefabs_of(scene) | std::views::keys) {
    try {
      if (!Scene::load(game, prefab).contents().prefab_files.contains(file)) continue;
    } catch (const Error&) {
      continue;  // That is no reason to leave this one unsaved.
    }
    throw Error{Code::invalid_argument, "cannot save '" + file.string() + "': it uses '" + prefab.string() +
                                            "', which uses it; remove one from the other"};
  }
}

void save_scene(const Game& game, const Scene& scene, const fs::path& file) {
  require_no_circle(game, scene, file);
  std::error_code failure;  // Saving says so.
  fs::create_directories(file.parent_path(), failure);
  scene.save(file);
}

/// A command. Returns the warning for it.
std::string unpack(Document& document, const fs::path& file, const std::string& reason) {
  document.edit("Unpack " + file.filename().string(), [&](Draft& draft) {
    draft.world.each([&](Entity entity, const PrefabInstance& instance) {
      const scene::Prefab* prefab = find_prefab(draft.prefabs.contents().prefabs, instance.prefab);
      if (prefab && scene::real_path(prefab->file) == file) draft.world.remove<PrefabInstance>(entity);
    });
  });
  return "it no longer follows '" + file.string() + "': " + reason;
}

void require_file(const Document& document) {
  if (document.file().empty())
    throw Error{Code::invalid_argument, "'" + document.title() + "' has no file yet; use Save As"};
}

}  // namespace

void Workspace::save(Document& document, Overwrite overwrite) {
  document.require_ready();
  require_file(document);
  if (overwrite == Overwrite::no && changed_on_disk(document))
    throw FileConflict{"'" + document.file().string() + "' has changed on disk since it was opened or saved"};
  write(document, document.file());
}

void Workspace::save_as(Document& document, const fs::path& file, Overwrite overwrite) {
  document.require_ready();
  if (scene_path(file) == document.file()) return save(document, overwrite);
  write(document, free_path(file, overwrite));
}

fs::path Workspace::scene_path(const fs::path& file) const {
  const std::string name = file.filename().string();
  if (name.empty() || name == "." || name == "..")
    throw Error{Code::invalid_argument, "'" + file.string() + "' has no name for the file; give one"};
  return scene::real_path((folder() / file).concat(scene::names_a_file(name) ? "" : ".json"));
}

fs::path Workspace::free_path(const fs::path& file, Overwrite overwrite) const {
  fs::path path = scene_path(file);
  if (document_of(path))
    throw Error{Code::invalid_argument,
                "'" + path.string() + "' is open in a tab; close that, or choose another name"};
  if (std::error_code unreadable; overwrite == Overwrite::no && fs::exists(path, unreadable))
    throw FileConflict{"'" + path.string() + "' already exists"};
  return path;
}

void Workspace::write(Document& document, const fs::path& file) {
  document.end_gesture();
  Scene scene = document.scene();
  for (const fs::path& prefab : outgrown_prefabs(game(), scene)) {
    document.warnings_.push_back(
        unpack(document, prefab, "that has changed, and the overrides no longer fit it"));
    scene = document.scene();
  }
  save_scene(game(), scene, file);
  document.give_file(file);
  document.file_hash_ = hash_of_file(file);
  document.saved_serial_ = document.state_.serial;
  note_recent(file);
  refresh_library();
  follow_prefab(file);
  keep_unsaved_work();
}

void Workspace::follow_prefab(const fs::path& file) {
  for (const auto& document : documents_) {
    if (!document->prefabs().contents().prefab_files.contains(file)) continue;
    document->end_gesture();
    try {
      document->show(read_again(document->state_, document->scene(), game()));
    } catch (const Error& error) {
      document->warnings_.push_back(unpack(*document, file, error.what()));
    }
  }
}

bool Workspace::changed_on_disk(const Document& document) const try {
  if (document.file().empty() || document.status() != Document::Status::ready) return false;
  const std::optional<std::uint64_t> hash = hash_of_file(document.file());
  return hash && hash != document.file_hash_;
} catch (const Error&) {
  return true;
}

void Workspace::revert(Document& document) {
  document.require_ready();
  require_file(document);
  Loading::Result loaded = Loading{game(), document.file()}.get();
  document.end_gesture();
  document.edit("Revert", [&](Draft& draft) {
    draft = {loaded.state.world.fork(), loaded.state.prefabs,
             same_selection(document.state_, loaded.state.world)};
  });
  document.warnings_ = std::move(loaded.warnings);
  document.file_hash_ = loaded.file_hash;
  document.saved_serial_ = document.state_.serial;
}

LibraryItem Workspace::save_prefab(const Document& document, Entities entities, const fs::path& file,
                                   Overwrite overwrite) {
  const Scene prefab = prefab_of(document, entities);
  const fs::path path = free_path(file, overwrite);
  save_scene(game(), prefab, path);
  refresh_library();
  follow_prefab(path);
  return {LibraryItem::Kind::prefab_file, path.lexically_relative(folder()).string(), path};
}

void Workspace::read_recent() try {
  const auto files = from_json<std::vector<std::string>>(
      scene::read_scene_file(recent_list(options_.state_folder, identity_)));
  recent_.assign(files.begin(), files.end());
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the list is only a convenience.
}

void Workspace::note_recent(const fs::path& file) try {
  read_recent();  // Another editor may have added to it.
  std::erase(recent_, file);
  recent_.insert(recent_.begin(), file);
  recent_.resize(std::min(recent_.size(), max_recent_files));
  const fs::path list = recent_list(options_.state_folder, identity_);
  std::error_code failure;
  fs::create_directories(list.parent_path(), failure);
  scene::replace_file(list, to_json(std::vector<std::string>{recent_.begin(), recent_.end()}));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the list is only a convenience.
}

void Workspace::keep_unsaved_work() {
  for (const auto& document : documents_) {
    const DocumentId id = document->id();
    if (document->status() != Document::Status::ready) continue;
    if (!document->unsaved()) {
      if (kept_revisions_.erase(id) > 0) recovery_->drop(id);
    } else if (std::exchange(kept_revisions_[id], document->revision()) != document->revision()) {
      recovery_->keep(id, {document->world(), document->prefabs(), document->title(), document->file(),
                           document->file_hash_});
    }
  }
}

void Workspace::flush_recovery() {
  keep_unsaved_work();
  recovery_->flush();
}

Document& Workspace::recover(const Recoverable& work) {
  const fs::path copy = recovery_->claim(work, last_id_ + 1);
  if (Document* open = document_of(work.file); open && !open->unsaved()) close(*open);
  const bool file_is_taken = document_of(work.file) != nullptr;
  Document& document = add(file_is_taken ? work.title + " (recovered)" : work.title);
  if (!work.file.empty() && !file_is_taken) document.give_file(work.file);
  document.file_hash_ = work.file_hash;
  document.saved_serial_.reset();
  load(document, copy);
  return document;
}

void Workspace::discard(const Recoverable& work) { Recovery::discard(work); }

}  // namespace orrery::editor
