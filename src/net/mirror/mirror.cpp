#include <orrery/net/mirror.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include <orrery/host/players.hpp>
#include <orrery/host/views.hpp>
#include <orrery/scene/components.hpp>

#include "core/schema/binary.hpp"
#include "net/messages.hpp"
#include "net/mirror/sent_view.hpp"

namespace orrery {

using namespace protocol;

namespace {

using Touch = SentView::Touch;

const Type& choose_type(const Type* described, std::span<const Type* const> known) {
  const Type& sent = *described;
  if (const auto own = std::ranges::find(known, sent.name, &Type::name); own != known.end()) {
    if ((*own)->shape == sent.shape) return **own;
    throw Error{Code::type_conflict, "the server sends " + describe(sent) + ", but this client has " +
                                         describe(**own) + ". Build both from the same game"};
  }
  for (const Type* engines :
       {&type_of<Name>(), &type_of<Transform>(), &type_of<Velocity>(), &type_of<Parent>(),
        &type_of<WorldTransform>(), &type_of<Drawn>(), &type_of<Camera>(), &type_of<Light>(),
        &type_of<PlayerBadge>(), &type_of<OwnedBy>(), &type_of<InputRefused>()}) {
    if (engines->name == sent.name && engines->shape == sent.shape) return *engines;
  }
  return sent;
}

std::vector<SentType> declare_all(const Game& game, std::vector<SentType> list,
                                  std::span<const Type* const> known) {
  std::set<const Type*> met;
  for (SentType& sent : list) {
    sent.type = &game.declare(choose_type(sent.type, known));
    if (!met.insert(sent.type).second)
      throw Error{Code::bad_data, "the server's welcome lists " + sent.type->name + " twice"};
  }
  return list;
}

Entity look_up(const std::unordered_map<Entity, Entity>& ids, Entity id) {
  const auto found = ids.find(id);
  return found == ids.end() ? Entity{} : found->second;
}

}  // namespace

class Mirror::State {
 public:
  State(const Schema& schema, std::span<const Type* const> known)
      : view_(declare_all(world.game(), schema.components, known),
              declare_all(world.game(), schema.resources, known)) {
    for (const Type* sent : schema.events) event_types_.push_back(&choose_type(sent, known));
  }

  void apply(ByteView update) {
    if (is_broken_) throw Error{Code::misuse, "this mirror refused an earlier update. Join the room again"};
    try {
      read(update);
    } catch (const Error& error) {
      is_broken_ = true;
      throw Error{Code::bad_data,
                  std::format("the mirror cannot take the update after tick {}: {}. Join the room again",
                              tick, error.what())};
    }
    add_entities();
    for (Value& event : events) map_references(event, [](Entity) {});
    remove_entities();
    for (const Touch& row : touched_) write(row);
  }

  World world{Game{}};
  std::unordered_map<Entity, Entity> local_ids;
  std::unordered_map<Entity, Entity> server_ids;
  std::uint64_t tick = 0;
  InputProgress progress;
  std::vector<Value> events;

 private:
  /// It changes nothing that can be seen until all has been checked.
  void read(ByteView update) {
    const protocol::Message kind = kind_of(update);
    const bool is_baseline = kind == protocol::Message::baseline;
    if (!is_baseline && kind != protocol::Message::delta)
      throw Error{Code::bad_data, "it is neither a baseline nor a delta"};
    if (!is_baseline && !has_started_) throw Error{Code::bad_data, "a delta came before any baseline"};
    has_started_ = true;

    ByteReader in{update.subspan(1)};
    const std::uint64_t new_tick = in.varint();
    const auto hash = in.fixed<std::uint32_t>();
    const std::uint64_t applied = in.varint();
    const std::uint64_t not_durable = in.varint();
    if (not_durable > applied) throw Error{Code::bad_data, "it counts inputs below 0"};
    std::vector<Value> new_events;
    for (std::size_t left = in.count(); left > 0; --left) {
      const std::uint64_t type = in.varint();
      if (type >= event_types_.size())
        throw Error{Code::bad_data, "it names an event that the welcome did not"};
      read_value(in, *event_types_[type], new_events.emplace_back(*event_types_[type]).data());
    }
    touched_.clear();
    view_.read(in, is_baseline, touched_);
    if (view_.hash() != hash)
      throw Error{Code::bad_data, std::format("its hash differs from the server's at tick {}", new_tick)};
    tick = new_tick;
    progress = {applied, applied - not_durable};
    events = std::move(new_events);
  }

  /// Before any goes, so that events can name both.
  void add_entities() {
    came_or_went_.clear();
    for (const Touch& row : touched_) {
      if (!row.entity || local_ids.contains(row.entity) || !view_.has(row.entity)) continue;
      const Entity local = world.spawn();
      local_ids.emplace(row.entity, local);
      server_ids.emplace(local, row.entity);
      came_or_went_.push_back(row.entity);
    }
  }

  void remove_entities() {
    for (const Touch& row : touched_) {
      if (!row.entity || view_.has(row.entity)) continue;
      const auto ids = local_ids.extract(row.entity);
      if (!ids) continue;
      world.despawn(ids.mapped());
      server_ids.erase(ids.mapped());
      came_or_went_.push_back(row.entity);
    }
    for (const Entity target : came_or_went_) {
      for (auto link = referrers_.lower_bound({target, {}});
           link != referrers_.end() && link->first == target; ++link)
        touched_.push_back(link->second);
    }
  }

  template <class Note>
  void map_references(Value& value, Note note) const {
    visit_entities(value.type(), value.data(), [&](Entity& target) {
      if (target) note(target);
      target = look_up(local_ids, target);
    });
  }

  void write(const Touch& row) {
    const Type& type = view_.type_of(row);
    std::optional<Value> value = view_.value_of(row);
    if (type.has_entities) {
      if (const auto old = targets_.extract(row)) {
        for (const Entity target : old.mapped()) referrers_.erase({target, row});
      }
      if (value) {
        map_references(*value, [&](Entity target) {
          targets_[row].push_back(target);
          referrers_.emplace(target, row);
        });
      }
    }
    if (!row.entity) return value ? world.set_resource(*value) : world.remove_resource(type);
    if (const Entity local = look_up(local_ids, row.entity))
      value ? world.set(local, *std::move(value)) : world.remove(local, type);
  }

  SentView view_;
  std::vector<const Type*> event_types_;
  std::vector<Touch> touched_;
  std::vector<Entity> came_or_went_;
  // A row is written again when one of its targets comes or goes.
  std::map<Touch, std::vector<Entity>> targets_;
  std::set<std::pair<Entity, Touch>> referrers_;
  bool has_started_ = false;
  bool is_broken_ = false;
};

Mirror::Mirror(const Schema& schema, std::span<const Type* const> known)
    : state_(std::make_unique<State>(schema, known)) {}
Mirror::Mirror(Mirror&&) noexcept = default;
Mirror& Mirror::operator=(Mirror&&) noexcept = default;
Mirror::~Mirror() = default;

void Mirror::apply(ByteView update) { state_->apply(update); }
const World& Mirror::world() const { return state_->world; }
std::uint64_t Mirror::tick() const { return state_->tick; }
InputProgress Mirror::progress() const { return state_->progress; }
std::span<const Value> Mirror::events() const { return state_->events; }
Entity Mirror::local_id(Entity server) const { return look_up(state_->local_ids, server); }
Entity Mirror::server_id(Entity local) const { return look_up(state_->server_ids, local); }

}  // namespace orrery
