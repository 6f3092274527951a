#include "agents/outcome.hpp"

#include <orrery/core/emit.hpp>

#include "agents/packing.hpp"
#include "core/storage/cells.hpp"
#include "core/world/components.hpp"
#include "core/world/internals.hpp"

namespace orrery::agents {

using namespace detail;

namespace {

template <class Kind, class Visit>
void each_order(Results& results, Visit visit) {
  for (Order& order : results.orders) {
    if (Kind* wanted = std::get_if<Kind>(&order)) visit(*wanted);
  }
}

/// Returns whether there were any.
bool make_spawns(Office& office, Results& results) {
  std::unordered_map<Entity, Entity> real_ids;
  const auto settle = [&](Entity& entity) {
    if (entity.generation < provisional_generation) return;
    if (const auto found = real_ids.find(entity); found != real_ids.end()) entity = found->second;
  };
  each_order<Spawning>(results, [&](Spawning& order) {
    for (Value& component : order.components) visit_entities(component.type(), component.data(), settle);
    const Entity made = office.make(order);
    real_ids[order.id] = made;
    if (order.parent) office.adopt_child(made, order.parent);
  });
  if (real_ids.empty()) return false;

  const auto settle_in = [&](const Letter& letter) {
    visit_entities(*letter.type, letter.content(), settle);
  };
  for (const Write& write : results.ledger.writes()) {
    if (write.present) visit_entities(*write.type, write.value, settle);
  }
  for (Delivery& delivery : results.sent) {
    settle(delivery.to);
    settle_in(*delivery.letter);
  }
  each_order<Publication>(results, [&](Publication& order) { settle_in(*order.letter); });
  each_order<Emission>(
      results, [&](Emission& order) { visit_entities(order.event.type(), order.event.data(), settle); });
  each_order<Stopping>(results, [&](Stopping& order) { settle(order.agent); });
  each_order<Watching>(results, [&](Watching& order) { settle(order.watched); });
  return true;
}

void make_writes(World& world, Results& results) {
  const Editor editor = Internals::editor(world);
  Registry& registry = Internals::registry(world);
  for (const Write& write : results.ledger.writes()) {
    const Type& type = *write.type;
    void* place = nullptr;
    if (!write.entity) {
      place = writable_values(*editor.state(), {CellKind::resource, &type}).at(0);
      destroy_values(type, place);
    } else if (const Location* location = editor.state()->locate(write.entity); location && write.present) {
      place = place_now(editor, registry, write.entity, *location, type);
    } else if (location) {
      remove_now(editor, registry, write.entity, *location, type);
    }
    if (!place || type.is_tag()) continue;
    type.trivial ? copy_small(static_cast<std::byte*>(place), static_cast<std::byte*>(write.value), type.size)
                 : move_value(type, place, write.value);
  }
  for (const Type* type : results.packed_types) store_type(world, *type);
}

void log_failure(World& world, const AgentFailed& failure) {
  const Locals* locals = Internals::existing_locals(world);
  auto log = std::static_pointer_cast<AgentFailureLog>(
      locals ? locals->services.find(service_name<AgentFailureLog>()) : nullptr);
  if (!log) log = world.game().service<AgentFailureLog>();
  if (log && log->write) log->write(world, failure);
}

/// With each publication in its place among the rest.
void append_sent(Office& office, Results& results, std::map<std::string_view, std::vector<Entity>>& audiences,
                 std::vector<Delivery>& next) {
  auto done = results.sent.begin();
  each_order<Publication>(results, [&](const Publication& order) {
    const auto reached = results.sent.begin() + static_cast<std::ptrdiff_t>(order.position);
    next.insert(next.end(), std::exchange(done, reached), reached);
    const auto [audience, is_new] = audiences.try_emplace(order.topic);
    if (is_new) audience->second = office.subscribers(order.topic);
    for (const Entity subscriber : audience->second) next.push_back({subscriber, order.letter});
  });
  next.insert(next.end(), done, results.sent.end());
}

}  // namespace

void apply_results(World& world, Office& office, std::span<const std::unique_ptr<Results>> shares,
                   std::vector<Delivery>& next) {
  bool recast = false;
  for (const auto& results : shares) recast |= make_spawns(office, *results) || results->recast;
  for (const auto& results : shares) {
    make_writes(world, *results);
    office.note(*results);
  }
  if (recast) office.take_stock();
  for (const auto& results : shares) {
    each_order<Emission>(*results, [&](const Emission& order) {
      emit(world, order.event);
      if (order.event.type().layout == type_of<AgentFailed>().layout)
        log_failure(world, order.event.as<AgentFailed>());
    });
    each_order<Watching>(*results,
                         [&](const Watching& order) { office.watch(order.watcher, order.watched); });
  }
  for (const auto& results : shares)
    each_order<Stopping>(*results, [&](const Stopping& order) { office.stop(order); });

  std::map<std::string_view, std::vector<Entity>> audiences;
  for (const auto& results : shares) next.insert(next.end(), results->held.begin(), results->held.end());
  for (const auto& results : shares) append_sent(office, *results, audiences, next);
}

}  // namespace orrery::agents
