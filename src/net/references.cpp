#include "net/references.hpp"

#include <utility>
#include <vector>

#include "net/rows.hpp"

namespace orrery {

void References::set(Row row, Value sent) {
  erase(row);
  visit_entities(sent.type(), sent.data(), [&](Entity& target) {
    if (target) by_target_.emplace(target, row);
  });
  rows_.emplace(row, Kept{std::move(sent)});
  unresolved_.insert(row);
}

void References::erase(Row row) {
  const auto found = rows_.find(row);
  if (found == rows_.end()) return;
  Kept& kept = found->second;
  visit_entities(kept.sent.type(), kept.sent.data(),
                 [&](Entity& target) { by_target_.erase({target, row}); });
  hash_ -= kept.hash;
  rows_.erase(found);
  unresolved_.erase(row);
}

void References::target_came_or_went(Entity target) {
  for (auto link = by_target_.lower_bound({target, Row{}}); link != by_target_.end() && link->first == target;
       ++link) {
    unresolved_.insert(link->second);
  }
}

void References::resolve(World& world, const IdMap& ids) {
  protocol::RowHasher row_hash;
  std::vector<Entity> absent;  // For each reference in turn: its target if that is out of view, or else null.
  for (const Row& row : unresolved_) {
    Kept& kept = rows_.at(row);
    const Type& type = kept.sent.type();
    const Entity holder = ids.local(row.holder);

    Value mapped = kept.sent;
    absent.clear();
    visit_entities(type, mapped.data(), [&](Entity& target) {
      const Entity local = ids.local(target);
      absent.push_back(local ? Entity{} : target);
      target = local;
    });
    world.set(holder, std::move(mapped));

    Value held{type, world.get(holder, type)};
    std::size_t place = 0;
    visit_entities(type, held.data(), [&](Entity& target) {
      target = target ? ids.server(target) : absent.at(place);
      ++place;
    });
    hash_ -= kept.hash;
    kept.hash = row_hash(row.holder, row.component, type, held.data());
    hash_ += kept.hash;
  }
  unresolved_.clear();
}

}  // namespace orrery
