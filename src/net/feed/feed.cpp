#include <orrery/net/feed.hpp>

#include <atomic>
#include <cstring>

#include "core/world/internals.hpp"
#include "net/feed/block.hpp"
#include "net/feed/events.hpp"
#include "net/feed/schema.hpp"
#include "net/feed/sight.hpp"
#include "net/messages.hpp"

namespace orrery {

using namespace protocol;

struct Viewer::State {
  Entity player;
  std::uint64_t edition = 0;  ///< Of the snapshot that it has, or 0.
  std::uint32_t hash = 0;
  IndexSet seen = {};  ///< Only if its view is limited.
  Nearby nearby = {};
  std::vector<Entity> owned = {};  ///< Those of its belongings that it sees, in order.
  Bytes events = {};
  std::uint64_t event_count = 0;
};

Viewer::Viewer(Entity player) : state_(std::make_unique<State>(player)) {}
Viewer::Viewer(Viewer&&) noexcept = default;
Viewer& Viewer::operator=(Viewer&&) noexcept = default;
Viewer::~Viewer() = default;

std::size_t Viewer::waiting_event_bytes() const { return state_->events.size(); }

namespace {

/// No two snapshots of any feeds have the same.
std::uint64_t new_edition() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

const detail::Table& index_of(const Snapshot& world) { return detail::Internals::state(world).index(); }

/// Null where none lives.
Entity entity_at(const Snapshot& world, std::uint32_t index) {
  if (index >= index_of(world).rows) return {};
  const detail::Location& location = *index_of(world).at<detail::Location>(0, index);
  return location.archetype != 0 ? Entity{index, location.generation} : Entity{};
}

/// The three blocks of one component.
struct Blocks {
  explicit Blocks(const Layout& layout)
      : removed(layout, Change::remove), added(layout, Change::add), edited(layout, Change::edit) {}

  const Type& type() const { return *added.layout().type; }
  void take(const ChangedRows& rows) { (!rows.after ? removed : !rows.before ? added : edited).take(rows); }
  void clear() {
    for (Block* block : {&removed, &added, &edited}) block->clear();
  }

  Block removed;
  Block added;
  Block edited;
};

}  // namespace

class Feed::Parts {
 public:
  explicit Parts(Snapshot first) : schema(schema_of(first.game(), first.tick_rate())), sight(first.game()) {
    for (const SentType& sent : schema.components) {
      components_.emplace_back(sent, components_.size());
      public_count_ += !is_for_owner(first.game(), *sent.type);
    }
    for (const SentType& sent : schema.resources) resources_.emplace_back(sent, resources_.size());
    for (const Layout& layout : components_) {
      if (layout.place < public_count_) shared_.emplace_back(layout);
      own_.emplace_back(layout);
    }
    follow(diff({}, std::move(first)));
  }

  void advance(Snapshot next) {
    const Delta delta = diff(now, std::move(next));
    const std::uint64_t last = edition_;
    follow(delta);
    for (Blocks& blocks : shared_) {
      blocks.clear();
      delta.each(blocks.type(), [&](const ChangedRows& rows) { blocks.take(rows); });
      if (!sight.limits_anyone()) continue;
      for (Block* block : {&blocks.removed, &blocks.added, &blocks.edited}) block->index_rows(indices_);
    }
    resource_changes_.clear();
    for (const Layout& layout : resources_)
      write_resource(resource_changes_, layout, before_.try_resource(*layout.type),
                     now.try_resource(*layout.type));
    previous_edition_ = last;
    if (!sight.limits_anyone()) whole_delta();
  }

