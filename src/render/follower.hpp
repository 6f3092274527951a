#pragma once

#include <orrery/core/snapshot.hpp>
#include <orrery/scene/components.hpp>
#include <vector>

#include "gpu_models.hpp"
#include "instance_buffer.hpp"

namespace orrery::render {

/// Keeps one world's instances equal to its drawn entities.
class Follower {
 public:
  Follower(std::uint32_t world, InstanceBuffer& instances, GpuModels& models)
      : world_{world}, instances_{instances}, models_{models} {}

  /// If this throws, the follower is left with no instances, and starts afresh next time.
  void follow(const Snapshot& now);
  /// Frees every slot.
  void forget();

 private:
  /// Who has a slot, at one entity index.
  struct Holder {
    std::uint32_t generation = 0;
    std::uint32_t slot = 0;
    bool is_child = false;  ///< Its `WorldTransform` says where it is, and its `Transform` does not.
  };

  [[nodiscard]] bool has_slot(Entity entity) const {
    return entity.index < holders_.size() && holders_[entity.index].generation == entity.generation;
  }
  void apply_changes(const Snapshot& now);
  void show(const Snapshot& now, Entity entity, const Transform& transform, const Drawn& drawn);
  void move(Entity entity, const glm::mat4x3& matrix);
  void hide(Entity entity);

  std::uint32_t world_;
  InstanceBuffer& instances_;
  GpuModels& models_;
  Snapshot seen_;
  std::vector<Holder> holders_;
};

}  // namespace orrery::render
