#include "follower.hpp"

#include <format>
#include <glm/packing.hpp>
#include <orrery/core/delta.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/transforms.hpp>
#include <utility>

namespace orrery::render {
namespace {

InstanceRecord placed(InstanceRecord record, const glm::mat4x3& matrix) {
  record.x_axis = matrix[0];
  record.y_axis = matrix[1];
  record.z_axis = matrix[2];
  record.position = matrix[3];
  record.batch = batch_of(model_of(record.batch), glm::determinant(glm::mat3{matrix}) < 0);
  return record;
}

}  // namespace

void Follower::follow(const Snapshot& now) {
  if (now.game() != seen_.game()) forget();
  try {
    apply_changes(now);
  } catch (...) {
    forget();
    throw;
  }
  seen_ = now;
}

void Follower::forget() {
  for (const Holder& holder : holders_) {
    if (holder.generation != 0) instances_.remove(holder.slot);
  }
  holders_.clear();
  seen_ = {};
}

void Follower::apply_changes(const Snapshot& now) {
  const Delta delta = diff(seen_, now);
  delta.each<Drawn>([&](Entity entity, const Drawn* /*before*/, const Drawn* drawn) {
    const Transform* transform = drawn != nullptr ? now.try_get<Transform>(entity) : nullptr;
    if (transform != nullptr) {
      show(now, entity, *transform, *drawn);
    } else {
      hide(entity);
    }
  });
  delta.each<WorldTransform>(
      [&](Entity entity, const WorldTransform* /*before*/, const WorldTransform* derived) {
        if (!has_slot(entity)) return;
        holders_[entity.index].is_child = derived != nullptr;
        if (derived != nullptr) {
          move(entity, derived->matrix);
        } else if (const auto* transform = now.try_get<Transform>(entity)) {
          move(entity, to_matrix(*transform));
        }
      });
  delta.each<Transform>([&](Entity entity, const Transform* before, const Transform* transform) {
    if (transform == nullptr) {
      hide(entity);
    } else if (has_slot(entity)) {
      if (!holders_[entity.index].is_child) move(entity, to_matrix(*transform));
    } else if (const Drawn* drawn = before == nullptr ? now.try_get<Drawn>(entity) : nullptr) {
      show(now, entity, *transform, *drawn);
    }
  });
}

void Follower::show(const Snapshot& now, Entity entity, const Transform& transform, const Drawn& drawn) try {
  const auto* derived = now.try_get<WorldTransform>(entity);
  const InstanceRecord record = placed({.batch = batch_of(models_.get(drawn).index, false),
                                        .world = world_,
                                        .tint_rg = glm::packHalf2x16({drawn.tint.r, drawn.tint.g}),
                                        .tint_ba = glm::packHalf2x16({drawn.tint.b, drawn.tint.a})},
                                       derived != nullptr ? derived->matrix : to_matrix(transform));
  if (has_slot(entity)) {
    instances_.set(holders_[entity.index].slot, record);
    return;
  }
  if (entity.index >= holders_.size()) holders_.resize(entity.index + 1);
  holders_[entity.index] = {entity.generation, instances_.add(record), derived != nullptr};
} catch (const Error& error) {
  throw Error{error.code(),
              std::format("cannot draw entity {} of world {}: {}", to_string(entity), world_, error.what())};
}

void Follower::move(Entity entity, const glm::mat4x3& matrix) {
  const std::uint32_t slot = holders_[entity.index].slot;
  instances_.set(slot, placed(instances_.get(slot), matrix));
}

void Follower::hide(Entity entity) {
  if (has_slot(entity)) instances_.remove(std::exchange(holders_[entity.index], {}).slot);
}

}  // namespace orrery::render
