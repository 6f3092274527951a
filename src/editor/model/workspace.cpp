/// A workspace's tabs, and its game.

#include "editor/model/workspace.hpp"

#include <algorithm>
#include <cstdlib>

#include <orrery/physics/physics.hpp>

#include "editor/model/loading.hpp"
#include "editor/model/start.hpp"
#include "editor/model/states.hpp"
#include "scene/contents.hpp"
#include "scene/scene_files.hpp"
#include "script/game_files.hpp"

namespace orrery::editor {

namespace fs = std::filesystem;
using Status = Document::Status;

namespace {

std::vector<Mistake> mistakes_in(const std::exception& error) {
  if (const auto* in_script = dynamic_cast<const ScriptError*>(&error)) return in_script->mistakes();
  return {Mistake{"", 0, error.what()}};
}

}  // namespace

fs::path default_state_folder() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state && *state == '/')
    return fs::path{state} / "orrery";
  const char* home = std::getenv("HOME");
  return fs::path{home ? home : ""} / ".local/state/orrery";
}

WorkspaceOptions WorkspaceOptions::of(const fs::path& path) {
  const fs::path real = scene::real_path(path);
  std::error_code unreadable;
  const bool is_folder = fs::is_directory(real, unreadable);
  WorkspaceOptions options;
  options.folder = is_folder ? real : real.parent_path();
  if (script::names_game(path)) {
    options.make = script::maker_of(path);
    options.game = options.make();
    options.name = is_folder ? "game.lua" : real.filename().string();
    return options;
  }
  if (is_folder || (!names_model(path) && !scene::names_a_file(path.filename().string()))) {
    throw Error{Code::invalid_argument,
                "'" + path.string() +
                    "' cannot be edited. Name a folder with a game.lua, a .json scene, "
                    "or a .gltf or .glb model"};
  }
  add_physics(options.game);
  options.first = {real};
  return options;
}

Workspace::Workspace(WorkspaceOptions options) : options_(std::move(options)) {
  options_.folder = scene::real_path(options_.folder);
  if (!options_.folder.has_filename()) options_.folder = options_.folder.parent_path();
  options_.state_folder = scene::real_path(options_.state_folder);
  identity_ = (options_.folder / options_.name).string();
  recovery_ =
      std::make_unique<Recovery>(options_.state_folder / "recovery", identity_, options_.recovery_period);
  if (options_.make && !scripts_of(game()).empty())
    watch_ = std::make_unique<script::Watch>(game(), options_.make);
  read_recent();
  open_first();
}

Workspace::~Workspace() { keep_unsaved_work(); }

void Workspace::open_first() {
  blank_state(game());
  std::vector<fs::path> files = options_.first;
  try {
    // Also where files were named, since a C++ type may be known only once a hook has used it.
    GameStart start{game()};
    if (files.empty()) files = std::move(start.scene_files);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the start's own tab, or play, says why.
  }
  for (const fs::path& file : files) open(scene::real_path(file));
  if (files.empty()) open_start();
  activate(*documents_.front());
}

bool Workspace::update() {
  bool changed = false;
  for (const auto& document : documents_) {
    if (!document->loading_ || !document->loading_->ready()) continue;
    finish_load(*document);
    changed = true;
  }
  changed |= follow_files();
  keep_unsaved_work();
  return changed;
}

void Workspace::finish_loading() {
  for (const auto& document : documents_) {
    if (document->loading_) finish_load(*document);
  }
}

Document* Workspace::find(DocumentId id) const {
  const auto found = std::ranges::find(documents_, id, &Document::id);
  return found == documents_.end() ? nullptr : found->get();
}

Document* Workspace::document_of(const fs::path& file) const {
  const auto found = std::ranges::find(documents_, file, &Document::file);
  return file.empty() || found == documents_.end() ? nullptr : found->get();
}

Document& Workspace::add(std::string title) {
  documents_.push_back(
      std::make_unique<Document>(++last_id_, game(), std::move(title), folder(), options_.history));
  activate(*documents_.back());
  return *documents_.back();
}

Document& Workspace::create() {
  return add(++untitled_ == 1 ? "Untitled" : "Untitled " + std::to_string(untitled_));
}

