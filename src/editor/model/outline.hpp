#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <orrery/core/snapshot.hpp>

namespace orrery::editor {

/// Its `Name`, or else its id in the scene file, or else its number.
std::string label_of(const WorldView& world, Entity entity);

/// In the order of their ids, which is also that of `Scene::of`.
std::vector<Entity> all_entities(const WorldView& world);

/// A world's hierarchy as a list of the rows that are visible. Siblings are in the order of their ids. It
/// keeps no record for each row, so following an edit costs what the edit did, and not what the world holds.
class Outline {
 public:
  struct Row {
    Entity entity;
    std::uint32_t depth = 0;
    bool has_children = false;
    bool expanded = false;

    friend bool operator==(const Row&, const Row&) = default;
  };

  /// Catches up with any world whose `Children` are up to date, also one of another game.
  void follow(const Snapshot& world);

  std::size_t size() const;
  /// Throws for an index past the end.
  Row row(std::size_t index) const;
  /// Nothing for an entity that is not visible.
  std::optional<std::size_t> index_of(Entity entity) const;
  /// The entities of the rows from one to the other, with both, or `to` alone if `from` is not visible.
  std::vector<Entity> range(Entity from, Entity to) const;

  void expand(Entity entity, bool expanded);
  /// Expands its ancestors.
  void reveal(Entity entity);

  /// While the text is not empty, the rows are the entities whose label holds it, in either case, as a flat
  /// list.
  void search(std::string text);
  const std::string& search() const { return search_; }

 private:
  /// Rows that are neighbours both in the list and among their siblings.
  struct Run {
    std::size_t row;
    Entity parent;
    std::size_t first_sibling;
    std::size_t size;
    std::uint32_t depth;
  };

  bool belongs_on_top(Entity entity) const;
  std::span<const Entity> listed_under(Entity parent) const;
  void list_afresh();
  void relist(std::vector<Entity> doubted);
  void cut_into_runs();

  Snapshot world_;
  bool has_world_ = false;
  std::string search_;
  std::u32string folded_search_;
  std::vector<Entity> top_;  ///< The roots, or the matches of a search. Sorted.
  std::set<Entity> expanded_;
  std::vector<Run> runs_;
};

}  // namespace orrery::editor
