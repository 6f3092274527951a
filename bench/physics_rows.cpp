/// Rigid bodies, against Jolt with nothing around it.

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>
#include <bit>
#include <ctime>
#include <deque>
#include <memory>
#include <stdexcept>

#include <orrery/orrery.hpp>
#include <orrery/physics/physics.hpp>

#include "core/schema/binary.hpp"
#include "rows.hpp"

namespace bench {
namespace {

using orrery::Transform;

/// Worlds that are all alike: a floor, and a block of tumbled boxes above it.
struct Workload {
  int worlds;
  int side;  ///< Of the block, in boxes.
  int layers;
  int ticks;

  std::vector<Transform> boxes() const {
    orrery::Random random{1};
    const auto spread = [&] { return random.uniform(-1.0F, 1.0F); };
    std::vector<Transform> all;
    for (int at = 0; at < side * side * layers; ++at) {
      const glm::vec3 cell{at % side, at / (side * side) + 1, at / side % side};
      all.push_back({1.8F * cell, glm::normalize(glm::quat{spread(), spread(), spread(), spread()})});
    }
    return all;
  }
};

const Transform floor_pose{.position = {0, -1, 0}, .scale = {200, 2, 200}};

std::uint64_t digest(float x, float y, float z) {
  const float position[] = {x, y, z};
  return orrery::hash_bytes(std::as_bytes(std::span{position}));
}

/// One contender's worlds, from their first tick to their last.
class Run {
 public:
  virtual ~Run() = default;
  virtual void step() = 0;
  /// Of the bits of every box's position.
  virtual std::uint64_t result() const = 0;
};

constexpr JPH::ObjectLayer still = 0;
constexpr JPH::ObjectLayer moving = 1;

struct Layers final : JPH::BroadPhaseLayerInterface,
                      JPH::ObjectVsBroadPhaseLayerFilter,
                      JPH::ObjectLayerPairFilter {
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer{static_cast<JPH::uint8>(layer)};
  }
};

/// One thread, no locks, no listeners, bodies added in one batch, and no pose read until the end.
class JoltAlone final : public Run {
 public:
  explicit JoltAlone(const Workload& workload) {
    const std::vector<Transform> boxes = workload.boxes();
    const JPH::ShapeRefC floor = new JPH::BoxShape{JPH::Vec3{100, 1, 100}};
    const JPH::ShapeRefC box = new JPH::BoxShape{JPH::Vec3::sReplicate(0.5F)};
    const auto room = std::bit_ceil(static_cast<JPH::uint>(boxes.size() + 1));
    for (int world = 0; world < workload.worlds; ++world) {
      JPH::PhysicsSystem& system = systems_.emplace_back();
      system.Init(2 * room, 1, 8 * room, 4 * room, layers_, layers_, layers_);
      JPH::BodyInterface& bodies = system.GetBodyInterfaceNoLock();
      JPH::BodyIDVector ids;
      const auto create = [&](const JPH::BodyCreationSettings& body) {
        // Ids decide the order in which contacts are solved, so these are the ones that Orrery gives.
        bodies.CreateBodyWithID(ids.emplace_back(static_cast<JPH::uint32>(ids.size())), body);
      };
      create(settings(floor, floor_pose, false));
      for (const Transform& pose : boxes) create(settings(box, pose, true));
      const int count = static_cast<int>(ids.size());
      bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count),
                               JPH::EActivation::Activate);
    }
  }

  void step() override {
    static JPH::TempAllocatorImpl memory{32 << 20};
    static JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    for (JPH::PhysicsSystem& system : systems_) {
      if (system.Update(1.0F / 60, 1, &memory, &jobs) != JPH::EPhysicsUpdateError::None)
        throw std::runtime_error{"Jolt alone ran out of room for contacts"};
    }
  }

  std::uint64_t result() const override {
    std::uint64_t sum = 0;
    for (const JPH::PhysicsSystem& system : systems_) {
      JPH::BodyIDVector ids;
      system.GetBodies(ids);
      for (const JPH::BodyID id : ids) {
        const JPH::Vec3 position = system.GetBodyInterfaceNoLock().GetPosition(id);
        sum += digest(position.GetX(), position.GetY(), position.GetZ());
      }
    }
    return sum;
  }

 private:
  static JPH::BodyCreationSettings settings(const JPH::Shape* shape, const Transform& pose, bool moves) {
    const glm::quat& q = pose.rotation;
    JPH::BodyCreationSettings body{shape, JPH::Vec3{pose.position.x, pose.position.y, pose.position.z},
                                   JPH::Quat{q.x, q.y, q.z, q.w}.Normalized(),
                                   moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                   moves ? moving : still};
    body.mFriction = orrery::Body{}.friction;
    return body;
  }

  Layers layers_;
  std::deque<JPH::PhysicsSystem> systems_;
};

