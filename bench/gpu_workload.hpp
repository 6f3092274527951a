#pragma once

/// Moving instances, and the baseline that rebuilds and uploads them all.

#include <wgpu.h>

#include <orrery/orrery.hpp>
#include <orrery/render/renderer.hpp>

namespace bench::gpu {

/// What an entity swings around. Those that have one move at every tick.
struct Home {
  glm::vec3 position;
};

/// A step along an ellipse, which differs for each entity. It changes the position and the velocity.
inline void swing(orrery::Transform& transform, orrery::Velocity& velocity, glm::vec3 home) noexcept {
  constexpr float dt = 1.0F / 60;
  velocity.linear += (home - transform.position) * (4 * dt);
  transform.position += velocity.linear * dt;
}

orrery::Game swinging_game();

/// A tilted box that strays at most `reach` from `home`. Its `number` makes it unlike the others.
orrery::Entity spawn_box(orrery::World& world, std::size_t number, glm::vec3 home, float reach,
                         bool has_home);

/// A world as a renderer has it, kept up to date by Orrery or by the baseline.
class Shown {
 public:
  enum class Sync : std::uint8_t { changes, everything, everything_streamed };

  Shown(orrery::World made, Sync how);
  ~Shown();
  Shown(const Shown&) = delete;
  Shown& operator=(const Shown&) = delete;

  /// Waits for the GPU, and maps the baseline's staging buffer. Not timed.
  void prepare();
  void sync();
  /// Of the records on the GPU.
  std::uint64_t digest();

  orrery::Renderer renderer{std::make_shared<orrery::Assets>()};
  orrery::World world;
  orrery::WorldId id;

 private:
  void rebuild();

  Sync sync_;
  WGPUBuffer staging_ = nullptr;
  orrery::Instance* mapped_ = nullptr;
};

}  // namespace bench::gpu
