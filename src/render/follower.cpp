#include "follower.hpp"

#include <format>
#include <orrery/core/delta.hpp>
#include <orrery/core/error.hpp>
#include <utility>

namespace orrery::render {
namespace {

InstanceRecord make_record(std::uint32_t world, const Transform& transform, std::uint32_t model,
                           glm::vec4 tint) {
  const auto& [position, rotation, scale] = transform;
  const bool mirrored = ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
  return {.position = position,
          .batch = batch_of(model, mirrored),
          .rotation = {rotation.x, rotation.y, rotation.z, rotation.w},
          .scale = scale,
          .world = world,
          .tint = tint};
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
      show(entity, *transform, *drawn);
    } else {
      hide(entity);
    }
  });
  delta.each<Transform>([&](Entity entity, const Transform* before, const Transform* transform) {
    if (transform == nullptr) {
      hide(entity);
    } else if (has_slot(entity)) {
      move(entity, *transform);
    } else if (const Drawn* drawn = before == nullptr ? now.try_get<Drawn>(entity) : nullptr) {
      show(entity, *transform, *drawn);
    }
  });
}

void Follower::show(Entity entity, const Transform& transform, const Drawn& drawn) try {
  const InstanceRecord record = make_record(world_, transform, models_.get(drawn.model).index, drawn.tint);
  if (has_slot(entity)) {
    instances_.set(holders_[entity.index].slot, record);
    return;
  }
  if (entity.index >= holders_.size()) holders_.resize(entity.index + 1);
  holders_[entity.index] = {entity.generation, instances_.add(record)};
} catch (const Error& error) {
  throw Error{error.code(),
              std::format("cannot draw entity {} of world {}: {}", to_string(entity), world_, error.what())};
}

void Follower::move(Entity entity, const Transform& transform) {
  const std::uint32_t slot = holders_[entity.index].slot;
  const InstanceRecord& old = instances_.get(slot);
  instances_.set(slot, make_record(world_, transform, model_of(old.batch), old.tint));
}

void Follower::hide(Entity entity) {
  if (has_slot(entity)) instances_.remove(std::exchange(holders_[entity.index], {}).slot);
}

}  // namespace orrery::render
