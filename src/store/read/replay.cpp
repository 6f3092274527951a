/// Runs logged inputs again: to check them, and to reach a tick whose state was not kept.

#include <format>

#include "core/world/internals.hpp"
#include "store/read/inquiry.hpp"
#include "store/read/revival.hpp"

namespace orrery::store {
namespace {

using detail::Internals;
using Difference = Replay::Difference;

/// A world that follows one epoch's log by running the game.
class Rerun {
 public:
  Rerun(const Game& game, const std::string& name, const Head& start) : game_(game) {
    attempt(start.state.tick(), [&] {
      world_ = in_game(game, start.state).fork();
      world_->rename(name);
    });
  }

  /// The first. Nothing runs after it.
  const std::optional<Difference>& difference() const { return difference_; }

  void follow(const Step& step, const Head& head) {
    attempt(head.state.tick(), [&] {
      if (step.kind == StepKind::tick) {
        // A tick with inputs comes straight after a kept state, and its own state follows.
        const Game stored = head.state.game();
        inputs_ = read_tick(step, stored, &game_).inputs;
      } else if (step.kind == StepKind::state) {
        run_to(head.state.tick());
        if (world_->hash() != head.logged_hash) difference_ = compare(in_game(game_, head.state));
      } else if (step.kind == StepKind::edit) {
        // Unlike `World::apply`, this keeps the side states, as the edit did.
        const Snapshot edited = state_after(step, world_->light_snapshot());
        Internals::replace_state(*world_, detail::StateRef::share(&Internals::state(edited)));
        world_->reseed(edited.seed());
      }
    });
  }

  /// Nothing if there is a difference.
  std::optional<Snapshot> reach(std::uint64_t tick) {
    attempt(tick, [&] { run_to(tick); });
    return difference_ ? std::nullopt : std::optional{world_->snapshot()};
  }

 private:
  void attempt(std::uint64_t tick, FunctionRef<void()> work) try {
    if (!difference_) work();
  } catch (const Error& error) {
    difference_ = {.tick = error.code() == Code::tick_failed ? world_->tick() + 1 : tick,
                   .error = error.what()};
  }

  void run_to(std::uint64_t tick) {
    while (world_->tick() < tick) world_->step(std::exchange(inputs_, {}));
  }

  /// The game's own types come before the engine's, which mostly differ because those do.
  Difference compare(const Snapshot& logged) const {
    std::optional<Difference> first;
    for (const bool bookkeeping : {false, true}) {
      const auto wants = [&](const Type& type) { return is_bookkeeping(game_, type) == bookkeeping; };
      each_change(logged, world_->light_snapshot(), wants, [&](const LogEntry& entry) {
        if (first) return;
        first = {logged.tick(), entry.entity, entry.type, entry.field, entry.before, entry.after};
        if (entry.kind == LogEntry::Kind::spawn) first->replayed = "{}";
        if (entry.kind == LogEntry::Kind::despawn) first->logged = "{}";
      });
    }
    return first.value_or(
        Difference{.tick = logged.tick(), .error = "the events, or the order of the entities, differ"});
  }