/// What a game does with its worlds besides stepping them.
enum class Use : std::uint8_t { nothing, follows, hears_contacts };

class InOrrery final : public Run {
 public:
  InOrrery(const orrery::Game& game, const Workload& workload, Use use) : use_(use) {
    const std::vector<Transform> boxes = workload.boxes();
    for (int at = 0; at < workload.worlds; ++at) {
      orrery::World& world = worlds_.emplace_back(game);
      world.spawn(orrery::Body{.motion = orrery::Motion::fixed}, floor_pose);
      for (const Transform& pose : boxes)
        world.spawn(orrery::Body{.reports_contacts = use == Use::hears_contacts}, pose);
    }
    seen_.resize(worlds_.size());
  }

  void step() override {
    for (std::size_t at = 0; at < worlds_.size(); ++at) {
      worlds_[at].step();
      if (use_ != Use::follows) continue;
      const orrery::Snapshot now = worlds_[at].light_snapshot();
      diff(std::exchange(seen_[at], now), now).each<Transform>([](orrery::Entity, auto*, auto* after) {
        keep(after);
      });
    }
  }

  std::uint64_t result() const override {
    std::uint64_t sum = 0;
    for (const orrery::World& world : worlds_) {
      world.each(
          [&](const Transform& pose) { sum += digest(pose.position.x, pose.position.y, pose.position.z); });
    }
    return sum;
  }

 private:
  Use use_;
  std::vector<orrery::World> worlds_;
  std::vector<orrery::Snapshot> seen_;
};

struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Run>()> start;
};

template <class Work>
double thread_nanoseconds(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

/// The mean tick of whole runs, set-up included, since ticks differ in cost and a median would hide the rare
/// dear one. Entrants take turns every few ticks, so that they meet the same machine.
Figures race_runs(const Workload& workload, const std::vector<Entrant>& entrants) {
  constexpr int rounds = 5;
  constexpr int ticks_a_turn = 10;
  std::vector<std::vector<double>> totals(entrants.size(), std::vector<double>(rounds));
  for (int round = 0; round < rounds; ++round) {
    std::vector<std::unique_ptr<Run>> runs(entrants.size());
    for (int turn = 0; turn < workload.ticks / ticks_a_turn; ++turn) {
      for (std::size_t place = 0; place < runs.size(); ++place) {
        const std::size_t at = (place + turn + round) % runs.size();
        totals[at][round] += thread_nanoseconds([&] {
          if (!runs[at]) runs[at] = entrants[at].start();
          for (int tick = 0; tick < ticks_a_turn; ++tick) runs[at]->step();
        });
      }
    }
    for (std::size_t at = 0; at < runs.size(); ++at) {
      if (runs[at]->result() != runs[0]->result())
        throw std::runtime_error{entrants[at].name + " computed another result"};
    }
  }
  std::vector<Figure> medians;
  medians.reserve(entrants.size());
  for (std::size_t at = 0; at < entrants.size(); ++at)
    medians.push_back({entrants[at].name, median_of(totals[at]) / workload.ticks / workload.worlds});
  return Figures{std::move(medians)};
}

Entrant jolt_alone(const Workload& workload) {
  return {"Jolt", [=] { return std::make_unique<JoltAlone>(workload); }};
}

Entrant in_orrery(const std::string& name, const Workload& workload, Use use) {
  orrery::Game game;
  orrery::add_physics(game);  // This also starts Jolt for the peer.
  return {name, [=] { return std::make_unique<InOrrery>(game, workload, use); }};
}

}  // namespace

void simulate_bodies(Report& report) {
  const Workload heap{.worlds = 1, .side = 10, .layers = 10, .ticks = 240};
  const Figures one = race_runs(
      heap, {jolt_alone(heap), in_orrery("stepped", heap, Use::nothing),
             in_orrery("followed", heap, Use::follows), in_orrery("heard", heap, Use::hears_contacts)});
  report.time("A tick of 1,000 falling boxes", one["stepped"], one["Jolt"], Must{1.15});
  report.time("… with a snapshot and a diff each tick", one["followed"], one["Jolt"]);
  report.time("… with every box reporting its contacts", one["heard"], one["Jolt"]);

  const Workload rooms{.worlds = 100, .side = 2, .layers = 3, .ticks = 120};
  const Figures many = race_runs(rooms, {jolt_alone(rooms), in_orrery("stepped", rooms, Use::nothing)});
  report.time("A tick of 12 falling boxes, in each of 100 worlds", many["stepped"], many["Jolt"]);
}

}  // namespace bench
