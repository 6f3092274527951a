/// A tick as a transaction.

#include "core/schema/names.hpp"
#include "core/tick/calling.hpp"
#include "core/tick/full_tick.hpp"
#include "core/tick/stopwatch.hpp"
#include "core/tick/tick_limit.hpp"

namespace orrery {

using namespace detail;

namespace {

/// The old bytes of the columns that a small world's tick overwrites. Keeping them here costs less than
/// copying blocks, and leaves the world where it is in the cache.
class Journal {
 public:
  static bool fits(const Schedule& schedule, std::size_t entities) {
    return entities * (schedule.written_bytes + schedule.written_columns * sizeof(Entry)) <= capacity;
  }

  void note(void* place, std::size_t size) {
    const Entry entry{place, size};
    std::memcpy(bytes_ + used_, place, size);
    std::memcpy(bytes_ + used_ + size, &entry, sizeof entry);
    used_ += size + sizeof entry;
  }

  void undo() {
    while (used_ > 0) {
      Entry entry;
      std::memcpy(&entry, bytes_ + used_ - sizeof entry, sizeof entry);
      used_ -= sizeof entry + entry.size;
      std::memcpy(entry.place, bytes_ + used_, entry.size);
    }
  }

 private:
  struct Entry {
    void* place;
    std::size_t size;
  };
  static constexpr std::size_t capacity = 32 << 10;

  alignas(cache_line) std::byte bytes_[capacity];
  std::size_t used_ = 0;
};

/// One of many small worlds is seldom in the cache. This lets the waits for its columns overlap.
void prefetch_reads(const Plan& plan, const Match& match, const Batch& batch) {
  constexpr std::size_t most_bytes = 32 * cache_line;
  for (std::size_t at = 0; at < plan.accesses.size(); ++at) {
    const Plan::Access& access = plan.accesses[at];
    if (access.writes || match.columns[at] < 0) continue;
    const auto* values = static_cast<const std::byte*>(batch.slots[access.slot]);
    const std::size_t bytes = std::min(std::size_t{batch.size} * access.size, most_bytes);
    for (std::size_t line = 0; line < bytes; line += cache_line) __builtin_prefetch(values + line);
  }
}

void run_with_journal(World& world, const System& system, Journal& journal) {
  Batch batch;
  bind_readers(world, system, batch);
  if (!system.plan) return call(system, batch);
  const Plan& plan = *system.plan;
  for (const Match* match = plan.first(); match; match = match->next()) {
    Table* table = table_for(plan, *match, Internals::owned_state(world));
    if (!table) continue;
    bind_rows(plan, *match, *table, 0, table->rows, batch);
    prefetch_reads(plan, *match, batch);
    for (std::size_t at = 0; at < plan.accesses.size(); ++at) {
      const Plan::Access& access = plan.accesses[at];
      if (access.writes && match->columns[at] >= 0)
        journal.note(batch.slots[access.slot], batch.size * access.size);
    }
    call(system, batch);
  }
}

/// For a small world whose systems are all plain.
void quick_tick(World& world, const Schedule& schedule, const TickWatch& watch) {
  Internals::writable_state(world);
  Journal journal;
  ++Internals::tick(world);
  Internals::phase(world) = Phase::shared;
  const System* running = nullptr;
  try {
    for (const System* system : schedule.order) {
      running = system;
      if (has_turn(world, *system) && may_run(world, *system))
        run_charged(watch, *system, [&] { run_with_journal(world, *system, journal); });
    }
    running = nullptr;
    if (watch.check) (*watch.check)(world);
  } catch (...) {
    journal.undo();
    Internals::phase(world) = Phase::idle;
    throw_tick_error(running, Internals::tick(world)--);
  }
  Internals::phase(world) = Phase::idle;
}

bool has_events(const State& state) {
  return std::ranges::count(cells_of(state), CellKind::events, &Cell::kind) > 0;
}

[[gnu::noinline]] void undoable_full_tick(World& world, const Schedule& schedule,
                                          std::span<const Value> inputs, const TickWatch& watch) {
  for (const Value& input : inputs) Internals::registry(world).resolve(input.type());
  const auto end = [&](bool succeeded) {
    Internals::phase(world) = Phase::idle;
    Internals::settled(world) = nullptr;
    if (Locals* locals = Internals::existing_locals(world)) locals->end_tick(succeeded);
  };
  Checkpoint checkpoint{world, schedule.can_fail || watch.check};
  FullTick tick{world, schedule, watch};
  Settled settled{checkpoint.state(), &tick.mail()};
  Internals::settled(world) = &settled;
  ++Internals::tick(world);
  try {
    tick.run(inputs);
  } catch (...) {
    end(false);
    throw_tick_error(tick.running(), Internals::tick(world)--);
  }
  checkpoint.keep();
  end(true);
}

}  // namespace

void detail::throw_tick_error(const System* system, std::uint64_t tick) {
  std::string cause = "it threw something that is not a std::exception";
  try {
    throw;
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the text above stands, and the exception is nested below.
  }
  const std::string place = system ? " in system " + quote(system->name) : "";
  std::throw_with_nested(
      TickError{"tick " + std::to_string(tick) + " failed" + place + ", and was undone: " + cause,
                system ? system->name : ""});
}

void World::step(std::initializer_list<ValueView> inputs) {
  std::vector<Value> values;
  for (const ValueView input : inputs) values.emplace_back(*input.type, input.data);
  step(values);
}

void World::step(std::span<const Value> inputs) {
  static constexpr TickWatch unwatched;
  step(inputs, unwatched);
}

void World::step(std::span<const Value> inputs, const TickWatch& watch) {
  Internals::require_idle(*this, "step");
  if (tick_ + 1 >= tick_limit) [[unlikely]] {
    throw Error{Code::limit,
                "this world is at the last tick that can be saved; copy its entities to a new one"};
  }
  const Schedule& schedule = rules_->schedule();
  if (watch.system_seconds) watch.system_seconds->assign(schedule.order.size(), 0);
  const bool quick = schedule.plain && state_->live < least_entities_for_threads &&
                     Journal::fits(schedule, state_->live) && inputs.empty() && !has_events(*state_);
  quick ? quick_tick(*this, schedule, watch) : undoable_full_tick(*this, schedule, inputs, watch);
}

}  // namespace orrery
