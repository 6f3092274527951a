/// Moves hosted worlds to another game: first all that can fail, on copies, and then the exchange.

#include <algorithm>
#include <limits>

#include "host/budget.hpp"
#include "host/mover.hpp"
#include "host/parts.hpp"

namespace orrery {

using namespace detail;

namespace {

/// What takes the place of a hosted world's own.
struct Successor {
  World world;
  std::optional<Snapshot> start = {};
  Waiting waiting = {};
};

Successor successor_of(const Hosted& hosted, Mover& mover) try {
  std::optional<Snapshot> start;
  if (hosted.start) start = mover.convert(*hosted.start).snapshot();
  Successor next{mover.convert(hosted.world), std::move(start)};
  next.waiting = mover.convert(hosted.world.game(), {hosted.inputs, hosted.alarms});
  require_valid(hosted.settings, next.world);
  return next;
} catch (const Error& error) {
  throw Error{error.code(), "cannot move world '" + hosted.name + "' to the new game: " + error.what()};
}

/// For a world whose new game takes messages where the old one did not, or the other way round.
void change_membership(Bus& bus, Hosted& hosted) {
  if (!hosted.member) {
    hosted.member = std::make_unique<BusMember>();
    return bus.join(hosted, std::numeric_limits<std::uint64_t>::max());
  }
  std::vector<Value> plain = hosted.inputs;
  std::erase_if(plain, as_delivery);
  bus.leave(hosted);
  hosted.member.reset();
  hosted.inputs = std::move(plain);
  hosted.waiting = hosted.inputs.size();
}

}  // namespace

std::vector<MigrationChange> Host::reload(Which which, const Game& game, DataLoss loss) {
  Parts& own = parts();
  const std::vector<Hosted*> chosen = own.roster.select(which);
  Mover mover{game, loss};
  std::vector<Successor> successors;
  successors.reserve(chosen.size());
  for (const Hosted* hosted : chosen) successors.push_back(successor_of(*hosted, mover));

  for (std::size_t at = 0; at < chosen.size(); ++at) {
    Hosted& hosted = *chosen[at];
    Successor& next = successors[at];
    const bool changes_pace = next.world.tick_rate() != hosted.world.tick_rate();
    hosted.world = std::move(next.world);
    hosted.start = std::move(next.start);
    hosted.inputs = std::move(next.waiting.inputs);
    hosted.alarms = std::move(next.waiting.alarms);
    hosted.waiting = std::min(hosted.waiting, hosted.inputs.size());
    hosted.timings = {};
    hosted.until_timed = hosted.timing_gap = 1;
    if (takes_messages(game) != (hosted.member != nullptr)) change_membership(own.bus, hosted);
    own.roster.configure(hosted, hosted.settings);
    if (changes_pace) own.roster.repace(hosted, [] {});
    if (hosted.state == WorldState::failed) own.roster.set_state(hosted, WorldState::running);
    own.slow_work().issue_pending(hosted);
  }
  return mover.changes();
}

}  // namespace orrery