Document& Workspace::open(const fs::path& file) {
  const fs::path real = scene::real_path(folder() / file);
  Document* document = document_of(real);
  if (document) {
    activate(*document);
    if (document->status_ != Status::failed) return *document;
  } else if (names_model(real)) {
    document = &add(real.stem().string());
  } else {
    document = &add({});
    document->give_file(real);
  }
  load(*document, real);
  return *document;
}

void Workspace::load(Document& document, const fs::path& source) {
  document.loading_ = std::make_unique<Loading>(game(), source);
  document.status_ = Status::loading;
  document.error_.clear();
}

void Workspace::finish_load(Document& document) {
  const std::unique_ptr<Loading> loading = std::move(document.loading_);
  const bool is_recovered = !document.saved_serial_;
  try {
    Loading::Result loaded = loading->get();
    document.start_from(move_state(loaded.state, game(), DataLoss::refuse).state);
    document.warnings_ = std::move(loaded.warnings);
    if (is_recovered) {
      kept_revisions_[document.id()] = document.revision();
    } else {
      document.file_hash_ = loaded.file_hash;
      note_recent(loading->file());
    }
  } catch (const std::exception& error) {
    document.fail(error.what());
    // Its copy stays for the next start, and its file can be opened as it was saved.
    if (is_recovered) document.file_.clear();
  }
}

Document& Workspace::open_start() {
  Document& document = add("Start");
  document.is_start_ = true;
  become_start(document);
  return document;
}

void Workspace::become_start(Document& document) try {
  State state = state_of(game(), GameStart{game()}.as_scene());
  state.selection = same_selection(document.state_, state.world);
  document.start_from(std::move(state));
} catch (const std::exception& error) {
  document.fail(std::string{"the game cannot start: "} + error.what());
}

void Workspace::close(Document& document) {
  const DocumentId id = document.id();
  const auto place = std::ranges::find(documents_, id, &Document::id);
  if (place == documents_.end()) return;
  if (kept_revisions_.erase(id) > 0) recovery_->drop(id);
  const auto next = documents_.erase(place);
  if (active_ != id) return;
  active_ = documents_.empty() ? 0 : (next == documents_.end() ? documents_.back() : *next)->id();
}

const std::vector<LibraryItem>& Workspace::library() {
  if (library_.empty()) library_ = library_of(game(), folder());
  return library_;
}

void Workspace::reload(const Game& game) {
  if (Game next = game; !next.service<Assets>()) next.provide(options_.game.service<Assets>());
  const State blank = blank_state(game);
  std::vector<MovedState> moved;
  std::vector<std::optional<Document::Gesture>> gestures;
  for (const auto& document : documents_) {
    gestures.push_back(document->gesture_under(game));
    try {
      const bool is_made_again = document->status_ != Status::ready || document->is_untouched_start();
      moved.push_back(is_made_again ? MovedState{blank}
                                    : move_state(document->state_, game, DataLoss::refuse));
    } catch (const Error& error) {
      throw Error{error.code(), "'" + document->title() +
                                    "' does not fit the changed game, so mend or close it: " + error.what()};
    }
  }

  options_.game = game;
  ++game_version_;
  mistakes_.clear();
  refresh_library();
  for (std::size_t at = 0; at < moved.size(); ++at) {
    Document& document = *documents_[at];
    if (document.is_untouched_start()) {
      become_start(document);
      continue;
    }
    if (document.status_ != Status::ready) moved[at].state.serial = document.state_.serial;
    document.gesture_ = std::move(gestures[at]);
    document.show(std::move(moved[at].state));
    if (moved[at].outdates_file) document.saved_serial_.reset();
    if (document.status_ == Status::failed && !document.file_.empty()) load(document, document.file_);
  }
}

bool Workspace::follow_files() {
  if (!watch_) return false;
  // An edit, or closing a tab, may remove what the changed game had no place for.
  std::uint64_t revisions = 0;
  for (const auto& document : documents_) revisions += document->revision();
  if (std::exchange(watched_revisions_, revisions) != revisions) watch_->retry();

  bool refused = false;
  const auto refuse = [&](const std::exception& error) {
    mistakes_ = mistakes_in(error);
    refused = true;
  };
  return watch_->look(game(), [&](const Game& next) { reload(next); }, refuse) || refused;
}

}  // namespace orrery::editor
