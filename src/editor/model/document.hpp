#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include <orrery/scene/scene.hpp>

#include "editor/model/history.hpp"
#include "editor/model/outline.hpp"

namespace orrery::editor {

class Loading;

/// Never used twice in a workspace, and never 0.
using DocumentId = std::uint64_t;

/// How a click changes the selection.
enum class Pick : std::uint8_t {
  only,
  toggle,
  range,  ///< The outline's rows from the entity that was last picked in another way.
};

/// What a command changes. Its `Children` and `WorldTransform` are put right afterwards.
struct Draft {
  World world;
  Scene prefabs;  ///< As in `State`.
  std::vector<Entity> selection;
};

/// One tab. Its world holds what its scene file holds and nothing else: no start hook has run in it, and it
/// never ticks. See `runnable`. A `Workspace` makes documents, and one thread uses them.
class Document {
 public:
  enum class Status : std::uint8_t { loading, ready, failed };

  /// An empty scene with no file.
  Document(DocumentId id, const Game& game, std::string title, std::filesystem::path folder,
           HistoryLimits limits = {});
  ~Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  DocumentId id() const { return id_; }
  /// The file's name, or "Untitled 2".
  const std::string& title() const { return title_; }
  /// Absolute. Empty until it has been saved.
  const std::filesystem::path& file() const { return file_; }
  /// The file's, or else the game's.
  const std::filesystem::path& folder() const { return folder_; }

  /// Unless it is ready, its world is empty and it refuses edits.
  Status status() const { return status_; }
  /// From 0 to 1.
  double progress() const;
  /// Why it failed.
  const std::string& error() const { return error_; }
  /// Of loading: the components that the game does not know.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The reference is good until the next edit, undo or `Workspace::update`; a copy is good for ever.
  const Snapshot& world() const { return state_.world; }
  const Scene& prefabs() const { return state_.prefabs; }
  /// What saving would write. It visits every entity.
  Scene scene() const { return Scene::of(state_.world, {state_.prefabs}); }
  /// Grows whenever `world` changes.
  std::uint64_t revision() const { return revision_; }
  /// Undoing back to what was saved clears it.
  bool unsaved() const { return state_.serial != saved_serial_; }
  /// Whether it is the world that the game starts with, with no file and no history.
  bool is_untouched_start() const { return is_start_ && file_.empty() && history_.size() == 0 && !unsaved(); }

  /// Live entities, in the order in which they were picked.
  const std::vector<Entity>& selection() const { return state_.selection; }
  bool is_selected(Entity entity) const { return selected_.contains(entity); }
  /// With `Pick::only`, a null entity selects nothing.
  void select(Entity entity, Pick how = Pick::only);
  void select(std::vector<Entity> entities);
  /// During a search, all that it finds.
  void select_all();

  /// Up to date with `world`.
  Outline& outline();

  /// Makes one undo step, unless nothing changed. If `change` throws, the document is as it was.
  void edit(std::string label, FunctionRef<void(Draft&)> change);

  /// The edits until `end_gesture` show at once, and become one step with the last one's label. Beginning
  /// another, undoing and saving end it too.
  void begin_gesture();
  /// These two do nothing outside a gesture.
  void end_gesture();
  void cancel_gesture();
  bool in_gesture() const { return gesture_.has_value(); }
  /// As the gesture found it, or as it left it when it last made or removed entities. Outside one, `world`.
  const Snapshot& world_before_gesture() const { return gesture_ ? gesture_->base : state_.world; }

  bool can_undo() const { return history_.last_done() != nullptr; }
  bool can_redo() const { return history_.last_undone() != nullptr; }
  /// "Move", or empty if there is no such step.
  std::string undo_label() const { return can_undo() ? history_.last_done()->label : ""; }
  std::string redo_label() const { return can_redo() ? history_.last_undone()->label : ""; }
  /// They bring back the selection too, and do nothing if there is no such step. They throw, and change
  /// nothing, for a step from before a reload that holds a value which the game can no longer take.
  void undo();
  void redo();
  const History& history() const { return history_; }

  /// Where the viewport looks from. Empty until the viewport has framed the scene. No part of the history.
  std::optional<Camera> camera;

 private:
  friend class Workspace;

  struct Gesture {
    State start;
    Snapshot base;
    std::string label = {};
  };

  void show(State state);
  /// Forgets the history.
  void start_from(State state);
  /// So that a drag goes on through a reload. One that cannot is ended.
  std::optional<Gesture> gesture_under(const Game& game);
  void fail(std::string error);
  void give_file(const std::filesystem::path& file);
  void require_ready() const;

  DocumentId id_;
  std::string title_;
  std::filesystem::path file_;
  std::filesystem::path folder_;
  std::optional<std::uint64_t> file_hash_;  ///< Of the file as it was last read or written here.
  Status status_ = Status::ready;
  std::unique_ptr<Loading> loading_;
  std::string error_;
  std::vector<std::string> warnings_;
  bool is_start_ = false;

  State state_;
  History history_;
  std::optional<Gesture> gesture_;
  std::uint64_t last_serial_ = 0;
  std::optional<std::uint64_t> saved_serial_ = 0;
  std::uint64_t revision_ = 1;
  std::unordered_set<Entity> selected_;
  Entity anchor_;
  Outline outline_;
  std::uint64_t outlined_revision_ = 0;
};

}  // namespace orrery::editor
