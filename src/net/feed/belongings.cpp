#include "net/feed/belongings.hpp"

#include <algorithm>

#include <orrery/host/players.hpp>
#include <orrery/host/views.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::protocol {

void Belongings::follow(const Delta& delta) {
  const Game game = delta.after().game();
  bool has_changed = false;
  if (game.knows(type_of<Parent>())) {
    delta.each<Parent>([&](Entity child, const Parent* before, const Parent* after) {
      if (before) children_.erase({before->entity, child});
      if (after) children_.emplace(after->entity, child);
      has_changed = true;
    });
  }
  if (!game.knows(type_of<PlayerSeat>())) return;
  if (game.knows(type_of<OwnedBy>()))
    delta.each(type_of<OwnedBy>(), [&](const ChangedRows&) { has_changed = true; });
  const auto note = [&](Entity, const PlayerSeat&) { has_changed = true; };
  delta.added<PlayerSeat>(note);
  delta.removed<PlayerSeat>(note);
  if (has_changed) find_owners(delta.after());
}

void Belongings::find_owners(const Snapshot& world) {
  const bool has_gifts = world.game().knows(type_of<OwnedBy>());
  const auto decides = [&](Entity entity) {
    return world.has<PlayerSeat>(entity) || (has_gifts && world.has<OwnedBy>(entity));
  };
  std::vector<std::pair<Entity, Entity>> all;
  const auto add_tree = [&](Entity root) {
    const Entity owner = owner_of(world, root);
    descend(root, [&](Entity entity) {
      if (entity != root && decides(entity)) return false;
      all.emplace_back(owner, entity);
      return owner != Entity{};
    });
  };
  world.each([&](Entity entity, With<PlayerSeat>) { add_tree(entity); });
  if (has_gifts) world.each([&](Entity entity, With<OwnedBy>, Without<PlayerSeat>) { add_tree(entity); });
  std::ranges::sort(all);
  owners_.clear();
  owned_.clear();
  for (const auto& [owner, entity] : all) {
    if (!owner) continue;
    owners_.push_back(owner);
    owned_.push_back(entity);
  }
}

std::span<const Entity> Belongings::of(Entity player) const {
  const auto range = std::ranges::equal_range(owners_, player);
  return std::span{owned_}.subspan(static_cast<std::size_t>(range.begin() - owners_.begin()), range.size());
}

void Belongings::descend(Entity root, FunctionRef<bool(Entity)> visit) const {
  if (!visit(root)) return;
  std::vector<Entity> open;
  for (Entity parent = root;; open.pop_back()) {
    for (auto link = children_.lower_bound({parent, {}}); link != children_.end() && link->first == parent;
         ++link) {
      // An entity has one parent, so a cycle can only come back to the root.
      if (link->second != root && visit(link->second)) open.push_back(link->second);
    }
    if (open.empty()) return;
    parent = open.back();
  }
}

}  // namespace orrery::protocol
