#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <orrery/core/detail/binding.hpp>

namespace orrery {

namespace detail {
class Rules;
struct Plan;
class Loop;
}  // namespace detail

/// A query by the names of components.
struct QueryTerms {
  std::vector<std::string> write = {};
  std::vector<std::string> read = {};
  std::vector<std::string> optional = {};  ///< Read where present.
  std::vector<std::string> with = {};
  std::vector<std::string> without = {};
};

/// A set of entities, described by their components. It comes from `Game::query`, stays current as archetypes
/// appear, and serves every world of that game.
class Query {
 private:
  friend class Game;
  friend class WorldView;
  Query(const std::shared_ptr<detail::Rules>& rules, const detail::Plan& plan)
      : rules_(rules), plan_(&plan) {}

  std::weak_ptr<detail::Rules> rules_;  ///< Weak, since a system of that game may hold this.
  const detail::Plan* plan_;
};

/// Neighbouring rows of a `Query`. Columns are numbered through `write`, then `read`, then `optional`.
class Rows {
 public:
  Rows(const detail::Plan& plan, const detail::Batch& batch) : plan_(&plan), batch_(&batch) {}

  std::size_t size() const { return batch_->size; }
  std::span<const Entity> entities() const { return {batch_->entities, batch_->size}; }
  const Type& type(std::size_t column) const;
  /// An array of `size()` values, or null for an optional component that these rows lack.
  const void* read(std::size_t column) const;
  /// Throws unless the query writes this column.
  void* write(std::size_t column) const;

 private:
  const detail::Plan* plan_;
  const detail::Batch* batch_;
};

}  // namespace orrery
