#pragma once

#include <orrery/render/renderer.hpp>
#include <unordered_map>

#include "shown_world.hpp"

namespace orrery::render {

/// A renderer's worlds, and all that puts their instances on the GPU.
class Worlds {
 public:
  Worlds(Gpu& gpu, std::shared_ptr<const Assets> assets);

  WorldId add(std::string name);
  void remove(WorldId id);
  /// Throws if there is none. A world stays at one address.
  ShownWorld& operator[](WorldId id);
  std::vector<ShownWorld*> all();

  PassId add_pass(WorldId world, ComputePass pass);
  void remove(PassId id);

  /// Uploads what changed in these worlds, all in one submission.
  void follow(std::span<ShownWorld* const> worlds, Faults& faults, RenderStats& stats);
  void run_passes(std::span<ShownWorld* const> worlds, Faults& faults, RenderStats& stats);
  /// Frees the GPU's copies of assets that have been freed, and says what is left.
  void tidy(RenderStats& stats);

  [[nodiscard]] const InstanceBuffer& instances() const { return instances_; }
  [[nodiscard]] const Looks& looks() const { return looks_; }

 private:
  Gpu& gpu_;
  Looks looks_;
  InstanceBuffer instances_;
  Uploader uploader_;
  PassCompiler compiler_;
  std::map<WorldId, ShownWorld> worlds_;
  std::unordered_map<PassId, WorldId> owners_;
  std::size_t added_ = 0;
  std::size_t instance_count_ = 0;
  std::uint32_t stamp_ = 0;
};

}  // namespace orrery::render
