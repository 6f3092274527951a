/// A world's log as entries for people.

#include <algorithm>

#include "core/schema/kinds.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "host/delivery.hpp"
#include "host/player_command.hpp"
#include "store/read/inquiry.hpp"

namespace orrery::store {
namespace {

using namespace detail;
using Entry = LogEntry::Kind;

/// Text that is not UTF-8 has no JSON, and must not hide the rest of the log.
std::string json_of(const Type& type, const void* value) try {
  return value ? to_json(type, value) : "";
} catch (const Error&) {
  return "\"(it holds text that is not UTF-8)\"";
}

void each_field_change(Entity entity, const Type& type, const void* before, const void* after,
                       FunctionRef<void(LogEntry&)> visit) {
  const auto tell = [&](const Type& held, std::size_t offset, const std::string& field) {
    LogEntry entry{{}, 0, 0, {}, Entry::change, {}, entity, type.name, field};
    entry.before = json_of(held, before ? offset_by(before, offset) : nullptr);
    entry.after = json_of(held, after ? offset_by(after, offset) : nullptr);
    visit(entry);
  };
  if (!before || !after) return tell(type, 0, "");
  for (const Field* field : changed_fields(type, before, after))
    tell(*field->type, field->offset, field->name);
}

/// One of the host's own types, as a game with no code holds it.
template <class T>
std::optional<T> read_as(const Value& value) {
  if (value.type().name != type_of<T>().name || value.type().shape != type_of<T>().shape) return std::nullopt;
  return read_body(type_of<T>(), body_of(value)).template as<T>();
}

class Audit {
 public:
  Audit(const std::string& world, const LogFilter& filter, FunctionRef<void(const LogEntry&)> visit)
      : world_(world), filter_(filter), visit_(visit) {}

  void follow(const Snapshot& before, const Step& step, const Head& head) {
    game_ = head.state.game();
    epoch_ = head.epoch.number;
    time_ = step.time;
    if (step.kind == StepKind::tick) return tick(step);
    if (step.kind == StepKind::rules || step.kind == StepKind::waiting) return;
    const bool has_told_events = tick_ == head.state.tick() && has_events_;
    if (step.kind != StepKind::state || tick_ != head.state.tick()) by_.clear();
    tick_ = head.state.tick();
    if (!in_range()) return;
    if (step.kind == StepKind::epoch) tell({{}, 0, 0, {}, Entry::epoch, {}, {}, to_string(head.epoch.cause)});
    if (step.kind == StepKind::state && !has_told_events) events_in(head.state);
    if (step.kind == StepKind::edit) by_ = {"host"};
    const bool is_comparable = step.number == 1 || same_game(before.game(), game_);
    if (is_comparable && (wants(Entry::change) || wants(Entry::spawn) || wants(Entry::despawn))) {
      const auto wanted = [&](const Type& type) { return wants(Entry::change) && shows(type); };
      each_change(before, head.state, wanted, [&](LogEntry& entry) { tell(std::move(entry)); });
    }
    by_.clear();
  }

 private:
  bool in_range() const { return tick_ >= filter_.first_tick && tick_ <= filter_.last_tick; }
  bool wants(Entry kind) const {
    return filter_.kinds.empty() || std::ranges::count(filter_.kinds, kind) > 0;
  }
  bool shows(const Type& type) const {
    return filter_.type ? type.name == *filter_.type : !is_bookkeeping(game_, type);
  }

  void tell(LogEntry entry) {
    if (entry.by.empty()) entry.by = by_;
    const bool has_field =
        entry.kind == Entry::change && (entry.field.empty() || entry.field == filter_.field);
    if (!wants(entry.kind) || (filter_.type && entry.type != *filter_.type) ||
        (filter_.field && !has_field) || (filter_.entity && entry.entity != *filter_.entity) ||
        (filter_.player && std::ranges::count(entry.by, "player " + *filter_.player) == 0)) {
      return;
    }
    entry.world = world_;
    entry.epoch = epoch_;
    entry.tick = tick_;
    entry.time = time_of(time_);
    visit_(entry);
  }

  void tell_value(Entry kind, Value value, std::vector<std::string> by) {
    LogEntry entry{{}, 0, 0, {}, kind, std::move(by), {}, value.type().name};
    visit_entities(value.type(), value.data(), [&](Entity& entity) {
      if (entity == filter_.entity) entry.entity = entity;
    });
    entry.after = json_of(value.type(), value.data());
    tell(std::move(entry));
  }

  /// `Carrier` has a value's `type`, `shape` and `body`, which a player may have got wrong.
  template <class Carrier>
  Value contents_of(const Carrier& carrier, const Value& whole) const try {
    const Type& type = game_.type(carrier.type);
    return type.shape == carrier.shape ? read_body(type, carrier.body) : whole;
  } catch (const Error&) {
    return whole;
  }

