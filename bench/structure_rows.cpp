/// Making and removing entities and components. EnTT goes through its storages, which is quicker than through
/// its registry, and is told sizes ahead.

#include "rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

struct Health {
  float points;
};

std::uint64_t with_health(const orrery::World& world) {
  return world.count(world.game().query<orrery::With<Health>>());
}

}  // namespace

void spawn(Report& report, std::size_t size) {
  const orrery::Game game;
  orrery::World world{game};
  entt::registry registry;
  Arrays arrays;
  const auto new_world = [&] { world = orrery::World{game}; };
  const auto new_registry = [&] { registry = {}; };
  const auto reserve = [&] {
    registry.storage<entt::entity>().reserve(size);
    registry.storage<Position>().reserve(size);
    registry.storage<Velocity>().reserve(size);
  };

  const auto ours_singly = [&] {
    for (std::size_t at = 0; at < size; ++at) world.spawn(position_of(at), velocity_of(at));
  };
  const auto theirs_singly = [&] {
    reserve();
    auto& positions = registry.storage<Position>();
    auto& velocities = registry.storage<Velocity>();
    for (std::size_t at = 0; at < size; ++at) {
      const entt::entity id = registry.create();
      positions.emplace(id, position_of(at));
      velocities.emplace(id, velocity_of(at));
    }
  };
  const Figures singly =
      race(single_method(size), {{"Orrery", ours_singly, digest_of(world), new_world},
                                 {"EnTT", theirs_singly, digest_of(registry), new_registry}});
  report.time(sized("Spawn one by one", size), singly["Orrery"], singly["EnTT"], Must{0.9});

  Arrays source;
  populate(source, size);
  const auto theirs_in_bulk = [&] {
    reserve();
    std::vector<entt::entity> ids(size);
    registry.create(ids.begin(), ids.end());
    registry.insert<Position>(ids.begin(), ids.end(), source.positions.begin());
    registry.insert<Velocity>(ids.begin(), ids.end(), source.velocities.begin());
  };
  const Figures in_bulk = race(
      single_method(size), {{"Orrery", [&] { world.spawn_from(source.positions, source.velocities); },
                             digest_of(world), new_world},
                            {"EnTT", theirs_in_bulk, digest_of(registry), new_registry},
                            {"plain", [&] { arrays = source; }, digest_of(arrays), [&] { arrays = {}; }}});
  report.time(sized("Spawn in bulk", size), in_bulk["Orrery"], in_bulk["EnTT"], Must{0.3});
  report.time("… against copying two vectors", in_bulk["Orrery"], in_bulk["plain"]);
}

void despawn(Report& report, std::size_t size) {
  const orrery::Game game;
  orrery::World world{game};
  entt::registry registry;
  std::vector<orrery::Entity> ours;
  std::vector<entt::entity> theirs;
  const auto despawn_ours = [&] {
    for (const orrery::Entity id : ours) world.despawn(id);
  };
  const auto despawn_theirs = [&] {
    for (const entt::entity id : theirs) registry.destroy(id);
  };
  const Figures times =
      race(single_method(size),
           {{"Orrery", despawn_ours, digest_of(world),
             [&] { ours = populate(world = orrery::World{game}, size); }},
            {"EnTT", despawn_theirs, digest_of(registry), [&] { theirs = populate(registry = {}, size); }}});
  report.time(sized("Despawn", size), times["Orrery"], times["EnTT"], Must{0.6});
}

void add_and_remove(Report& report, std::size_t size) {
  const orrery::Game game;
  orrery::World world{game};
  entt::registry registry;
  const std::vector<orrery::Entity> ours = populate(world, size);
  const std::vector<entt::entity> theirs = populate(registry, size);
  auto& healths = registry.storage<Health>();
  const orrery::Query positioned = game.query<orrery::With<Position>>();
  std::uint64_t our_adds = 0;
  std::uint64_t their_adds = 0;
  const auto our_result = [&] { return our_adds + 3 * with_health(world) + digest(world); };
  const auto their_result = [&] { return their_adds + 3 * healths.size() + digest(registry); };

  const auto ours_singly = [&] {
    for (const orrery::Entity id : ours) world.set(id, Health{1});
    our_adds += with_health(world);
    for (const orrery::Entity id : ours) world.remove<Health>(id);
  };
  const auto theirs_singly = [&] {
    for (const entt::entity id : theirs) healths.emplace(id, Health{1});
    their_adds += healths.size();
    for (const entt::entity id : theirs) healths.erase(id);
  };
  const Figures singly =
      race(single_method(size), {{"Orrery", ours_singly, our_result}, {"EnTT", theirs_singly, their_result}});
  report.time(sized("Add and remove a component, one by one", size), singly["Orrery"], singly["EnTT"],
              Must{4.5});

  const auto ours_at_once = [&] {
    world.set_all(positioned, Health{1});
    our_adds += with_health(world);
    world.remove_all<Health>(positioned);
  };
  const auto theirs_at_once = [&] {
    const auto view = registry.view<Position>();
    healths.insert(view.begin(), view.end(), Health{1});
    their_adds += healths.size();
    healths.clear();
  };
  const Figures at_once = race(
      single_method(size), {{"Orrery", ours_at_once, our_result}, {"EnTT", theirs_at_once, their_result}});
  report.time(sized("The same over a whole query", size), at_once["Orrery"], at_once["EnTT"], Must{0.5});
}

}  // namespace bench
