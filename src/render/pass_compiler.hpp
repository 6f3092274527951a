#pragma once

#include <map>
#include <orrery/core/error.hpp>
#include <orrery/render/compute.hpp>

#include "gpu.hpp"

namespace orrery::render {

/// What a pass reads as `frame`.
struct FrameRecord {
  float dt = 0;
  float time = 0;
  std::uint32_t tick = 0;
};

/// Compiles users' passes. Worlds that run the same code share its pipeline.
class PassCompiler {
 public:
  explicit PassCompiler(Gpu& gpu);

  /// Its bindings are the world's instances, a `FrameRecord` and the parameters. Throws with the pass's name
  /// and the line.
  std::shared_ptr<const ComputePipeline> compile(const ComputePass& pass);

 private:
  Gpu& gpu_;
  BindGroupLayout layout_;
  std::map<std::string, std::weak_ptr<const ComputePipeline>> by_code_;
};

}  // namespace orrery::render