  Value meaning_of(const PlayerCommand& command, const Value& whole) const {
    const auto word = [&](const char* name) {
      Value value{record_type(name, {{"name", type_of<std::string>()}})};
      *static_cast<std::string*>(value.data()) = command.name;
      return value;
    };
    switch (command.kind) {
      case PlayerCommand::Kind::join:
        return word("join");
      case PlayerCommand::Kind::leave:
        return word("leave");
      case PlayerCommand::Kind::connect:
        return word("connect");
      case PlayerCommand::Kind::drop:
        return word("drop");
      case PlayerCommand::Kind::send:
      case PlayerCommand::Kind::admin:
        return contents_of(command, whole);
    }
    return whole;
  }

  void input(const Value& given) {
    std::string sender = "host";
    Value value = given;
    if (const auto command = read_as<PlayerCommand>(given)) {
      sender = command->kind == PlayerCommand::Kind::admin ? "admin" : "player " + command->player;
      value = meaning_of(*command, given);
    } else if (const auto delivery = read_as<BusDelivery>(given)) {
      if (delivery->is_notice()) return;
      if (!delivery->message.from.empty()) sender = "world " + delivery->message.from;
      value = contents_of(delivery->message, given);
    }
    if (std::ranges::count(by_, sender) == 0) by_.push_back(sender);
    tell_value(Entry::input, std::move(value), {sender});
  }

  void tick(const Step& step) {
    const LoggedTick logged = read_tick(step, game_);
    tick_ = logged.number;
    has_events_ = !logged.events.empty();
    by_.clear();
    if (!in_range()) return;
    for (const Value& given : logged.inputs) input(given);
    for (const Value& event : logged.events) {
      if (shows(event.type())) tell_value(Entry::event, event, {});
    }
  }

  void events_in(const Snapshot& state) {
    for (const Cell& cell : cells_of(Internals::state(state))) {
      if (cell.kind != CellKind::events || !wants(Entry::event) || !shows(*cell.type)) continue;
      for (std::size_t at = 0; at < cell.values->list.size(); ++at)
        tell_value(Entry::event, {*cell.type, cell.values->list.at(at)}, {});
    }
  }

  const std::string& world_;
  const LogFilter& filter_;
  FunctionRef<void(const LogEntry&)> visit_;
  Game game_;
  std::uint64_t epoch_ = 0;
  std::uint64_t tick_ = 0;
  std::uint64_t time_ = 0;
  bool has_events_ = false;  ///< The last tick's step held its events.
  std::vector<std::string> by_;
};

}  // namespace

void each_change(const Snapshot& before, const Snapshot& after, FunctionRef<bool(const Type&)> wants,
                 FunctionRef<void(LogEntry&)> visit) {
  const Delta delta = diff(before, after);
  const auto tell = [&](Entry kind, const std::vector<Entity>& entities) {
    for (const Entity entity : entities) {
      LogEntry entry{{}, 0, 0, {}, kind, {}, entity};
      visit(entry);
    }
  };
  tell(Entry::spawn, delta.spawned());
  for (const Type* type : delta.changed_components()) {
    if (type->unsaved || !wants(*type)) continue;
    delta.each(*type, [&](const ChangedRows& rows) {
      const auto at = [&](const void* values, std::size_t row) {
        return values && !type->is_tag() ? offset_by(values, row * type->size) : values;
      };
      for (std::size_t row = 0; row < rows.size; ++row)
        each_field_change(rows.entities[row], *type, at(rows.before, row), at(rows.after, row), visit);
    });
  }
  for (const Type* type : delta.changed_resources()) {
    if (type->unsaved || !wants(*type)) continue;
    const void* old = Internals::rules(before) ? before.try_resource(*type) : nullptr;
    each_field_change({}, *type, old, after.try_resource(*type), visit);
  }
  tell(Entry::despawn, delta.despawned());
}

void read_log(History& history, const LogFilter& filter, FunctionRef<void(const LogEntry&)> visit) {
  Audit audit{history.world().name, filter, visit};
  for (std::size_t segment = history.first_segment(); segment <= history.last_segment(); ++segment) {
    if (!history.may_hold(segment, filter.first_tick, filter.last_tick, std::nullopt)) continue;
    Head head = history.start_of(segment);
    history.play(segment, head, [&](const Snapshot& before, const Step& step, const Head& after) {
      audit.follow(before, step, after);
    });
  }
}

std::vector<Epoch> epochs_of(History& history) {
  std::vector<Epoch> epochs;
  const auto note = [&](const Head& head) {
    if (head.step == 0) return;
    if (epochs.empty() || epochs.back().number != head.epoch.number)
      epochs.push_back(
          {head.epoch.number, head.epoch.cause, fingerprint(head.state.game()), head.state.tick()});
    epochs.back().last_tick = head.state.tick();
  };
  for (std::size_t segment = history.first_segment(); segment <= history.last_segment(); ++segment) {
    Head head = history.start_of(segment);
    note(head);
    if (!history.may_hold(segment, 0, ~std::uint64_t{0}, head.epoch.number + 1)) continue;
    history.play(segment, head, [&](const Snapshot&, const Step&, const Head& after) { note(after); });
  }
  return epochs;
}

}  // namespace orrery::store
