/// Forks, snapshots and finding what changed.

#include <optional>

#include <entt/entity/mixin.hpp>

#include "rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

constexpr std::size_t million = 1'000'000;
constexpr std::size_t one_percent = million / 100;

struct Moving {};

constexpr auto nudge = [](Position& p) {
  p.x += 1;
  p.y += 0.5F;
  p.z -= 0.25F;
};

/// Learns what changed in an Orrery world, and sums it up.
class Follower {
 public:
  explicit Follower(const orrery::World& world) : world_(world), seen_(world.light_snapshot()) {}

  void look() {
    const orrery::Snapshot now = world_.light_snapshot();
    std::uint64_t sum = 0;
    orrery::diff(seen_, now).changed<Position>([&](orrery::Entity id, const Position&, const Position& p) {
      sum += id.index + digest(p);
    });
    seen_ = now;
    found += sum;
  }

  std::uint64_t found = 0;

 private:
  const orrery::World& world_;
  orrery::Snapshot seen_;
};

/// The same with EnTT's reactive storage.
class Reactor {
 public:
  explicit Reactor(entt::registry& registry)
      : positions(registry.storage<Position>()), changed_(registry.storage<entt::reactive>()) {
    changed_.on_update<Position>();
  }

  void look() {
    std::uint64_t sum = 0;
    for (const entt::entity id : changed_) sum += entt::to_entity(id) + digest(positions.get(id));
    changed_.clear();
    found += sum;
  }

  entt::storage_for_t<Position>& positions;
  std::uint64_t found = 0;

 private:
  entt::storage_for_t<entt::reactive>& changed_;
};

}  // namespace

void fork_world(Report& report) {
  constexpr std::size_t size = 100'000;
  orrery::World world{moving_game(false)};
  entt::registry registry;
  populate(world, size);
  populate(registry, size);
  std::optional<orrery::World> forked;
  entt::registry copied;

  const auto copy_registry = [&] {
    const auto copy_storage = [&]<class T>(const entt::storage<T>& from) {
      const entt::sparse_set& ids = from;
      copied.storage<T>().reserve(size);
      copied.storage<T>().insert(ids.rbegin(), ids.rend(), from.rbegin());
    };
    const auto& ids = registry.storage<entt::entity>();
    copied.storage<entt::entity>().reserve(size);
    copied.storage<entt::entity>().push(ids.rbegin(), ids.rend());
    copied.storage<entt::entity>().free_list(ids.free_list());
    copy_storage.operator()<Position>(registry.storage<Position>());
    copy_storage.operator()<Velocity>(registry.storage<Velocity>());
  };
  const auto our_result = [&] { return digest(*forked); };
  const auto drop_ours = [&] { forked.reset(); };
  const auto drop_theirs = [&] { copied = {}; };
  const Figures times = race({1, 41}, {{"Orrery", [&] { forked = world.fork(); }, our_result, drop_ours},
                                       {"EnTT", copy_registry, digest_of(copied), drop_theirs}});
  report.time(sized("Fork to a live world", size), times["Orrery"], times["EnTT"], Must{0.01});

  const auto copy_and_step = [&] {
    copy_registry();
    copied.view<Position, const Velocity>().each(advance);
  };
  const Figures stepped =
      race({1, 41}, {{"Orrery", [&] { forked.emplace(world.fork()).step(); }, our_result, drop_ours},
                     {"EnTT", copy_and_step, digest_of(copied), drop_theirs}});
  report.time("… and step it once", stepped["Orrery"], stepped["EnTT"]);
}

void snapshot_and_step(Report& report) {
  // The system is noexcept, so that the step alone copies nothing.
  orrery::World followed{moving_game(false)};
  orrery::World alone{moving_game(false)};
  populate(followed, million);
  populate(alone, million);
  orrery::Snapshot kept;
  const auto snapshot_then_step = [&] {
    kept = followed.snapshot();
    followed.step();
  };
  const Figures times =
      race(repeated_method(million), {{"followed", snapshot_then_step, digest_of(followed)},
                                      {"the step alone", [&] { alone.step(); }, digest_of(alone)}});
  report.time(sized("Snapshot, then a full step", million), times["followed"], times["the step alone"],
              Must{2.5});
}

void find_scattered_changes(Report& report) {
  orrery::World world{orrery::Game{}};
  entt::registry registry;
  const std::vector<std::uint32_t> order = shuffled(million);
  const std::vector<orrery::Entity> ours = pick(populate(world, million), order);
  const std::vector<entt::entity> theirs = pick(populate(registry, million), order);
  Follower follower{world};
  Reactor reactor{registry};

  // Each call takes the next hundredth of the shuffled ids.
  const auto write_ours = [&, turn = std::size_t{0}]() mutable {
    for (const orrery::Entity id : std::span{ours}.subspan(turn++ % 100 * one_percent, one_percent))
      world.patch(id, nudge);
    follower.look();
  };
  const auto write_theirs = [&, turn = std::size_t{0}]() mutable {
    for (const entt::entity id : std::span{theirs}.subspan(turn++ % 100 * one_percent, one_percent))
      reactor.positions.patch(id, nudge);
    reactor.look();
  };
  const Figures times = race({1, 31, 4}, {{"Orrery", write_ours, [&] { return follower.found; }},
                                          {"EnTT reactive", write_theirs, [&] { return reactor.found; }}});
  report.time("Write a random 1% of 1,000,000 and find exactly those", times["Orrery"], times["EnTT"],
              Must{3});
}

void find_clustered_changes(Report& report) {
  orrery::World world{orrery::Game{}};
  entt::registry viewed;
  entt::registry grouped;
  const std::vector<std::uint32_t> order = shuffled(million);
  const std::span<const std::uint32_t> chosen{order.data(), one_percent};
  world.set_many(pick(populate(world, million), chosen), Moving{});
  for (entt::registry* registry : {&viewed, &grouped}) {
    for (const entt::entity id : pick(populate(*registry, million), chosen)) registry->emplace<Moving>(id);
  }
  const auto view = viewed.view<Moving>();
  const auto group = grouped.group<Position, Moving>();
  Follower follower{world};
  Reactor view_reactor{viewed};
  Reactor group_reactor{grouped};

  const auto write_ours = [&] {
    world.each([](Position& p, orrery::With<Moving>) { nudge(p); });
    follower.look();
  };
  const auto entt_form = [](std::string name, const auto& ids, Reactor& reactor) {
    const auto write = [&ids, &reactor] {
      for (const entt::entity id : ids) reactor.positions.patch(id, nudge);
      reactor.look();
    };
    return Contender{std::move(name), write, [&reactor] { return reactor.found; }};
  };
  const Figures times = race({1, 31, 20}, {{"Orrery", write_ours, [&] { return follower.found; }},
                                           entt_form("EnTT reactive, view", view, view_reactor),
                                           entt_form("EnTT reactive, group", group, group_reactor)});
  report.time("The same, with the 1% in an archetype of their own", times["Orrery"], times["EnTT"],
              Must{0.2});
}

}  // namespace bench
