#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <orrery/script/script.hpp>

#include "editor/model/document.hpp"
#include "editor/model/library.hpp"
#include "editor/model/recovery.hpp"

namespace orrery::script {
class Watch;
}

namespace orrery::editor {

/// $XDG_STATE_HOME/orrery, or ~/.local/state/orrery.
std::filesystem::path default_state_folder();

struct WorkspaceOptions {
  /// For what a GAME argument names. A scene file or a model gets a game of physics alone, and is opened
  /// first. Throws for a Lua game that does not load.
  static WorkspaceOptions of(const std::filesystem::path& path);

  Game game;
  /// Makes the game again, with the same `Assets`. With it, the game follows its scripts' files.
  std::function<Game()> make = {};
  std::filesystem::path folder = {};  ///< The game's. Empty for the working folder.
  /// Scene files and models. With none, the scene files that the game starts with or, if it has none, the
  /// world that it starts with.
  std::vector<std::filesystem::path> first = {};
  std::string name = {};  ///< Tells games in one folder apart, for recent files and recovery.
  std::filesystem::path state_folder = default_state_folder();
  std::chrono::milliseconds recovery_period{2000};
  HistoryLimits history = {};
};

/// What saving throws in place of overwriting what the user has not seen. Ask, then pass `Overwrite::yes`.
class FileConflict : public Error {
 public:
  explicit FileConflict(const std::string& message) : Error{Code::io, message} {}
};
enum class Overwrite : std::uint8_t { no, yes };

/// One game and its open documents. One thread uses it. A document stays at its address until it is closed.
class Workspace {
 public:
  /// Starts to open the first documents. There is at least one.
  explicit Workspace(WorkspaceOptions options);
  /// Documents that are still unsaved are offered at the next start, so `close` those that the user gave up.
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Call it once a frame. It finishes loads, hands unsaved work to the recovery thread, and reloads the game
  /// if its files have changed. True if a document or the game changed, or `mistakes` did.
  bool update();
  /// Waits until no document is loading.
  void finish_loading();

  const Game& game() const { return options_.game; }
  const std::filesystem::path& folder() const { return options_.folder; }

  // Tabs. What makes or opens a document makes it the active one.

  const std::vector<std::unique_ptr<Document>>& documents() const { return documents_; }
  /// Null once it has been closed.
  Document* find(DocumentId id) const;
  /// Null if there are no documents.
  Document* active() const { return find(active_); }
  void activate(const Document& document) { active_ = document.id(); }

  Document& create();
  /// Returns at once, and a failure is the document's. A scene file that is open gives its document, which
  /// loads again if it had failed. A model gives a new scene that holds it. A relative path starts from the
  /// game's folder.
  Document& open(const std::filesystem::path& file);
  /// The world that the game starts with, as a scene with no file that is `AlreadyStarted`.
  Document& open_start();
  /// Gives up what is unsaved, so ask first.
  void close(Document& document);
  /// Scene files and models of this game, the newest first. They last between runs.
  const std::vector<std::filesystem::path>& recent_files() const { return recent_; }

  // Saving replaces a file whole or not at all. Its instances in other tabs follow it, and entities there may
  // get other ids. Those whose overrides no longer fit become plain entities, by a command.

  /// Throws `FileConflict` if the file has changed on disk, and an `Error` if the document has no file.
  void save(Document& document, Overwrite overwrite = Overwrite::no);
  /// A relative path starts from the game's folder, and one that does not end in .json or .scene gets .json.
  /// Throws `FileConflict` if another file is there, and an `Error` if that is open in another tab.
  void save_as(Document& document, const std::filesystem::path& file, Overwrite overwrite = Overwrite::no);
  /// Reads the file. False if it is gone, since saving then overwrites nothing.
  bool changed_on_disk(const Document& document) const;
  /// A command that makes the document what its file now holds.
  void revert(Document& document);

  // The library

  /// See `library_of`. It is read again after a save or a reload.
  const std::vector<LibraryItem>& library();
  void refresh_library() { library_.clear(); }
  /// Writes `prefab_of` the entities to a file, which is named as for `save_as`. It replaces none of them.
  LibraryItem save_prefab(const Document& document, Entities entities, const std::filesystem::path& file,
                          Overwrite overwrite = Overwrite::no);

  // Recovery

  /// What editors of this game that no longer run left unsaved. It reads the disk, so ask once.
  std::vector<Recoverable> recoverable() const { return recovery_->left_behind(); }
  /// Opens it as an unsaved document, in place of an unchanged one of the same file.
  Document& recover(const Recoverable& work);
  void discard(const Recoverable& work);
  /// Waits until the recovery files are up to date.
  void flush_recovery();
  /// Why they cannot be written, or empty.
  std::string recovery_error() const { return recovery_->error(); }

  // Reloading

  /// Moves every document to another version of the game, or throws and moves none. Undo goes on working.
  /// Fields that were left at their default or their prefab's value follow it. A component that the game no
  /// longer knows is kept as an unknown one, and the reverse. Entities may get other ids.
  void reload(const Game& game);
  /// Grows at each reload. Worlds of the game from before go on under the old rules.
  std::uint64_t game_version() const { return game_version_; }
  /// Why the game's files, as they are now, are not in use. Empty if they are. One that is not in a script
  /// has no file.
  const std::vector<Mistake>& mistakes() const { return mistakes_; }

 private:
  Document& add(std::string title);
  void open_first();
  void load(Document& document, const std::filesystem::path& source);
  void finish_load(Document& document);
  void become_start(Document& document);
  std::filesystem::path scene_path(const std::filesystem::path& file) const;
  Document* document_of(const std::filesystem::path& file) const;
  std::filesystem::path free_path(const std::filesystem::path& file, Overwrite overwrite) const;
  void write(Document& document, const std::filesystem::path& file);
  void follow_prefab(const std::filesystem::path& file);
  void read_recent();
  void note_recent(const std::filesystem::path& file);
  void keep_unsaved_work();
  bool follow_files();

  WorkspaceOptions options_;
  std::string identity_;
  std::vector<std::unique_ptr<Document>> documents_;
  DocumentId active_ = 0;
  DocumentId last_id_ = 0;
  std::size_t untitled_ = 0;
  std::vector<std::filesystem::path> recent_;
  std::vector<LibraryItem> library_;
  std::unique_ptr<Recovery> recovery_;
  std::map<DocumentId, std::uint64_t> kept_revisions_;  ///< Of the documents that have a recovery file.
  std::unique_ptr<script::Watch> watch_;
  std::uint64_t game_version_ = 0;
  std::uint64_t watched_revisions_ = 0;  ///< The documents' sum.
  std::vector<Mistake> mistakes_;
};

}  // namespace orrery::editor
