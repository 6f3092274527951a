#include <orrery/core/world_view.hpp>

#include "core/delta/baseline.hpp"
#include "core/delta/hash.hpp"
#include "core/schema/binary.hpp"
#include "core/storage/cells.hpp"
#include "core/world/directory.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace detail;

namespace {

const Plan& plan_of_nothing() {
  static const Plan* const nothing = new Plan{{}};
  return *nothing;
}

const ValueList* values_in(const WorldView& view, CellKind kind, const Type& type) {
  Rules* rules = Internals::rules(view);
  const Cell* cell =
      rules ? find_cell(Internals::state(view), {kind, &rules->registry.resolve(type)}) : nullptr;
  return cell ? &cell->values->list : nullptr;
}

}  // namespace

WorldView::WorldView() noexcept : state_(StateRef::share(&empty_state()).detach()) {}

WorldView::WorldView(const WorldView& other) noexcept
    : state_(StateRef::share(other.state_).detach()),
      lineage_(other.lineage_),
      tick_(other.tick_),
      seed_(other.seed_),
      rules_(other.rules_) {}

WorldView& WorldView::operator=(const WorldView& other) noexcept {
  WorldView copy{other};
  swap(copy);
  return *this;
}

WorldView::~WorldView() { release(state_); }

void WorldView::swap(WorldView& other) noexcept {
  std::swap(state_, other.state_);
  std::swap(lineage_, other.lineage_);
  std::swap(tick_, other.tick_);
  std::swap(seed_, other.seed_);
  std::swap(rules_, other.rules_);
}

Game WorldView::game() const { return rules_ ? Game{rules_} : Game{}; }

const void* WorldView::get(Handle entity, const Type& type) const {
  if (const void* value = try_get(entity, type)) return value;
  if (!alive(entity)) throw_dead(entity);
  throw_missing(entity, type);
}

const void* WorldView::try_get(Handle entity, const Type& type) const {
  const Location* location = Internals::find(*this, entity);
  if (!location) return nullptr;
  return component_at(*state_->table(location->archetype), rules_->registry.resolve(type), location->row);
}

const void* WorldView::find_by_name(Handle entity, const Type& (*type)()) const noexcept {
  try {
    return try_get(entity, type());
  } catch (const std::exception&) {
    return nullptr;  // explain_absence meets the same error.
  }
}

void WorldView::explain_absence(Handle entity, const Type& (*type)()) const {
  get(entity, type());
  throw_missing(entity, type());
}

std::span<const Type* const> WorldView::types_of(Handle entity) const {
  return state_->table(Internals::locate(*this, entity).archetype)->archetype->types;
}

const Plan& WorldView::plan(const Signature& signature) const {
  return rules_ ? rules_->registry.plan(signature) : plan_of_nothing();
}

const Plan& WorldView::plan(const Query& query) const {
  if (!rules_) return plan_of_nothing();
  if (!rules_.owner_before(query.rules_) && !query.rules_.owner_before(rules_)) return *query.plan_;
  throw Error{Code::foreign_handle, "the query is from another game; make it with this world's game"};
}

void WorldView::each(const Query& query, FunctionRef<void(const Rows&)> visit) const {
  const Plan& reading = plan(query);
  if (reading.writes)
    throw Error{Code::misuse, "this view only reads; use a query with nothing under `write`"};
  for (Loop rows{*this, reading}; rows.next();) visit({reading, rows.batch});
}

std::size_t WorldView::count(const Query& query) const { return count_rows(plan(query), *state_); }

std::vector<Entity> WorldView::entities(const Query& query) const {
  std::vector<Entity> found;
  found.reserve(count(query));
  for (const Match* match = plan(query).first(); match; match = match->next()) {
    const Table* table = state_->table(match->table);
    for (std::uint32_t block = 0; block < blocks_for(rows_of(table)); ++block) {
      const Entity* ids = table->at<Entity>(0, block << block_shift);
      found.insert(found.end(), ids, ids + rows_in_block(*table, block));
    }
  }
  return found;
}

const void* WorldView::resource(const Type& type) const {
  if (const void* value = try_resource(type)) return value;
  throw Error{Code::not_found,
              "the world has no resource " + type.name + "; give it one with set_resource()"};
}

const void* WorldView::try_resource(const Type& type) const {
  const ValueList* values = values_in(*this, CellKind::resource, type);
  return values ? values->at(0) : nullptr;
}

EventSpan WorldView::events(const Type& type) const {
  const ValueList* values = values_in(*this, CellKind::events, type);
  return values ? EventSpan{values->at(0), values->size()} : EventSpan{};
}

bool WorldView::enabled(std::string_view system) const {
  Internals::rules(game())->system_named(system);
  return !find_cell(*state_, {CellKind::switched_off, nullptr, system});
}

Random WorldView::random(std::string_view name) const {
  return Random{seed_}.keyed(tick_).keyed(hash_text(name));
}

const State& WorldView::settled_state(std::string_view call) const {
  if (is_world_) {
    const auto& world = static_cast<const World&>(*this);
    Internals::require_idle(world, call);
    Internals::share_state(world);
  }
  return *state_;
}

std::shared_ptr<const Directory> WorldView::directory(const Type& type) const {
  const State& state = settled_state("lookup");
  if (!rules_) return make_directory(StateRef::share(&state), type, lineage_, nullptr);
  const Type& own = rules_->registry.resolve(type);
  return make_directory(project(state, rules_->registry, own), own, lineage_, rules_);
}

std::uint64_t WorldView::hash() const { return hash_world(settled_state("hash"), tick_, seed_); }

}  // namespace orrery
