#include "editor/model/document.hpp"

#include <algorithm>

#include <orrery/scene/hierarchy.hpp>

#include "editor/model/loading.hpp"
#include "editor/model/states.hpp"

namespace orrery::editor {
namespace {

bool differ(const State& before, const State& after) {
  if (before.world.size() != after.world.size() || &before.prefabs.contents() != &after.prefabs.contents())
    return true;
  const Delta delta = diff(before.world, after.world);
  return !delta.changed_components().empty() || !delta.changed_resources().empty() ||
         !delta.spawned().empty();
}

/// A step's state, which may be from before a reload and hold a field that has gone since.
State revived(const State& state, const Game& game) try {
  return move_state(state, game, DataLoss::refuse).state;
} catch (const Error&) {
  return move_state(state, game, DataLoss::allow).state;
}

}  // namespace

Document::Document(DocumentId id, const Game& game, std::string title, std::filesystem::path folder,
                   HistoryLimits limits)
    : id_(id),
      title_(std::move(title)),
      folder_(std::move(folder)),
      state_(blank_state(game)),
      history_(limits) {}

Document::~Document() = default;

double Document::progress() const { return loading_ ? loading_->progress() : 1; }

void Document::select(Entity entity, Pick how) {
  if (!world().alive(entity)) {
    if (how == Pick::only) select(std::vector<Entity>{});
    return;
  }
  if (how == Pick::range) {
    const Entity anchor = outline().index_of(anchor_) ? anchor_ : entity;
    select(outline().range(anchor, entity));
    anchor_ = anchor;
    return;
  }
  if (how == Pick::only) {
    state_.selection.clear();
    selected_ = std::unordered_set<Entity>{};
  }
  if (selected_.insert(entity).second) {
    state_.selection.push_back(entity);
  } else {
    selected_.erase(entity);
    std::erase(state_.selection, entity);
  }
  anchor_ = entity;
}

void Document::select(std::vector<Entity> entities) {
  // A new set, since clearing one that was once large visits all its buckets.
  selected_ = std::unordered_set<Entity>(entities.size());
  std::erase_if(entities,
                [&](Entity entity) { return !world().alive(entity) || !selected_.insert(entity).second; });
  state_.selection = std::move(entities);
  if (!is_selected(anchor_)) anchor_ = state_.selection.empty() ? Entity{} : state_.selection.back();
}

void Document::select_all() {
  const Outline& rows = outline();
  if (rows.search().empty()) return select(all_entities(world()));
  select(rows.size() == 0 ? std::vector<Entity>{}
                          : rows.range(rows.row(0).entity, rows.row(rows.size() - 1).entity));
}

Outline& Document::outline() {
  if (std::exchange(outlined_revision_, revision_) != revision_) outline_.follow(state_.world);
  return outline_;
}

void Document::edit(std::string label, FunctionRef<void(Draft&)> change) {
  require_ready();
  Draft draft{state_.world.fork(), state_.prefabs, state_.selection};
  change(draft);
  update_hierarchy(draft.world, state_.world);
  if (draft.world.size() > std::max(max_scene_entities, state_.world.size()))
    throw Error{Code::limit,
                "the scene would have over 1,000,000 entities, and could not be saved; split it up"};
  std::erase_if(draft.selection, [&](Entity entity) { return !draft.world.alive(entity); });
  State next{draft.world.light_snapshot(), std::move(draft.prefabs), std::move(draft.selection),
             last_serial_ + 1};
  if (!differ(state_, next)) {
    if (next.selection != state_.selection) select(std::move(next.selection));
    return;
  }
  ++last_serial_;
  if (!gesture_) {
    history_.record(std::move(label), state_, next);
  } else {
    gesture_->label = std::move(label);
    if (next.world.size() != state_.world.size()) gesture_->base = next.world;
  }
  show(std::move(next));
}

void Document::begin_gesture() {
  end_gesture();
  gesture_ = Gesture{state_, state_.world};
}

void Document::end_gesture() {
  std::optional<Gesture> gesture = std::exchange(gesture_, std::nullopt);
  if (!gesture || gesture->start.serial == state_.serial) return;
  if (differ(gesture->start, state_))
    return history_.record(std::move(gesture->label), std::move(gesture->start), state_);
  show(std::move(gesture->start));
}

void Document::cancel_gesture() {
  std::optional<Gesture> gesture = std::exchange(gesture_, std::nullopt);
  if (gesture && gesture->start.serial != state_.serial) show(std::move(gesture->start));
}

void Document::undo() {
  end_gesture();
  if (!can_undo()) return;
  show(revived(history_.last_done()->before, world().game()));
  history_.undo();
}

void Document::redo() {
  end_gesture();
  if (!can_redo()) return;
  show(revived(history_.last_undone()->after, world().game()));
  history_.redo();
}

void Document::show(State state) {
  const bool selects_the_same = state.selection == state_.selection;
  state_ = std::move(state);
  ++revision_;
  if (!selects_the_same) select(std::move(state_.selection));
}

void Document::start_from(State state) {
  gesture_.reset();
  history_.clear();
  state.serial = ++last_serial_;
  if (saved_serial_) saved_serial_ = state.serial;
  show(std::move(state));
  status_ = Status::ready;
  error_.clear();
}

std::optional<Document::Gesture> Document::gesture_under(const Game& game) try {
  if (!gesture_) return std::nullopt;
  const State base{gesture_->base, state_.prefabs};
  return Gesture{revived(gesture_->start, game), revived(base, game).world, gesture_->label};
} catch (const Error&) {
  end_gesture();
  return std::nullopt;
}

void Document::fail(std::string error) {
  saved_serial_ = 0;
  start_from(blank_state(world().game()));
  status_ = Status::failed;
  error_ = std::move(error);
}

void Document::give_file(const std::filesystem::path& file) {
  title_ = file.filename().string();
  folder_ = file.parent_path();
  file_ = file;
}

void Document::require_ready() const {
  if (status_ == Status::ready) return;
  throw Error{Code::misuse, "'" + title_ +
                                (status_ == Status::loading ? "' is still loading; wait for it"
                                                            : "' did not load; mend it and open it again")};
}

}  // namespace orrery::editor
