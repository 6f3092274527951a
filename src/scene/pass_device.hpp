#pragma once

/// How a module below `render` runs a game's compute passes.

#include <functional>
#include <memory>

#include <orrery/core/world.hpp>
#include <orrery/scene/gpu_owned.hpp>

namespace orrery::detail {

/// One world on a `PassDevice`, which must outlive it.
class PassRun {
 public:
  virtual ~PassRun() = default;

  /// Uploads what has changed, and runs the passes. Throws the first fault.
  virtual void follow(const Snapshot& world) = 0;
  /// Waits for the GPU.
  virtual GpuResults results() = 0;
};

/// A GPU that has compiled a game's passes. Any thread may use it and its runs.
class PassDevice {
 public:
  virtual ~PassDevice() = default;
  virtual std::unique_ptr<PassRun> start(const std::string& world) = 0;
};

/// A service of each game that has passes.
struct PassDriver {
  /// Throws if there is no graphics driver, or a pass does not compile.
  std::function<std::unique_ptr<PassDevice>(const Game&)> open;
};

/// As the system of `add_gpu_results` does.
void write_gpu_results(World& world, const GpuResults& results);

}  // namespace orrery::detail
