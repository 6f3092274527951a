/// Reading and writing components.

#include <cmath>
#include <thread>

#include "rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

template <int Bit>
struct Extra {
  float value;
};

/// Gives entity `number` the components that the low eight bits of its number name.
template <class Add>
void add_extras(std::size_t number, Add add) {
  [&]<int... Bit>(std::integer_sequence<int, Bit...>) {
    ((number >> Bit & 1 ? add(Extra<Bit>{}) : void()), ...);
  }(std::make_integer_sequence<int, 8>{});
}

constexpr auto orbit = [](Position& p, const Velocity& v) {
  for (int turn = 0; turn < 8; ++turn) p = {std::sin(p.y + v.x), std::cos(p.z + v.y), std::sin(p.x + v.z)};
};

}  // namespace

void iterate(Report& report, std::size_t size) {
  Arrays arrays;
  orrery::World looped{orrery::Game{}};
  orrery::World stepped{moving_game(false)};
  orrery::World undoable{moving_game(true)};
  entt::registry viewed;
  entt::registry grouped;
  populate(arrays, size);
  for (orrery::World* world : {&looped, &stepped, &undoable}) populate(*world, size);
  for (entt::registry* registry : {&viewed, &grouped}) populate(*registry, size);
  const auto view = viewed.view<Position, const Velocity>();
  const auto group = grouped.group<Position, Velocity>();

  const Figures times =
      race(repeated_method(size), {{"each", [&] { looped.each(advance); }, digest_of(looped)},
                                   {"plain", [&] { arrays.step(); }, digest_of(arrays)},
                                   {"step", [&] { stepped.step(); }, digest_of(stepped)},
                                   {"undoable", [&] { undoable.step(); }, digest_of(undoable)},
                                   {"EnTT view", [&] { view.each(advance); }, digest_of(viewed)},
                                   {"EnTT group", [&] { group.each(advance); }, digest_of(grouped)}});
  report.time(sized("Iterate", size), times["each"], times["plain"], Must{1.1});
  report.time("… against EnTT", times["each"], times["EnTT"]);
  report.time("… as a noexcept system", times["step"], times["plain"]);
  report.time("… as a system whose tick can be undone", times["undoable"], times["plain"]);
}

void iterate_archetypes(Report& report, std::size_t size) {
  orrery::World world{orrery::Game{}};
  entt::registry viewed;
  entt::registry grouped;
  const std::vector<orrery::Entity> ours = populate(world, size);
  for (std::size_t at = 0; at < size; ++at) add_extras(at, [&](auto extra) { world.set(ours[at], extra); });
  for (entt::registry* registry : {&viewed, &grouped}) {
    const std::vector<entt::entity> theirs = populate(*registry, size);
    for (std::size_t at = 0; at < size; ++at) {
      add_extras(at, [&]<class T>(T extra) { registry->emplace<T>(theirs[at], extra); });
    }
  }
  const auto view = viewed.view<Position, const Velocity>();
  const auto group = grouped.group<Position, Velocity>();

  const Figures times =
      race(repeated_method(size), {{"Orrery", [&] { world.each(advance); }, digest_of(world)},
                                   {"EnTT view", [&] { view.each(advance); }, digest_of(viewed)},
                                   {"EnTT group", [&] { group.each(advance); }, digest_of(grouped)}});
  report.time(sized("Iterate over 256 archetypes", size), times["Orrery"], times["EnTT"],
              Must{size > 10'000 ? 0.5 : 0.8});
}

void get_by_id(Report& report, std::size_t size) {
  orrery::World world{orrery::Game{}};
  entt::registry registry;
  const std::vector<std::uint32_t> order = shuffled(size);
  const std::vector<orrery::Entity> ours = pick(populate(world, size), order);
  const std::vector<entt::entity> theirs = pick(populate(registry, size), order);

  std::uint64_t sums[4] = {};
  const auto reader = [](std::string name, std::uint64_t& total, const auto& ids, auto make_getter) {
    const auto work = [&total, &ids, make_getter] {
      const auto get = make_getter();
      std::uint64_t sum = 0;
      for (const auto id : ids) sum += std::bit_cast<std::uint32_t>(get(id).x);
      total += sum;
    };
    return Contender{std::move(name), work, [&total] { return total; }};
  };
  const Figures times = race(
      {static_cast<double>(size), 21, static_cast<int>(1'000'000 / size)},
      {reader("get", sums[0], ours,
              [&] { return [&](orrery::Entity id) { return world.get<Position>(id); }; }),
       reader(
           "lookup", sums[1], ours,
           [&] { return [lookup = world.lookup<Position>()](orrery::Entity id) { return lookup.get(id); }; }),
       reader("EnTT registry", sums[2], theirs,
              [&] { return [&](entt::entity id) { return registry.get<Position>(id); }; }),
       reader("EnTT view", sums[3], theirs, [&] {
         return [view = registry.view<Position>()](entt::entity id) { return view.get<Position>(id); };
       })});
  const Must must{size > 10'000 ? 2.2 : 1.3};
  report.time(sized("Get by id, in random order", size), times["get"], times["EnTT registry"], must);
  report.time("… through a Lookup", times["lookup"], times["EnTT"], must);
  report.time("… with no Lookup, against a view", times["get"], times["EnTT"]);
}

void two_threads(Report& report, std::size_t size) {
  orrery::Game game;
  game.system("orbit", orbit);
  orrery::World alone{game};
  orrery::World shared{game};
  populate(alone, size);
  populate(shared, size);
  orrery::Workers two{2};
  const int steps = size > 10'000 ? 1 : 10;
  const auto step_on = [&](orrery::World& world) {
    for (int step = 0; step < steps; ++step) world.step();
  };

  // What the machine itself gives: two threads that never wait for each other.
  Arrays arrays;
  populate(arrays, size);
  const auto orbit_half = [&](std::size_t first) {
    for (int step = 0; step < steps; ++step) {
      for (std::size_t at = first; at < first + size / 2; ++at)
        orbit(arrays.positions[at], arrays.velocities[at]);
    }
  };
  const auto both_halves = [&] {
    const std::jthread other{orbit_half, size / 2};
    orbit_half(0);
  };

  const Figures times = race({static_cast<double>(size) * steps, size > 10'000 ? 9 : 31, 1, Clock::wall},
                             {{"two threads", [&] { two.run([&] { step_on(shared); }); }, digest_of(shared)},
                              {"one thread", [&] { step_on(alone); }, digest_of(alone)},
                              {"plain, on two threads", both_halves, digest_of(arrays)}});
  report.time(sized("A compute-bound system on 2 threads", size), times["two"], times["one"],
              Must{1.7, true});
  report.time("… against half an array for each", times["two"], times["plain"]);
}

}  // namespace bench
