#include <orrery/host/transfer.hpp>

#include <unordered_set>

#include <orrery/agents/work.hpp>
#include <orrery/host/players.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "agents/outside.hpp"
#include "host/budget.hpp"

namespace orrery {
namespace {

void require_new_players(const World& from, std::span<const Entity> leaving, const World& to) {
  if (!from.game().knows(type_of<PlayerSeat>())) return;
  for (const Entity entity : leaving) {
    const PlayerSeat* seat = from.try_get<PlayerSeat>(entity);
    if (seat && find_player(to, seat->id)) {
      throw Error{Code::invalid_argument,
                  "the player '" + seat->id + "' is already there. Let that one leave first"};
    }
  }
}

std::vector<Handle> carry(std::span<const Entity> roots, World& from, World& to, Transfer how) {
  const std::vector<Entity> leaving = with_descendants(from, roots);
  std::vector<Handle> arrived = copy_trees(roots, from, to);
  carry_signals(from, leaving, to, arrived, how == Transfer::move);
  if (how == Transfer::move) {
    for (const Entity root : roots) detach(from, root, Keep::transform);
    from.despawn_many(leaving);
  }
  return arrived;
}

}  // namespace

std::vector<Handle> transfer(std::span<const Handle> roots, World& from, World& to, Transfer how,
                             const Budget& budget) {
  if (&from == &to && how == Transfer::move) {
    throw Error{Code::invalid_argument, "cannot move entities to the world that they are in. Name another"};
  }
  std::unordered_set<Entity> listed;
  for (const Handle root : roots) {
    from.types_of(root);  // It throws for a handle that is dead or from another world.
    if (!listed.insert(root).second)
      throw Error{Code::invalid_argument, "entity " + to_string(root) + " is listed twice. List it once"};
  }
  const std::vector<Entity> entities{roots.begin(), roots.end()};
  require_new_players(from, with_descendants(from, entities), to);

  // It is rehearsed on forks, since undoing it in the worlds themselves would cost them their side states.
  {
    World source = from.light_snapshot().fork();
    World target = to.light_snapshot().fork();
    carry(entities, &from == &to ? target : source, target, how);
    detail::require_within(budget, target);
  }
  std::vector<Handle> arrived = carry(entities, from, to, how);
  arrived.resize(roots.size());
  return arrived;
}

}  // namespace orrery
