#include "core/tick/full_tick.hpp"

#include <deque>

#include <orrery/core/workers.hpp>

#include "core/tick/calling.hpp"
#include "core/tick/stopwatch.hpp"

namespace orrery::detail {
namespace {

/// Work shorter than this takes longer to hand to another thread than to do.
constexpr float least_piece_nanoseconds = 15'000;
/// Enough for threads to even out rows of unequal cost.
constexpr std::size_t pieces_a_thread = 16;

}  // namespace

void FullTick::run(std::span<const Value> inputs) {
  deliver(inputs);
  for (const Group& group : schedule_.groups) {
    if (group.applies_commands_first) apply_commands();
    run_group(group);
  }
  apply_commands();
  running_ = nullptr;
  mail_.publish(*Internals::writable_state(world_));
  Internals::phase(world_) = Phase::shared;
  if (watch_.check) (*watch_.check)(world_);
}

void FullTick::deliver(std::span<const Value> inputs) {
  State& state = *Internals::writable_state(world_);
  for (auto input = inputs.begin(); input != inputs.end();) {
    const Type& type = input->type();
    const Ref<SharedValues> events = make_values(Internals::registry(world_).resolve(type));
    for (; input != inputs.end() && &input->type() == &type; ++input) events->list.append(input->data(), 1);
    mail_.deliver(state, events);
  }
}

void FullTick::run_group(const Group& group) {
  const auto run_in_order = [&] {
    for (const System* system : group.systems) run_charged(watch_, *system, [&] { run_alone(*system); });
  };
  const bool divisible = group.systems.size() > 1 || group.systems[0]->splittable();
  if (world_.size() < least_entities_for_threads || !divisible) return run_in_order();

  const auto entities = static_cast<float>(world_.size());
  const float worthwhile =
      group.nanoseconds_an_entity.load(std::memory_order_relaxed) * entities / least_piece_nanoseconds;
  const std::size_t threads = worthwhile >= 2 ? available_threads() : 1;
  const float pieces = std::min(worthwhile, static_cast<float>(threads * pieces_a_thread));
  const float spent =
      threads > 1 ? run_on_threads(group, static_cast<std::size_t>(pieces)) : nanoseconds_of(run_in_order);
  group.nanoseconds_an_entity.store(spent / entities, std::memory_order_relaxed);
}

bool FullTick::begin_turn(const System& system) {
  running_ = &system;
  if (!has_turn(world_, system)) return false;
  Internals::phase(world_) = Phase::shared;
  const bool runs = may_run(world_, system);
  Internals::phase(world_) = Phase::exclusive;
  State& state = *Internals::writable_state(world_);
  for (const Term& term : system.extras) {
    if (!runs && term.use == Use::read_events) take_inbox(state, system, *term.type);
  }
  return runs;
}

void FullTick::end_turn(const Turn& turn, std::span<Piece> pieces) {
  running_ = &turn.system();
  Internals::phase(world_) = Phase::exclusive;
  for (Piece& piece : pieces) {
    turn.collect(piece, mail_);
    if (piece.commands && !piece.commands->commands().empty())
      queued_.push_back({running_, std::move(piece.commands)});
  }
  turn.finish();
  if (Settled& settled = *Internals::settled(world_); std::exchange(settled.wanted, false)) {
    settled.held = Internals::share_state(world_);
    settled.state = settled.held.get();
  }
  if (Locals* locals = Internals::existing_locals(world_)) {
    if (const auto by_loops = locals->dropped_in_tick.extract(""))
      locals->dropped_in_tick[running_->name] += by_loops.mapped();
  }
}

void FullTick::run_alone(const System& system) {
  if (!begin_turn(system)) return;
  const Turn turn{world_, system};
  Piece whole;
  if (!system.exclusive()) Internals::phase(world_) = Phase::shared;
  turn.run(whole);
  end_turn(turn, {&whole, 1});
}

float FullTick::run_on_threads(const Group& group, std::size_t pieces_each) {
  struct Task {
    const Turn* turn;
    Piece* piece;
    float nanoseconds = -1;  ///< Stays negative if it throws.
  };
  std::deque<Turn> turns;
  std::vector<std::vector<Piece>> pieces;
  std::vector<Task> tasks;
  std::exception_ptr refusal;  // It waits, since on one thread an earlier system's error would come first.
  try {
    for (const System* system : group.systems) {
      if (begin_turn(*system)) turns.emplace_back(world_, *system);
    }
  } catch (...) {
    refusal = std::current_exception();
  }
  for (Turn& turn : turns) {
    for (Piece& piece : pieces.emplace_back(turn.split(pieces_each))) tasks.push_back({&turn, &piece});
  }

  Internals::locals(world_);  // Made now, since any of the threads may ask for a side cache.
  Internals::phase(world_) = Phase::shared;
  try {
    parallel_for(tasks.size(), [&](std::size_t at) {
      tasks[at].nanoseconds = nanoseconds_of([&] { tasks[at].turn->run(*tasks[at].piece); });
    });
  } catch (...) {
    const auto failed = std::ranges::find_if(tasks, [](const Task& task) { return task.nanoseconds < 0; });
    if (failed != tasks.end()) running_ = &failed->turn->system();
    throw;
  }
  if (refusal) std::rethrow_exception(refusal);
  Internals::phase(world_) = Phase::exclusive;
  for (std::size_t at = 0; at < turns.size(); ++at) end_turn(turns[at], pieces[at]);

  float spent = 0;
  for (const Task& task : tasks) {
    charge(watch_, task.turn->system(), task.nanoseconds);
    spent += task.nanoseconds;
  }
  return spent;
}

void FullTick::apply_commands() {
  for (const Queued& queued : queued_) {
    running_ = queued.system;
    run_charged(watch_, *running_, [&] {
      if (const std::uint64_t dropped = queued.commands->apply(Internals::editor(world_))) {
        Internals::locals(world_).dropped_in_tick[queued.system->name] += dropped;
      }
    });
  }
  queued_.clear();
}

}  // namespace orrery::detail
