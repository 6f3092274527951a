/// Many worlds.

#include <malloc.h>

#include <algorithm>

#include <orrery/host/host.hpp>

#include "rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

constexpr std::size_t small_world = 100;

double heap_in_use() {
  orrery::release_spare_memory();
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// The heap that each of `count` things takes, with the object itself and the allocator's own overhead.
template <class Make>
double bytes_each(std::size_t count, Make make) {
  make();  // What a game learns once is not a world's cost.
  const double before = heap_in_use();
  std::vector<decltype(make())> things;
  things.reserve(count);
  while (things.size() < count) things.push_back(make());
  return (heap_in_use() - before) / static_cast<double>(count);
}

orrery::World filled_world(const orrery::Game& game, std::size_t size) {
  orrery::World world{game};
  populate(world, size);
  world.step();
  return world;
}

template <class Peer>
Peer filled(std::size_t size) {
  Peer peer;
  populate(peer, size);
  return peer;
}

template <class Make>
auto many(std::size_t count, Make make) {
  std::vector<decltype(make())> worlds;
  worlds.reserve(count);
  while (worlds.size() < count) worlds.push_back(make());
  return worlds;
}

orrery::World small(const orrery::Game& game) {
  orrery::World world{game};
  populate(world, small_world);
  return world;
}

void fill_host(orrery::Host& host, const orrery::Game& game, std::size_t count) {
  for (std::size_t at = 0; at < count; ++at) host.add("w" + std::to_string(at), small(game));
}

std::uint64_t digest(const orrery::Host& host) {
  std::uint64_t sum = 0;
  for (const orrery::World& world : host.worlds()) sum += bench::digest(world);
  return sum;
}

struct Greeting {};

/// How much the heap grows while worlds come, subscribe, write to one that stays, and go.
double bytes_left_behind() {
  orrery::Game game = moving_game(true);
  orrery::add_messages(game);
  game.system("greet", [](orrery::World& world) {
    world.patch_resource([&](orrery::Outbox& outbox) {
      outbox.subscribe(world.name());
      outbox.send("lobby", Greeting{});
    });
  });
  orrery::Host host{1};
  host.create("lobby", game);
  const auto churn = [&](std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) {
      const std::string name = "w" + std::to_string(at);
      host.add(name, small(game)).provide(std::make_shared<Greeting>());
      host.step();
      host.destroy(name);
    }
    return heap_in_use();
  };
  const double warm = churn(0, 1000);
  return std::max(churn(1000, 101'000) - warm, 0.0);
}

}  // namespace

void count_bytes(Report& report) {
  const orrery::Game game = moving_game(true);
  const auto peer = [](std::size_t count, std::size_t size) {
    return Figure{"EnTT", bytes_each(count, [&] { return filled<entt::registry>(size); })};
  };
  report.bytes("Bytes, empty world", bytes_each(1000, [&] { return orrery::World{game}; }), peer(1000, 0),
               Must{2000});
  const Figure small_registry = peer(1000, small_world);
  report.bytes("Bytes, world of 100 entities",
               bytes_each(1000, [&] { return filled_world(game, small_world); }), small_registry,
               Must{10'000});
  const orrery::World original = filled_world(game, small_world);
  report.bytes("Bytes, untouched fork of that world", bytes_each(1000, [&] { return original.fork(); }),
               small_registry, Must{2000});

  // A hosted world also has a name, settings and timings, and one that was added keeps its template.
  const auto hosted = [&](const std::function<void(orrery::Host&, std::string)>& add, bool stepped) {
    constexpr std::size_t count = 1000;
    orrery::Host host{1};
    host.add("original", original.fork());
    host.step();
    const double before = heap_in_use();
    for (std::size_t at = 0; at < count; ++at) add(host, "w" + std::to_string(at));
    if (stepped) host.step();
    return (heap_in_use() - before) / count;
  };
  report.bytes(
      "Bytes, empty world in a host",
      hosted([&](orrery::Host& host, std::string name) { host.create(std::move(name), game); }, true),
      peer(1000, 0), Must{2000});
  report.bytes(
      "Bytes, world of 100 entities in a host",
      hosted([&](orrery::Host& host, std::string name) { host.add(std::move(name), small(game)); }, true),
      small_registry, Must{10'000});
  report.bytes(
      "Bytes, untouched fork in a host",
      hosted([](orrery::Host& host, std::string name) { host.fork("original", std::move(name)); }, false),
      small_registry, Must{2000});
  report.bytes("Bytes left by creating and destroying 100,000 worlds", bytes_left_behind(), small_registry,
               Must{10'000});
}

void make_worlds(Report& report) {
  const orrery::Game game = moving_game(true);
  orrery::Host host{1};
  const auto through_host = [&] {
    host.create("w", game);
    host.destroy("w");
  };
  const Figures times = race({1, 21, 10'000}, {{"Orrery", [&] { keep(orrery::World{game}); }},
                                               {"host", through_host},
                                               {"EnTT", [] { keep(entt::registry{}); }}});
  report.time("Make and drop an empty world", times["Orrery"], times["EnTT"], Must{10});
  report.time("The same in a host", times["host"], times["EnTT"], Must{10});
}

void step_worlds(Report& report) {
  constexpr std::size_t count = 1000;
  const orrery::Game game = moving_game(true);
  auto worlds = many(count, [&] { return small(game); });
  auto arrays = many(count, [] { return filled<Arrays>(small_world); });
  auto viewed = many(count, [] { return filled<entt::registry>(small_world); });
  auto grouped = many(count, [] { return filled<entt::registry>(small_world); });
  const auto views =
      many(count, [next = viewed.begin()]() mutable { return next++->view<Position, const Velocity>(); });
  const auto groups =
      many(count, [next = grouped.begin()]() mutable { return next++->group<Position, Velocity>(); });
  orrery::Host host{1};
  fill_host(host, game, count);

  const auto step_each = [](auto& all) {
    return [&all] {
      for (auto& one : all) one.step();
    };
  };
  const auto loop_each = [](const auto& all) {
    return [&all] {
      for (const auto& one : all) one.each(advance);
    };
  };
  const Figures times = race(repeated_method(count * small_world),
                             {{"worlds", step_each(worlds), digest_of(worlds)},
                              {"host", [&] { host.step(); }, [&] { return digest(host); }},
                              {"plain", step_each(arrays), digest_of(arrays)},
                              {"EnTT view", loop_each(views), digest_of(viewed)},
                              {"EnTT group", loop_each(groups), digest_of(grouped)}});
  report.time("Step 1,000 worlds of 100", times["worlds"], times["EnTT"], Must{0.6});
  report.time("… against the plain loop", times["worlds"], times["plain"]);
  report.time("The same through the host, each tick undoable", times["host"], times["EnTT"], Must{2});
}

void scale_worlds(Report& report) {
  const orrery::Game game = moving_game(true);
  orrery::Host fewer{1};
  orrery::Host more{1};
  fill_host(fewer, game, 10'000);
  fill_host(more, game, 100'000);
  const auto ten_steps = [&] {
    for (int step = 0; step < 10; ++step) fewer.step();
  };
  const Figures times = race({100'000, 15}, {{"more", [&] { more.step(); }}, {"at 10,000", ten_steps}});
  report.time("Stepping a world of 100 among 100,000", times["more"], times["at 10,000"], Must{1.5});

  more.pause(orrery::all_worlds);
  fewer.destroy(orrery::all_worlds);
  for (orrery::Host* host : {&more, &fewer}) {
    for (int at = 0; at < 100; ++at) host->add("busy" + std::to_string(at), small(game));
  }
  const Figures idle =
      race({100, 21, 122}, {{"among", [&] { more.step(); }}, {"alone", [&] { fewer.step(); }}});
  report.time("Stepping 100 worlds among 100,000 idle ones", idle["among"], idle["alone"], Must{1.5});
}

}  // namespace bench
