#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>

#include <orrery/core/world.hpp>

#include "net/id_map.hpp"

namespace orrery {

/// Keeps a mirror's components that hold entity references. It remembers each as the server sent it, and
/// writes it to the world anew whenever it changes or one of its targets comes or goes.
class References {
 public:
  struct Row {
    Entity holder;  ///< The server's id.
    std::size_t component = 0;

    friend auto operator<=>(const Row&, const Row&) = default;
  };

  /// The row must have been set.
  const Value& sent(Row row) const { return rows_.at(row).sent; }
  void set(Row row, Value sent);
  void erase(Row row);
  void target_came_or_went(Entity target);

  /// Writes every row that the calls above affected.
  void resolve(World& world, const IdMap& ids);
  /// These rows' part of the view's hash, from what `resolve` found in the world after writing.
  std::uint64_t hash() const { return hash_; }

 private:
  struct Kept {
    Value sent;
    std::uint64_t hash = 0;
  };

  std::map<Row, Kept> rows_;
  std::set<std::pair<Entity, Row>> by_target_;
  std::set<Row> unresolved_;
  std::uint64_t hash_ = 0;
};

}  // namespace orrery
