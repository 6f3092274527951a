#pragma once

/// Entities that compute passes move. These types need no graphics library, so a server can replay them.

#include <cstdint>
#include <vector>

#include <orrery/core/game.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

/// Says which parts of a drawn entity belong to compute passes. The world gives their first values, and
/// after that the renderer leaves them alone, until this is removed or the world is rewound or reset.
struct GpuOwned {
  bool transform = true;
  bool velocity = true;
  bool tint = false;
  std::uint16_t tag = 0;  ///< For passes to tell their entities by.
};

/// What the GPU held for one entity. The transform is in the world's space.
struct GpuResult {
  Entity entity;
  Transform transform;
  Velocity velocity;
  glm::vec4 tint{1.0F};
};

/// An input, which `Readback::results` makes.
struct GpuResults {
  std::vector<GpuResult> entities;
};

/// Adds the system "gpu results" to the stage "inputs". It writes each `GpuResults` input to the parts that
/// the GPU owns, and passes over entities that have died since.
void add_gpu_results(Game& game);

}  // namespace orrery
