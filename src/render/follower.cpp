#include "follower.hpp"

#include <array>
#include <format>
#include <glm/packing.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/gpu_owned.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <utility>

#include "core/world/internals.hpp"

namespace orrery::render {
namespace {

std::uint32_t flags_of(const Drawn& drawn, const GpuOwned* owned) {
  using namespace instance_flags;
  const auto flag = [](bool is_set, std::uint32_t bit) { return is_set ? bit : 0; };
  const std::uint32_t flags = flag(drawn.hidden, hidden) | flag(drawn.unlit, unlit) |
                              flag(drawn.casts_shadow, casts_shadow) | flag(drawn.faces_camera, faces_camera);
  if (owned == nullptr) return flags;
  return flags | flag(owned->transform, owns_transform) | flag(owned->velocity, owns_velocity) |
         flag(owned->tint, owns_tint) | std::uint32_t{owned->tag} << tag_shift;
}

bool has_negative_scale(const Transform& transform) {
  return transform.scale.x < 0 || transform.scale.y < 0 || transform.scale.z < 0;
}

}  // namespace

bool Follower::holds(Entity entity) const {
  if (entity.index >= holders_.size()) return false;
  const Holder& holder = holders_[entity.index];
  return (holder.state & is_absent) == 0 && rows_[holder.row].entity == entity;
}

std::optional<std::uint32_t> Follower::row_of(Entity entity) const {
  return holds(entity) ? std::optional{holders_[entity.index].row} : std::nullopt;
}

bool Follower::starts_over(const Snapshot& now) const {
  return now.tick() < seen_.tick() || detail::Internals::lineage(now) != detail::Internals::lineage(seen_);
}

std::optional<Error> Follower::follow(const Snapshot& now, bool marks_jumps) {
  missing_.clear();
  refusal_.reset();
  if (now.game() != seen_.game()) forget();
  const Delta delta = diff(seen_, now);
  try {
    // A game may have a type of its own by that name.
    has_velocities_ = has_velocities_ || now.game().knows(type_of<Velocity>());
    find_members(delta);
    fit_range();
  } catch (...) {
    forget();
    throw;
  }
  std::optional<Jumps> found;
  if (marks_jumps) found.emplace(seen_, now, has_velocities_);
  send_changes(delta, found ? &*found : nullptr);
  seen_ = now;
  return refusal_;
}

void Follower::forget() {
  range_.resize(0);
  seen_ = {};
  rows_ = {};
  holders_.clear();
  due_.clear();
  freed_.clear();
  refused_.clear();
  has_velocities_ = may_mirror_ = false;
}

void Follower::find_members(const Delta& delta) {
  const Snapshot& now = delta.after();
  const std::set<Entity> refused = std::exchange(refused_, {});
  // Removals come first, since a new entity may have a dead one's index.
  delta.removed<Transform>([&](Entity entity, const Transform&) { hide(entity); });
  delta.each<Drawn>([&](Entity entity, const Drawn*, const Drawn* drawn) {
    if (drawn == nullptr) {
      hide(entity);
    } else if (now.has<Transform>(entity)) {
      show(now, entity, *drawn);
    }
  });
  delta.added<Transform>([&](Entity entity, const Transform&) {
    if (const Drawn* drawn = holds(entity) ? nullptr : now.try_get<Drawn>(entity)) show(now, entity, *drawn);
  });
  delta.each<GpuOwned>([&](Entity entity, const GpuOwned*, const GpuOwned*) {
    if (holds(entity)) show(now, entity, now.get<Drawn>(entity));
  });

  for (const Entity entity : refused) {
    if (now.has<Drawn>(entity) && now.has<Transform>(entity)) show(now, entity, now.get<Drawn>(entity));
  }

  if (!starts_over(now)) return;
  now.each([&](Entity entity, With<GpuOwned>) {
    if (holds(entity)) make_due(entity, all_due | is_sheared);
  });
}

std::optional<std::uint32_t> Follower::look_of(const Snapshot& now, Entity entity, const Drawn& drawn) {
  const Looks::Key key{drawn.model.value, drawn.material.value};
  try {
    if (!missing_.contains(key)) return looks_.get(drawn).index;
  } catch (const Error& error) {
    if (error.code() == Code::unavailable) throw;
    missing_.insert(key);
    const std::string name = now.has<Name>(entity) ? " '" + path_of(now, entity) + "'" : "";
    if (!refusal_)
      refusal_.emplace(error.code(), std::format("entity {}{}: {}", to_string(entity), name, error.what()));
  }
  refused_.insert(entity);
  return std::nullopt;
}

void Follower::show(const Snapshot& now, Entity entity, const Drawn& drawn) {
  const std::optional<std::uint32_t> look = look_of(now, entity, drawn);
  if (!look) return hide(entity);
  std::uint16_t due = look_due;
  if (!holds(entity)) {
    if (entity.index >= holders_.size()) holders_.resize(entity.index + 1);
    holders_[entity.index] = {rows_.add(entity), is_new};
    due = all_due;
  }
  Holder& holder = holders_[entity.index];
  const auto* owned = now.try_get<GpuOwned>(entity);
  const std::uint16_t owns = owned == nullptr
                                 ? 0
                                 : (owned->transform ? owns_pose : 0) |
                                       (owned->velocity ? owns_velocity : 0) | (owned->tint ? owns_tint : 0);
  // A part that changes hands starts from the world's value.
  const std::uint16_t handed_over = (holder.state & owns_all) ^ owns;
  if ((handed_over & owns_pose) != 0)
    due |= pose_due | jumps | ((holder.state & owns_pose) != 0 ? is_sheared : 0);
  if ((handed_over & owns_velocity) != 0) due |= velocity_due;
  if ((handed_over & owns_tint) != 0 || (owns & owns_tint) == 0) due |= tint_due;
  holder.state ^= handed_over;
  rows_.set_look(holder.row, *look, !(drawn.tint.a >= opaque) || (owns & owns_tint) != 0);
  make_due(entity, due);
}

void Follower::hide(Entity entity) {
  if (!holds(entity)) return;
  const std::uint32_t row = std::exchange(holders_[entity.index], {}).row;
  rows_.remove(row);
  freed_.push_back(row);
}

void Follower::make_due(Entity entity, std::uint16_t parts) {
  Holder& holder = holders_[entity.index];
  if ((holder.state & all_due) == 0) due_.push_back(entity.index);
  holder.state |= parts;
}

void Follower::fit_range() {
  rows_.compact([&](std::uint32_t from, std::uint32_t to) {
    Holder& holder = holders_[rows_[to].entity.index];
    holder.row = to;
    const std::uint32_t source = range_.first() + from;
    if ((holder.state & is_new) == 0) uploader_.moves.add(range_, to, &source);
  });
  range_.resize(rows_.size());
}

void Follower::each_run(const Delta& delta, const Type& type,
                        FunctionRef<void(const ChangedRows&)> visit) const {
  std::array<ChangedRows, 128> waiting;
  std::size_t count = 0;
  const auto flush = [&] {
    const auto runs = std::span{waiting}.first(std::exchange(count, 0));
    for (const ChangedRows& run : runs) {
      if (run.entities->index < holders_.size()) __builtin_prefetch(&holders_[run.entities->index]);
    }
    for (const ChangedRows& run : runs) visit(run);
  };
  delta.each(type, [&](const ChangedRows& run) {
    __builtin_prefetch(run.entities);
    if (run.after != nullptr) __builtin_prefetch(static_cast<const std::byte*>(run.after) + type.size - 1);
    waiting[count++] = run;
    // A long run's values are in the cache only now.
    if (count == waiting.size() || run.size > waiting.size()) flush();
  });
  flush();
}

template <class T, class Visit>
void Follower::send_rows(const ChangedRows& changed, Stream& stream, std::uint16_t passed_over, Visit visit) {
  const auto* values = static_cast<const T*>(changed.after);
  const std::span holders{holders_};
  const auto row_at = [&](std::uint32_t at) {
    // Neighbours in a table can have ids far apart.
    constexpr std::uint32_t prefetch_distance = 48;
    if (at + prefetch_distance < changed.size) {
      const std::uint32_t later = changed.entities[at + prefetch_distance].index;
      if (later < holders.size()) __builtin_prefetch(&holders[later]);
    }
    const std::uint32_t index = changed.entities[at].index;
    const bool is_sent = index < holders.size() && (holders[index].state & (passed_over | is_absent)) == 0;
    return is_sent ? std::optional{holders[index].row} : std::nullopt;
  };
  for (std::uint32_t first = 0; first < changed.size;) {
    const std::optional<std::uint32_t> row = row_at(first);
    std::uint32_t end = first + 1;
    if (row) {
      while (end < changed.size && row_at(end) == *row + (end - first)) ++end;
      visit(first, end);
      stream.add(range_, *row, values + first, end - first);
    }
    first = end;
  }
}

void Follower::send_changes(const Delta& delta, const Jumps* found) {
  const Snapshot& now = delta.after();
  delta.each<WorldTransform>([&](Entity entity, const WorldTransform*, const WorldTransform* derived) {
    if (!holds(entity)) return;
    Holder& holder = holders_[entity.index];
    holder.state = derived != nullptr ? holder.state | is_child : holder.state & ~is_child;
    if ((holder.state & owns_pose) != 0) return;
    make_due(entity, found != nullptr && found->carries(entity) ? pose_due | look_due | jumps : pose_due);
  });

  each_run(delta, type_of<Transform>(), [&](const ChangedRows& changed) {
    if (changed.before == nullptr || changed.after == nullptr) return;
    const auto* from = static_cast<const Transform*>(changed.before);
    const auto* to = static_cast<const Transform*>(changed.after);
    const auto inspect = [&](std::uint32_t first, std::uint32_t end) {
      may_mirror_ = may_mirror_ || std::any_of(to + first, to + end, has_negative_scale);
      for (std::uint32_t at = first; found != nullptr && at < end; ++at) {
        if (Jumps::may_be_one(from[at], to[at]) && found->is_one(changed.entities[at], from[at], to[at]))
          make_due(changed.entities[at], look_due | jumps);
      }
    };
    send_rows<Transform>(changed, uploader_.poses, owns_pose | pose_due | is_child, inspect);
  });

  if (has_velocities_) {
    each_run(delta, type_of<Velocity>(), [&](const ChangedRows& changed) {
      if (changed.after != nullptr) {
        return send_rows<Velocity>(changed, uploader_.velocities, owns_velocity | velocity_due,
                                   [](std::uint32_t, std::uint32_t) {});
      }
      for (const Entity entity : std::span{changed.entities, changed.size}) {
        if (holds(entity) && (holders_[entity.index].state & owns_velocity) == 0)
          make_due(entity, velocity_due);
      }
    });
  }

  for (const std::uint32_t index : std::exchange(due_, {})) send_due(now, holders_[index]);
  const LookValue nothing;
  for (const std::uint32_t row : std::exchange(freed_, {})) {
    if (row < rows_.size() && !rows_[row].entity) uploader_.looks.add(range_, row, &nothing);
  }
}

void Follower::send_due(const Snapshot& now, Holder& holder) {
  const auto is = [state = holder.state](State bit) { return (state & bit) != 0; };
  holder.state &= ~(all_due | is_new | jumps);
  const Rows::Row& row = rows_[holder.row];
  const Entity entity = row.entity;

  if (is(pose_due)) {
    const auto* derived = now.try_get<WorldTransform>(entity);
    const auto [pose, shear] = derived ? to_pose(derived->matrix) : ShearedPose{now.get<Transform>(entity)};
    uploader_.poses.add(range_, holder.row, &pose);
    may_mirror_ = may_mirror_ || has_negative_scale(pose);
    const bool has_shear = shear != glm::vec3{0};
    if (has_shear || (is(is_sheared) && !is(is_new))) uploader_.shears.add(range_, holder.row, &shear);
    holder.state &= ~(is_child | is_sheared);
    holder.state |= (derived ? is_child : 0) | (has_shear ? is_sheared : 0);
  }
  if (is(velocity_due)) {
    static constexpr Velocity none{glm::vec3{0}, glm::vec3{0}};
    const Velocity* velocity = has_velocities_ ? now.try_get<Velocity>(entity) : nullptr;
    if (velocity || !is(is_new)) uploader_.velocities.add(range_, holder.row, velocity ? velocity : &none);
  }
  if (is(look_due)) {
    const auto& drawn = now.get<Drawn>(entity);
    const std::uint32_t orders =
        (is(is_new) ? is_new_bit : 0) | (is(jumps) ? jumps_bit : 0) | (is(tint_due) ? 0 : keeps_tint_bit);
    const LookValue look{row.slot, row.look, flags_of(drawn, now.try_get<GpuOwned>(entity)) | orders,
                         glm::packHalf2x16({drawn.tint.r, drawn.tint.g}),
                         glm::packHalf2x16({drawn.tint.b, drawn.tint.a})};
    uploader_.looks.add(range_, holder.row, &look);
  }
}

}  // namespace orrery::render
