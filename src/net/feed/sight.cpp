#include "net/feed/sight.hpp"

#include <orrery/scene/components.hpp>

#include "net/wire/layout.hpp"

namespace orrery::protocol {

Sight::Sight(const Game& game) : limits_(view_limits_of(game)) {
  if (limits_.distance) grid_.emplace(*limits_.distance);
  for (const ViewRule& rule : limits_.rules) ruled_.push_back(game.query({.with = {rule.component->name}}));
  if (!limits_.place) return;
  for (const Layout layout{sent_type(game, *limits_.place), 0}; const Slot& slot : layout.slots) {
    if (axes_.size() < 3 && (slot.type->kind == Kind::f32 || slot.type->kind == Kind::f64))
      axes_.emplace_back(slot.offset, slot.type->kind == Kind::f64);
  }
}

void Sight::follow(const Delta& delta, std::size_t indices) {
  if (!grid_) return;
  grid_->begin_round(indices);
  in_trees_.make_room(indices);
  limits_.place ? follow_own_places(delta) : follow_transforms(delta);
  grid_->end_round();
}

void Sight::follow_own_places(const Delta& delta) {
  const std::size_t stride = limits_.place->size;
  delta.each(*limits_.place, [&](const ChangedRows& rows) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!rows.after) {
        grid_->remove(rows.entities[row].index);
        continue;
      }
      const auto along = [&](std::size_t axis) {
        if (axis >= axes_.size()) return 0.0F;
        const void* number = static_cast<const std::byte*>(rows.after) + row * stride + axes_[axis].first;
        return axes_[axis].second ? static_cast<float>(*static_cast<const double*>(number))
                                  : *static_cast<const float*>(number);
      };
      grid_->place(rows.entities[row].index, {along(0), along(1), along(2)});
    }
  });
}

void Sight::follow_transforms(const Delta& delta) {
  const Game game = delta.after().game();
  if (!game.knows(type_of<Transform>())) return;
  if (game.knows(type_of<WorldTransform>())) {
    delta.each<WorldTransform>([&](Entity entity, const WorldTransform*, const WorldTransform* after) {
      if (after) {
        in_trees_.add(entity.index);
        return grid_->place(entity.index, after->matrix[3]);
      }
      in_trees_.remove(entity.index);
      const auto* own = delta.after().try_get<Transform>(entity);
      own ? grid_->place(entity.index, own->position) : grid_->remove(entity.index);
    });
  }
  delta.each<Transform>([&](Entity entity, const Transform*, const Transform* after) {
    if (in_trees_.has(entity.index)) return;
    after ? grid_->place(entity.index, after->position) : grid_->remove(entity.index);
  });
}

bool Sight::ask(const ViewRule& rule, const Snapshot& world, Entity player, Entity entity) try {
  return rule.sees(world, player, entity);
} catch (const std::exception& error) {
  if (fault_.empty()) fault_ = "the view rule for " + rule.component->name + " failed: " + error.what();
  return false;
}

void Sight::find(const Snapshot& world, const Belongings& belongings, Entity player, Nearby& nearby,
                 IndexSet& seen) {
  if (grid_ && player) {
    if (world.alive(player) && grid_->placed().has(player.index)) {
      grid_->find(player.index, nearby);
      std::ranges::transform(grid_->placed().words, nearby.found.words, seen.words.begin(),
                             [](std::uint64_t placed, std::uint64_t near) { return ~placed | near; });
    } else {
      std::ranges::transform(grid_->placed().words, seen.words.begin(), std::bit_not{});
    }
    for (const Entity owned : belongings.of(player)) seen.add(owned.index);
  } else {
    seen.fill(true);
  }
  for (std::size_t at = 0; at < ruled_.size(); ++at) {
    for (const Entity entity : world.entities(ruled_[at])) {
      // A rule is not asked about what is out of sight anyway.
      bool any_seen = false;
      belongings.descend(entity, [&](Entity part) { return !(any_seen |= seen.has(part.index)); });
      if (!any_seen || ask(limits_.rules[at], world, world.alive(player) ? player : Entity{}, entity))
        continue;
      belongings.descend(entity, [&](Entity part) {
        seen.remove(part.index);
        return true;
      });
    }
  }
}

}  // namespace orrery::protocol