  ByteView update_for(Viewer::State& viewer, InputProgress progress) {
    const bool is_current = viewer.edition == edition_;
    const bool is_baseline = !is_current && (viewer.edition == 0 || viewer.edition != previous_edition_);
    // If this throws, the viewer gets a baseline next.
    viewer.edition = 0;
    out_.clear();
    out_.bytes.varint(static_cast<std::uint64_t>(is_baseline ? Message::baseline : Message::delta));
    out_.bytes.varint(now.tick());
    const std::size_t hash_at = out_.bytes.size();
    out_.bytes.end_at(out_.bytes.room(sizeof viewer.hash) + sizeof viewer.hash);
    out_.bytes.varint(progress.applied);
    out_.bytes.varint(progress.applied - std::min(progress.durable, progress.applied));
    out_.bytes.varint(viewer.event_count);
    out_.bytes.append(viewer.events);
    if (!is_current) write_blocks(viewer, is_baseline);
    if (out_.bytes.size() > max_server_message_bytes)
      throw Error{Code::limit, "an update is over 256 MiB. Limit what players see, or replicate less"};

    viewer.hash = (is_baseline ? 0 : viewer.hash) + out_.hash;
    std::memcpy(out_.bytes.data() + hash_at, &viewer.hash, sizeof viewer.hash);
    viewer.events.clear();
    viewer.event_count = 0;
    viewer.edition = edition_;
    return out_.bytes.view();
  }

  const Schema schema;
  Sight sight;
  Snapshot now;

 private:
  void follow(const Delta& delta) {
    before_ = delta.before();
    now = delta.after();
    edition_ = new_edition();
    previous_edition_ = 0;
    has_whole_delta_ = has_whole_baseline_ = false;
    indices_ = std::max<std::size_t>(indices_, index_of(now).rows);
    if (sight.limits_anyone() || public_count_ < components_.size()) belongings_.follow(delta);
    sight.follow(delta, indices_);
  }

  void write_blocks(Viewer::State& viewer, bool is_baseline) {
    const bool is_limited = sight.limits(viewer.player);
    if (is_limited) {
      seen_.make_room(indices_);
      if (is_baseline) viewer.nearby = {};
      sight.find(now, belongings_, viewer.player, viewer.nearby, seen_);
    }
    if (is_baseline) viewer.owned.clear();
    if (std::exchange(has_own_rows_, false)) {
      for (Blocks& blocks : own_) blocks.clear();
    }
    take_private_rows(viewer, is_limited);
    if (is_limited && (is_baseline || viewer.seen.words != seen_.words))
      take_comings_and_goings(viewer.seen, is_baseline);
    const std::span<const Blocks> own = has_own_rows_ ? own_ : std::span<const Blocks>{};

    // Removals go first, so that an index names one entity even where it was used again.
    for (const Blocks& blocks : own) blocks.removed.write_all(out_);
    if (!is_limited) {
      out_.append(is_baseline ? whole_baseline() : whole_delta());
    } else if (!is_baseline) {
      write_shared([&](Block& block) { block.write_some(out_, viewer.seen); });
    }
    for (const Blocks& blocks : own) {
      blocks.added.write_all(out_);
      blocks.edited.write_all(out_);
    }
    if (is_limited) std::swap(viewer.seen, seen_);
    if (!is_baseline) return out_.append(resource_changes_);
    for (const Layout& layout : resources_)
      write_resource(out_, layout, nullptr, now.try_resource(*layout.type));
  }

  template <class Write>
  void write_shared(Write write) {
    for (Blocks& blocks : shared_) {
      if (!blocks.removed.empty()) write(blocks.removed);
    }
    for (Blocks& blocks : shared_) {
      if (!blocks.added.empty()) write(blocks.added);
      if (!blocks.edited.empty()) write(blocks.edited);
    }
  }

  const Body& whole_delta() {
    if (std::exchange(has_whole_delta_, true)) return whole_delta_;
    whole_delta_.clear();
    write_shared([&](const Block& block) { block.write_all(whole_delta_); });
    return whole_delta_;
  }

  const Body& whole_baseline() {
    if (has_whole_baseline_) return whole_baseline_;
    whole_baseline_.clear();
    const Delta everything = diff({}, now);
    for (const Layout& layout : std::span{components_}.first(public_count_)) {
      Block block{layout, Change::add};
      everything.each(*layout.type, [&](const ChangedRows& rows) { block.take(rows); });
      block.write_all(whole_baseline_);
    }
    has_whole_baseline_ = true;
    return whole_baseline_;
  }

