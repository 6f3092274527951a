#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <orrery/core/snapshot.hpp>
#include <orrery/core/value.hpp>
#include <orrery/render/instance.hpp>
#include <orrery/scene/gpu_owned.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace orrery {

namespace render {
struct PendingRead;
}

/// WGSL that reads and writes one world's part of the instance buffer, before culling and drawing. It
/// defines `fn update(i: u32)`, which is called for the index in `instances` of each drawn entity.
struct ComputePass {
  std::string name;  ///< What messages call the source.
  std::string source;
  /// These two are set together, by `with`.
  const Type* parameter_type = nullptr;
  std::function<Value(const Snapshot&)> parameters = {};

  /// Throws if the file cannot be read. It is compiled when a renderer gets it.
  static ComputePass load(const std::filesystem::path& file);

  /// This pass with a struct that the shader reads as `parameters`. `make(const Snapshot&)` gives it, for
  /// each world in each frame, and may not call the renderer.
  template <class F>
  [[nodiscard]] ComputePass with(F make) const {
    using Parameters = std::remove_cvref_t<std::invoke_result_t<F, const Snapshot&>>;
    return {name, source, &type_of<Parameters>(),
            [make = std::move(make)](const Snapshot& world) { return Value::of(make(world)); }};
  }
};

/// Has every renderer and every sweep run this pass on each world of the game, in the order of adding. Call
/// it before the game is first drawn.
void add_pass(Game& game, ComputePass pass);
bool has_passes(const Game& game);

/// A copy of one world's records, on its way from the GPU. It is for the renderer's thread, and may outlive
/// the renderer. `records` and `results` wait for it.
class Readback {
 public:
  explicit Readback(std::shared_ptr<render::PendingRead> read) : read_{std::move(read)} {}

  [[nodiscard]] bool ready() const;
  /// As a pass's `instances`, with the free ones.
  [[nodiscard]] const std::vector<Instance>& records() const;
  /// Whose each record is. Null for a free one.
  [[nodiscard]] const std::vector<Entity>& entities() const;
  /// Of the entities of which the GPU owns anything: an input for a game with `add_gpu_results`.
  [[nodiscard]] GpuResults results() const;

 private:
  std::shared_ptr<render::PendingRead> read_;
};

}  // namespace orrery
