#pragma once

#include <optional>
#include <orrery/render/view.hpp>

#include "faults.hpp"
#include "follower.hpp"
#include "pass_compiler.hpp"

namespace orrery::render {

/// A service: the passes that `add_pass` gave a game.
struct GamePasses {
  std::vector<ComputePass> passes;
};

/// The passes of one world: its game's, and then its own.
class Passes {
 public:
  Passes(Gpu& gpu, PassCompiler& compiler) : gpu_{gpu}, compiler_{compiler} {}

  void add(PassId id, ComputePass pass);
  void remove(PassId id);
  /// Takes this game's passes in place of the last one's.
  void adopt(const Game& game, const std::string& world, Faults& faults);
  /// The next run has a `dt` of 0.
  void restart_clock() { last_run_.reset(); }
  [[nodiscard]] bool empty() const { return passes_.empty(); }

  struct Moment {
    double ticks = 0;
    std::uint64_t changes = 0;  ///< How often its records have been written from the CPU.

    friend bool operator==(const Moment&, const Moment&) = default;
  };

  /// Runs them all, unless the moment and their parameters are those of the last run. Returns how many ran.
  std::size_t run(FunctionRef<WGPUCommandEncoder()> encoder, const Follower& follower, Moment now,
                  const std::string& world, Faults& faults);

 private:
  struct Pass {
    std::optional<PassId> id;  ///< Empty for the game's.
    ComputePass definition;
    std::shared_ptr<const ComputePipeline> pipeline;
    ScratchBuffer buffer{"a pass's parameters", WGPUBufferUsage_Storage};
    Bytes parameters = {};  ///< As the buffer has them. Empty before the first run, and after a fault.
  };

  /// Returns whether they changed.
  bool send_parameters(Pass& pass, const Follower& follower);

  Gpu& gpu_;
  PassCompiler& compiler_;
  std::vector<Pass> passes_;
  std::optional<Moment> last_run_;
  ScratchBuffer frame_{"a pass's frame", WGPUBufferUsage_Storage};
};

}  // namespace orrery::render