  /// For an entity that the viewer had, or is to have, or both.
  void take_entity(std::span<Blocks> all, Entity entity, bool had, bool has) {
    if (!entity) return;
    has_own_rows_ = true;
    for (Blocks& blocks : all) {
      const void* old = had ? before_.try_get(entity, blocks.type()) : nullptr;
      const void* value = has ? now.try_get(entity, blocks.type()) : nullptr;
      if (old != value) blocks.take({&entity, old, value, 1});
    }
  }

  /// Leaves in `was` what stays in view.
  void take_comings_and_goings(IndexSet& was, bool is_baseline) {
    was.make_room(indices_);
    if (is_baseline) was.fill(false);
    const std::span blocks = std::span{own_}.first(public_count_);
    const std::size_t words = was.words.size();
    each_index(
        words, [&](std::size_t at) { return was.words[at] ^ seen_.words[at]; },
        [&](std::uint32_t index) {
          const bool comes = seen_.has(index);
          take_entity(blocks, entity_at(comes ? now : before_, index), !comes, comes);
        });
    for (std::size_t at = 0; at < words; ++at) was.words[at] &= seen_.words[at];
  }

  void take_private_rows(Viewer::State& viewer, bool is_limited) {
    const std::span blocks = std::span{own_}.subspan(public_count_);
    if (blocks.empty()) return;
    owned_.clear();
    for (const Entity entity : belongings_.of(viewer.player)) {
      if (!is_limited || seen_.has(entity.index)) owned_.push_back(entity);
    }
    for (const Entity entity : viewer.owned) {
      if (!std::ranges::binary_search(owned_, entity)) take_entity(blocks, entity, true, false);
    }
    for (const Entity entity : owned_)
      take_entity(blocks, entity, std::ranges::binary_search(viewer.owned, entity), true);
    std::swap(viewer.owned, owned_);
  }

  std::vector<Layout> components_;  ///< Those that all see come first.
  std::size_t public_count_ = 0;
  std::vector<Layout> resources_;
  Belongings belongings_;

  Snapshot before_;
  std::uint64_t edition_ = 0;
  std::uint64_t previous_edition_ = 0;  ///< 0 if there is no delta from it.
  std::size_t indices_ = 0;             ///< Above any that an entity has had.

  // The work that viewers share
  std::vector<Blocks> shared_;
  Body resource_changes_;
  Body whole_delta_;
  Body whole_baseline_;
  bool has_whole_delta_ = false;
  bool has_whole_baseline_ = false;

  // For one viewer at a time
  std::vector<Blocks> own_;
  bool has_own_rows_ = false;
  IndexSet seen_;
  std::vector<Entity> owned_;
  Body out_;
};

Feed::Feed(Snapshot first) : parts_(std::make_unique<Parts>(std::move(first))) {}
Feed::Feed(Feed&&) noexcept = default;
Feed& Feed::operator=(Feed&&) noexcept = default;
Feed::~Feed() = default;

const Schema& Feed::schema() const { return parts_->schema; }
const Snapshot& Feed::snapshot() const { return parts_->now; }
void Feed::advance(Snapshot next) { parts_->advance(std::move(next)); }
std::string Feed::take_fault() { return parts_->sight.take_fault(); }

ByteView Feed::update_for(Viewer& viewer, InputProgress progress) {
  return parts_->update_for(*viewer.state_, progress);
}

void Feed::hand_out_events(const WorldView& world, std::span<Viewer* const> viewers) const {
  each_event(world, parts_->schema.events, [&](ByteView event, const std::vector<Entity>* players) {
    for (const Viewer* viewer : viewers) {
      Viewer::State& state = *viewer->state_;
      if (players && (!state.player || std::ranges::count(*players, state.player) == 0)) continue;
      state.events.insert(state.events.end(), event.begin(), event.end());
      ++state.event_count;
    }
  });
}

}  // namespace orrery
