/// What one Postgres takes from the nodes of a cluster, each here a thread.

#include <algorithm>
#include <atomic>
#include <future>
#include <latch>

#include <orrery/store/store.hpp>

#include "rows.hpp"
#include "support/databases.hpp"

namespace bench {
namespace {

using Steady = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

struct Spot {
  float x, y, z;
};
struct Moving {};
struct Stamp {
  std::int64_t sent_at = 0;
};

struct Node {
  Node(const std::string& location, const orrery::Game& game)
      : store(location, host, game, {.node = orrery::NodeOptions{}}) {}

  orrery::Host host{1};
  orrery::Store store;
};

orrery::Game moving_game() {
  orrery::Game game;
  game.on_start([](orrery::World& world) {
    world.spawn_many(90, Spot{});
    for (int number = 0; number < 10; ++number)
      world.spawn(Spot{static_cast<float>(world.seed() % 1000), static_cast<float>(number), 1}, Moving{});
  });
  game.system("move", [](Spot& spot, orrery::With<Moving>) {
    spot = {spot.x + spot.y / 50, spot.y - spot.z / 60, spot.z + spot.x / 70 - spot.y / 80};
  });
  return game;
}

/// Each node commits every tick, and waits for that. Returns the time for each world-tick of all nodes
/// together.
double flat_out(int nodes, int worlds, int ticks) {
  const std::string location = orrery::test::new_postgres_store();
  std::latch ready{nodes};
  const auto live = [&](int number) {
    const orrery::Game game = moving_game();
    Node node{location, game};
    for (int world = 0; world < worlds; ++world)
      node.host.create(std::to_string(number) + "/" + std::to_string(world), game,
                       {.seed = static_cast<unsigned>(world)});
    node.store.flush();
    ready.arrive_and_wait();
    const auto start = Steady::now();
    for (int tick = 0; tick < ticks; ++tick) {
      node.host.step();
      node.store.flush();
    }
    return Nanoseconds{Steady::now() - start}.count();
  };
  std::vector<std::future<double>> running(nodes);
  for (int number = 0; number < nodes; ++number)
    running[number] = std::async(std::launch::async, live, number);
  double longest = 0;
  for (std::future<double>& node : running) longest = std::max(longest, node.get());
  return longest / nodes / worlds / ticks;
}

/// From the tick that sends to the tick that receives, at 60 Hz, in order of size.
std::vector<double> latencies(bool is_apart) {
  constexpr std::size_t samples = 300;
  std::vector<double> found;
  std::atomic<bool> is_done = false;
  orrery::Game game;
  add_messages(game);
  game.system("talk", [&](orrery::World& world, orrery::Events<orrery::Message> messages) {
    const std::int64_t now = Steady::now().time_since_epoch().count();
    if (world.name() == "sender")
      return world.patch_resource([&](orrery::Outbox& outbox) { outbox.send("receiver", Stamp{now}); });
    for (const orrery::Message& message : messages)
      found.push_back(Nanoseconds{Steady::duration{now - message.read<Stamp>().value().sent_at}}.count());
    is_done = found.size() >= samples;
  });
  const std::string location = orrery::test::new_postgres_store();
  Node first{location, game};
  Node second{location, game};
  (is_apart ? second : first).host.create("receiver", game);
  first.host.create("sender", game);
  const auto run = [&](Node* node) {
    node->host.run([&] { return !is_done; }, [&](const orrery::Failure&) { is_done = true; });
  };
  auto other = std::async(std::launch::async, run, &second);
  run(&first);
  other.get();
  if (found.size() < samples) throw std::runtime_error{"a world failed"};
  std::ranges::sort(found);
  return found;
}

}  // namespace

void share_a_store(Report& report) {
  report.time("A commit of one world, from 3 nodes", {"", flat_out(3, 1, 1000)},
              {"from 1", flat_out(1, 1, 1000)});
  report.time("A durable tick of one of 1,000 worlds a node, from 3 nodes", {"", flat_out(3, 1000, 100)},
              {"from 1", flat_out(1, 1000, 100)});
  const std::vector<double> apart = latencies(true);
  const std::vector<double> together = latencies(false);
  const auto at = [](const std::vector<double>& sorted, std::size_t percent) {
    return sorted[sorted.size() * percent / 100];
  };
  report.time("A message between nodes at 60 Hz, median", {"", at(apart, 50)},
              {"on one node", at(together, 50)});
  report.time("… 99th percentile", {"", at(apart, 99)}, {"on one node", at(together, 99)});
}

}  // namespace bench