  Game game_;
  std::optional<World> world_;
  std::vector<Value> inputs_;
  std::optional<Difference> difference_;
};

Error no_such_point(const History& history, const std::string& what) {
  return Error{Code::not_found, "world '" + history.world().name + "' " + what};
}

/// Where a tick lies: at a kept state, or between two.
struct Place {
  std::size_t segment = 0;
  Head head;  ///< At the tick, or else the last before it.
  std::uint64_t next_tick = 0;
};

std::optional<Place> find_place(History& history, const When& when) {
  const std::uint64_t tick = when.tick.value_or(0);
  std::optional<Error> damage;
  for (std::size_t segment = history.last_segment() + 1; segment-- > history.first_segment();) {
    if (!history.may_hold(segment, tick, when.tick.value_or(~std::uint64_t{0}), when.epoch)) continue;
    std::optional<Place> place;
    const auto in_epoch = [&](const Head& head) {
      return head.step > 0 && when.epoch.value_or(head.epoch.number) == head.epoch.number;
    };
    const auto note = [&](const Head& head) {
      if (in_epoch(head) && (!when.tick || head.state.tick() == tick))
        place = {segment, head, head.state.tick()};
    };
    try {
      Head head = history.start_of(segment);
      note(head);
      history.play(segment, head, [&](const Snapshot& before, const Step& step, const Head& after) {
        note(after);
        if (step.kind != StepKind::state || !in_epoch(after) || before.tick() >= tick ||
            after.state.tick() <= tick)
          return;
        place = {segment, after, after.state.tick()};
        place->head.state = before;
        --place->head.step;
      });
    } catch (const Error& error) {
      // What comes before the damage can still be read.
      if (error.code() != Code::bad_data || !when.tick) throw;
      damage = error;
    }
    if (place) return place;
  }
  if (damage) throw Error{*damage};
  return std::nullopt;
}

Snapshot rerun_to(History& history, const Place& place, std::uint64_t tick, const Game& game) {
  Head head = history.start_of(place.segment);
  std::optional<Rerun> rerun;
  if (head.epoch.number == place.head.epoch.number) rerun.emplace(game, history.world().name, head);
  history.play(place.segment, head, [&](const Snapshot&, const Step& step, const Head& after) {
    if (after.epoch.number != place.head.epoch.number || step.number > place.head.step) return;
    if (step.kind == StepKind::epoch) rerun.emplace(game, history.world().name, after);
    rerun->follow(step, after);
  });
  if (std::optional<Snapshot> reached = rerun->reach(tick)) return *std::move(reached);
  throw no_such_point(history,
                      std::format("did not keep tick {}, and a replay differs from the log at tick {}. Name "
                                  "tick {} or {}",
                                  tick, rerun->difference()->tick, place.head.state.tick(), place.next_tick));
}

}  // namespace

std::vector<Replay> replay(History& history, const Game& game, std::optional<std::uint64_t> epoch) {
  std::vector<Replay> results;
  std::optional<Rerun> rerun;
  const auto begin = [&](const Head& head) {
    rerun.reset();
    if (head.step == 0 || epoch.value_or(head.epoch.number) != head.epoch.number) return;
    const Game stored = head.state.game();
    rerun.emplace(game, history.world().name, head);
    results.push_back(
        {{head.epoch.number, head.epoch.cause, fingerprint(stored), head.state.tick(), head.state.tick()},
         !Reviver::needs_migration(stored, game),
         rerun->difference()});
  };
  for (std::size_t segment = history.first_segment(); segment <= history.last_segment(); ++segment) {
    if (!history.may_hold(segment, 0, ~std::uint64_t{0}, epoch)) continue;
    Head head = history.start_of(segment);
    if (results.empty()) begin(head);
    history.play(segment, head, [&](const Snapshot&, const Step& step, const Head& after) {
      if (step.kind == StepKind::epoch) begin(after);
      if (!rerun) return;
      rerun->follow(step, after);
      results.back().epoch.last_tick = after.state.tick();
      results.back().difference = rerun->difference();
    });
  }
  if (results.empty()) throw no_such_point(history, std::format("has no epoch {}", epoch.value_or(1)));
  return results;
}

Head seek(History& history, const When& when, const Game* game) {
  std::optional<Place> place = find_place(history, when);
  if (!place) {
    std::string spans;
    for (const Epoch& epoch : epochs_of(history))
      spans += std::format("{}epoch {} has ticks {} to {}", spans.empty() ? "" : ", ", epoch.number,
                           epoch.first_tick, epoch.last_tick);
    throw no_such_point(history, "has no " + (when.tick ? std::format("tick {}", *when.tick) : "state") +
                                     (when.epoch ? std::format(" in epoch {}", *when.epoch) : "") + "; " +
                                     spans);
  }
  const Snapshot& kept = place->head.state;
  if (kept.tick() == place->next_tick) {
    place->head.require_logged_hash();
    return place->head;
  }
  if (game && !Reviver::needs_migration(kept.game(), *game)) {
    place->head.state = rerun_to(history, *place, *when.tick, *game);
    return place->head;
  }
  throw no_such_point(history,
                      std::format("did not keep tick {}. Name tick {} or {}, or give the game that ran it, "
                                  "which can replay it",
                                  *when.tick, kept.tick(), place->next_tick));
}

}  // namespace orrery::store
