#include <orrery/core/detail/loop.hpp>

#include "core/world/deferred.hpp"
#include "core/world/internals.hpp"

namespace orrery::detail {

Scope::Scope(World* world, const Plan* plan) : world_(world), plan_(plan) {
  if (!world) return;
  outer_ = std::exchange(world->scope_, this);
  if (world->deferred_) start_ = world->deferred_->mark();
}

void Scope::close() {
  if (!world_) return;
  World& world = *world_;
  if (!outer_ && world.deferred_) {
    if (const std::uint64_t dropped = world.deferred_->commands.apply(Internals::editor(world))) {
      Locals& locals = Internals::locals(world);
      (world.phase_ == Phase::idle ? locals.dropped : locals.dropped_in_tick)[""] += dropped;
    }
    world.deferred_.reset();
  }
  world.scope_ = outer_;
  world_ = nullptr;
}

void Scope::abandon() noexcept {
  world_->scope_ = outer_;
  if (!world_->deferred_) return;
  world_->deferred_->cancel({world_->state_, world_->rules_->generation_limit}, start_);
  if (!outer_) world_->deferred_.reset();
}

bool Scope::reads(const Type& type) const {
  const auto only_reads = [&](const Plan::Access& access) { return access.type == &type && !access.writes; };
  return (plan_ && std::ranges::any_of(plan_->accesses, only_reads)) || (outer_ && outer_->reads(type));
}

namespace {

/// The live world whose changes a loop must hold back, if any.
World* world_to_guard(World* world, const Plan& plan) {
  if (!plan.writes) return world && Internals::phase(*world) != Phase::shared ? world : nullptr;
  if (!world)
    throw Error{Code::misuse, "a snapshot cannot be written; use a query that only reads, or fork it"};
  Internals::writable_state(*world);
  if (const Scope* outer = Internals::scope(*world)) {
    for (const Plan::Access& access : plan.accesses) {
      if (access.writes && outer->reads(*access.type)) throw_read_by_loop(*access.type);
    }
  }
  return world;
}

}  // namespace

Loop::Loop(const WorldView& view, const Plan& plan)
    : Scope(
          world_to_guard(view.is_world_ ? static_cast<World*>(const_cast<WorldView*>(&view)) : nullptr, plan),
          &plan),
      view_(&view),
      match_(plan.first()) {
  batch.tick = {view.tick_, view.seed_, view.rules_ ? static_cast<float>(1 / view.tick_rate()) : 0};
}

/// Each batch is at the end of a chain of pointers. This asks for the start of the next, and for the table of
/// the one after, so that they arrive while this one is worked on.
void Loop::prefetch() const {
  const State& state = *view_->state_;
  if (const Match* later = match_->next()) __builtin_prefetch(state.table(later->table));
  const Table* table = state.table(match_->table);
  if (!table) return;
  const BlockLink* links = table->links(row_ >> block_shift);
  for (std::size_t at = 0; at < plan_->accesses.size(); ++at) {
    if (match_->columns[at] < 0) continue;
    const std::uintptr_t values = links[match_->columns[at]].bits;
    for (std::size_t line = 0; line < 2; ++line)
      __builtin_prefetch(reinterpret_cast<void*>(values + line * cache_line));
  }
}

bool Loop::next() {
  for (; match_; match_ = match_->next()) {
    Table* table = table_for(*plan_, *match_, *view_->state_);
    if (!table) continue;
    const std::uint32_t left = table->rows - row_;
    bind_rows(*plan_, *match_, *table, row_, std::min(left, block_rows), batch);
    if (left > block_rows) {
      row_ += block_rows;
    } else {
      row_ = 0;
      match_ = match_->next();
    }
    if (match_) prefetch();
    return true;
  }
  close();
  return false;
}

}  // namespace orrery::detail
