/// Getting a world's changes to the GPU.

#include <algorithm>
#include <random>

#include "gpu_workload.hpp"
#include "rows.hpp"

namespace bench {
namespace {

using namespace gpu;
using orrery::Entity;
using orrery::Transform;
using orrery::World;

constexpr std::size_t size = 1'000'000;
constexpr std::size_t one_percent = size / 100;

enum class Moving : std::uint8_t { own_archetype, random, all };

glm::vec3 home_of(std::size_t number) { return {number % 100, number / 100 % 100, number / 10'000}; }

World populated(Moving moving) {
  World world{swinging_game()};
  for (std::size_t number = 0; number < size; ++number) {
    const bool has_home = moving == Moving::all || (moving == Moving::own_archetype && number % 100 == 0);
    spawn_box(world, number, home_of(number), 1, has_home);
  }
  return world;
}

/// A tick, and for `Moving::random` the next hundredth of the entities, in a shuffled order.
class Mover {
 public:
  Mover(World& world, Moving moving) : world_{world} {
    if (moving != Moving::random) return;
    ids_ = world.entities(world.game().query<orrery::With<Transform>>());
    std::ranges::shuffle(ids_, std::mt19937{1});
  }

  void operator()() {
    world_.step();
    if (ids_.empty()) return;
    for (const Entity id : std::span{ids_}.subspan(world_.tick() % 100 * one_percent, one_percent)) {
      world_.patch(id, [&](Transform& transform) {
        world_.patch(id, [&](orrery::Velocity& velocity) { swing(transform, velocity, home_of(id.index)); });
      });
    }
  }

 private:
  World& world_;
  std::vector<Entity> ids_;
};

void sync_rows(Report& report, Moving moving, const std::string& work, double must) {
  World alone = populated(moving);
  Shown ours{populated(moving), Shown::Sync::changes};
  Shown plain{populated(moving), Shown::Sync::everything};
  Shown streamed{populated(moving), Shown::Sync::everything_streamed};
  if (moving == Moving::own_archetype) report.note("The GPU: " + ours.renderer.adapter());

  const auto settle = [&] {
    for (Shown* any : {&ours, &plain, &streamed}) any->renderer.wait();
  };
  const auto measure = [&](Clock clock) {
    const auto contender = [&](const std::string& name, Shown& shown) {
      const auto turn = [&shown, clock, move = Mover{shown.world, moving}]() mutable {
        move();
        shown.sync();
        if (clock == Clock::wall) shown.renderer.wait();
      };
      const auto prepare = [&] {
        settle();
        shown.prepare();
      };
      return Contender{name, turn, [&shown] { return shown.digest(); }, prepare};
    };
    const Figures times = race({1, 21, 1, clock}, {contender("Orrery", ours),
                                                   contender("rebuild", plain),
                                                   contender("rebuild, streamed", streamed),
                                                   {"moving", Mover{alone, moving}, {}, settle}});
    // What the moves cost a world that nothing follows is no part of a sync. Copying on write is.
    const auto net = [&](const std::string& name) {
      return Figure{times[name].name, times[name].value - times["moving"].value};
    };
    return std::pair{net("Orrery"), net("rebuild")};
  };

  const auto [our_time, their_time] = measure(Clock::thread);
  report.time(work, our_time, their_time, Must{must});
  const auto [our_wall, their_wall] = measure(Clock::wall);
  report.time("… until the GPU has it in place", our_wall, their_wall);

  const double records =
      sizeof(orrery::Instance) * static_cast<double>(moving == Moving::all ? size : one_percent);
  const auto uploaded = [&] { return static_cast<double>(ours.renderer.stats().bytes_uploaded); };
  report.bytes("… bytes uploaded", uploaded(), {"changed records", records}, Must{1.25 * records});
  if (moving != Moving::all) return;
  ours.sync();
  report.bytes("… bytes uploaded once they are still", uploaded(), {"rebuild", records}, Must{0});
}

}  // namespace

void sync_instances(Report& report) {
  sync_rows(report, Moving::own_archetype, "Sync 1,000,000 instances, 1% moving in their own archetype",
            0.05);
  sync_rows(report, Moving::random, "Sync 1,000,000 instances, a random 1% moving", 0.35);
  sync_rows(report, Moving::all, "Sync 1,000,000 instances, all moving", 1.3);
}

}  // namespace bench
