#include "agents/turn.hpp"

#include <orrery/core/workers.hpp>

#include "agents/activation.hpp"
#include "agents/mail.hpp"
#include "agents/outcome.hpp"
#include "core/tick/stopwatch.hpp"
#include "core/world/internals.hpp"

namespace orrery::agents {

using namespace detail;

namespace {

/// Work shorter than this takes longer to hand to another thread than to do.
constexpr float least_share_nanoseconds = 20'000;
constexpr std::size_t least_signals_for_threads = 32;
constexpr std::size_t shares_a_thread = 8;
constexpr std::size_t max_kept_bytes = std::size_t{64} << 20;

/// What one round writes, and the next one reads.
struct Generation {
  /// Empties it, and gives that many shares.
  std::span<const std::unique_ptr<Results>> renew(std::size_t count) {
    office.clear();
    for (const auto& share : std::span{shares}.first(used)) share->clear();
    while (shares.size() < count) shares.push_back(std::make_unique<Results>());
    used = count;
    return std::span{shares}.first(count);
  }

  Results office;
  std::vector<std::unique_ptr<Results>> shares;
  std::size_t used = 0;
};

/// A turn's memory. A thread keeps one for all its worlds.
struct Workspace {
  std::size_t capacity() const {
    std::size_t bytes = (deliveries.capacity() + spare.capacity()) * sizeof(Delivery);
    for (const Generation& generation : generations) {
      bytes += generation.office.capacity();
      for (const auto& share : generation.shares) bytes += share->capacity();
    }
    return bytes;
  }

  std::array<Generation, 2> generations;
  std::vector<Delivery> deliveries;
  std::vector<Delivery> spare;
};

std::size_t shares_for(const Cast& cast, std::size_t signals) {
  if (signals < least_signals_for_threads || available_threads() == 1) return 1;
  const float worthwhile = cast.nanoseconds_a_signal.load(std::memory_order_relaxed) *
                           static_cast<float>(signals) / least_share_nanoseconds;
  return static_cast<std::size_t>(
      std::clamp(worthwhile, 1.0F, static_cast<float>(available_threads() * shares_a_thread)));
}

/// One agent's deliveries stay in one share.
void run_shares(const Round& round, std::span<const Delivery> deliveries,
                std::span<const std::unique_ptr<Results>> shares) {
  if (deliveries.size() < least_signals_for_threads) return run_agents(round, deliveries, *shares[0]);
  const auto start_of = [&](std::size_t share) {
    std::size_t at = share * deliveries.size() / shares.size();
    while (at > 0 && at < deliveries.size() && deliveries[at].to.index == deliveries[at - 1].to.index) ++at;
    return at;
  };
  std::atomic<float> spent = 0;
  parallel_for(shares.size(), [&](std::size_t share) {
    const std::size_t first = start_of(share);
    spent += nanoseconds_of(
        [&] { run_agents(round, deliveries.subspan(first, start_of(share + 1) - first), *shares[share]); });
  });
  round.cast.nanoseconds_a_signal.store(spent / static_cast<float>(deliveries.size()),
                                        std::memory_order_relaxed);
}

void run_rounds(World& world, const Cast& cast, const Tick& tick, Office& office, Workspace& space) {
  std::vector<Delivery>& deliveries = space.deliveries;
  const double tick_rate = world.tick_rate();
  std::size_t held = 0;
  for (std::uint32_t number = 1; number <= cast.rounds && deliveries.size() > held; ++number) {
    sort_deliveries(deliveries, space.spare);
    Generation& generation = space.generations[number % 2];
    const auto shares = generation.renew(shares_for(cast, deliveries.size()));
    if (shares.size() > 1) Internals::locals(world);  // Made now, since any thread may ask for a side cache.
    Internals::phase(world) = Phase::shared;
    run_shares({world, Internals::state(world), Internals::registry(world), cast, tick, tick_rate, number},
               deliveries, shares);
    Internals::phase(world) = Phase::exclusive;

    deliveries.clear();
    office.write_to(generation.office);
    apply_results(world, office, shares, deliveries);
    deliveries.insert(deliveries.end(), generation.office.sent.begin(), generation.office.sent.end());
    held = 0;
    for (const auto& share : shares) held += share->held_for_back_off;
  }
}

}  // namespace

void run_turn(World& world, const Cast& cast, const Tick& tick, std::span<const Signal> signals,
              const Changes<AgentRecord>& records) {
  furnish(world, cast);
  std::vector<Entity> arrivals;
  std::vector<std::pair<Entity, AgentRecord>> departures;
  records.each([&](Entity agent, const AgentRecord* before, const AgentRecord* after) {
    after ? arrivals.push_back(agent) : departures.push_back({agent, *before});
  });
  if (signals.empty() && arrivals.empty() && departures.empty() && !Office::has_work(world, cast)) return;

  // Taken, since a handler may step a world of its own. If the tick fails, it is dropped with all that it
  // holds.
  thread_local std::unique_ptr<Workspace> kept;
  std::unique_ptr<Workspace> space = kept ? std::move(kept) : std::make_unique<Workspace>();
  Results& first = space->generations[0].office;
  Office office{world, cast, first};
  read_mail(world, cast, first);
  for (const Entity agent : arrivals) office.arrived(agent);
  for (const auto& [agent, record] : departures) office.departed(agent, record);
  office.take_stock();
  for (const Signal& signal : signals) office.accept(signal);
  office.wake_those_due();
  space->deliveries.swap(first.sent);

  run_rounds(world, cast, tick, office, *space);

  for (const Delivery& delivery : space->deliveries) {
    if (delivery.letter == &start_letter) office.set_alarm({tick.number + 1, delivery.to});
  }
  write_mail(world, space->deliveries);
  office.close();
  space->deliveries.clear();
  for (Generation& generation : space->generations) generation.renew(0);
  if (space->capacity() <= max_kept_bytes) kept = std::move(space);
}

}  // namespace orrery::agents
