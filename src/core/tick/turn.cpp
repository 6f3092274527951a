#include "core/tick/turn.hpp"

#include "core/delta/baseline.hpp"
#include "core/tick/calling.hpp"
#include "core/world/directory.hpp"

namespace orrery::detail {

Turn::Turn(World& world, const System& system) : world_(world), system_(system) {
  for (const Term& term : system.extras) batch_.slots[term.slot] = bind(term);
  bind_readers(world, system, batch_);
}

void* Turn::bind(const Term& term) {
  State& state = Internals::owned_state(world_);
  const auto hold = [&](std::shared_ptr<const void> thing) {
    return const_cast<void*>(held_.emplace_back(std::move(thing)).get());
  };
  switch (term.use) {
    case Use::write_resource:
      world_.resource(*term.type);
      return writable_values(state, {CellKind::resource, term.type}).at(0);
    case Use::read_events: {
      Inbox& inbox = inboxes_.emplace_front(Inbox{take_inbox(state, system_, *term.type), {}});
      if (inbox.events) inbox.span = {inbox.events->list.at(0), inbox.events->list.size()};
      return &inbox.span;
    }
    case Use::changes: {
      const Cell* cell = find_cell(state, {CellKind::baseline, term.type, system_.name});
      const State* before = cell ? cell->baseline.get() : nullptr;
      Watch& watch =
          watches_.emplace_front(Watch{term.type,
                                       StateRef::share(before ? before : &empty_state()),
                                       take_baseline(state, Internals::registry(world_), *term.type, before),
                                       {}});
      watch.states = {Internals::rules(world_), watch.before.get(), watch.after.get()};
      if (term.type->unsaved) watch.states.reported = static_cast<ChangeKinds>(removals | additions);
      return &watch.states;
    }
    case Use::lookup:
      return hold(make_directory(take_baseline(state, Internals::registry(world_), *term.type), *term.type,
                                 Internals::lineage(world_), nullptr));
    case Use::write_world:
      return &world_;
    case Use::read_service:
    case Use::write_service:
      return hold(Internals::service(world_, term.service));
    default:
      return nullptr;
  }
}

template <class Visit>
void Turn::each_batch(std::size_t first, std::size_t end, Batch& batch, Visit visit) const {
  State& state = Internals::owned_state(world_);
  const Plan& plan = *system_.plan;
  std::size_t passed = 0;
  for (const Match* match = plan.first(); match && passed < end; match = match->next()) {
    Table* table = table_for(plan, *match, state);
    if (!table) continue;
    const std::size_t stop = std::min<std::size_t>(table->rows, end - passed);
    for (std::size_t row = first - std::min(first, passed); row < stop; row += batch.size) {
      const std::size_t count = std::min(stop, (row | row_mask) + 1) - row;
      bind_rows(plan, *match, *table, static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(count),
                batch);
      visit(batch);
    }
    passed += table->rows;
  }
}

std::vector<Piece> Turn::split(std::size_t count) {
  std::vector<Piece> pieces;
  std::size_t rows = 0;
  if (system_.plan) {
    for (const Match* match = system_.plan->first(); match; match = match->next()) {
      rows += rows_of(table_for(*system_.plan, *match, Internals::owned_state(world_)));
    }
  }
  if (!system_.splittable()) {
    pieces.emplace_back();
    return pieces;
  }
  std::size_t size = (rows + count - 1) / count;
  if (size > block_rows) size = (size + row_mask) & ~std::size_t{row_mask};
  for (std::size_t first = 0; first < rows; first += size) {
    pieces.push_back({first, first + size});
    // Each thread copies the shared blocks that it writes, but a block that two pieces meet in is copied
    // here.
    Batch unused;
    if (first > 0) each_batch(first, first + 1, unused, [](const Batch&) {});
  }
  return pieces;
}

void Turn::run(Piece& piece) const {
  Batch batch = batch_;
  for (const Term& term : system_.extras) {
    if (term.use == Use::emit)
      batch.slots[term.slot] = &piece.events.emplace_back(make_values(*term.type))->list;
    if (term.use != Use::commands) continue;
    if (!piece.commands) {
      piece.commands =
          std::make_unique<CommandBuffer>(Internals::registry(world_), Internals::lineage(world_));
    }
    batch.slots[term.slot] = piece.commands.get();
  }
  if (!system_.plan) return call(system_, batch);
  each_batch(piece.first, piece.end, batch, [&](const Batch& rows) { call(system_, rows); });
}

void Turn::settle_ids(const Piece& piece) const {
  const auto settle = [&](const Type& type, void* values, std::size_t count) {
    if (!values || !type.has_entities) return;
    for (std::size_t at = 0; at < count; ++at)
      piece.commands->settle_ids_in(type, offset_by(values, at * type.size));
  };
  for (const Ref<SharedValues>& events : piece.events)
    settle(events->list.type(), events->list.at(0), events->list.size());
  for (const Term& term : system_.extras) {
    if (term.use == Use::write_resource) settle(*term.type, batch_.slots[term.slot], 1);
  }
  if (!system_.plan) return;
  Batch batch;
  each_batch(piece.first, piece.end, batch, [&](const Batch& rows) {
    for (const Plan::Access& access : system_.plan->accesses) {
      if (access.writes) settle(*access.type, rows.slots[access.slot], rows.size);
    }
  });
}

void Turn::collect(Piece& piece, Mail& mail) const {
  if (piece.commands && piece.commands->settle_ids(Internals::editor(world_))) settle_ids(piece);
  for (Ref<SharedValues>& events : piece.events) {
    if (events->list.size() > 0) mail.emit(*Internals::writable_state(world_), std::move(events));
  }
}

void Turn::finish() const {
  for (const Watch& watch : watches_) {
    State& state = *Internals::writable_state(world_);
    const bool may_have_written = system_.exclusive() || (system_.plan && system_.plan->writes);
    StateRef now = may_have_written
                       ? take_baseline(state, Internals::registry(world_), *watch.type, watch.after.get())
                       : watch.after;
    writable_cell(state, {CellKind::baseline, watch.type, system_.name}).baseline = std::move(now);
  }
}

}  // namespace orrery::detail
