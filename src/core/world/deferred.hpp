#pragma once

#include <set>

#include <orrery/core/detail/loop.hpp>

#include "core/world/command_buffer.hpp"

namespace orrery::detail {

/// The changes that wait for the end of a world's outermost loop.
struct Deferred {
  Deferred(Registry& registry, std::uint64_t lineage) : commands(registry, lineage) {}

  Entity reserve(const Editor& editor);
  /// Whether a waiting command sets or removes this component, so that a later `set` must wait behind it.
  bool touches(Entity entity, const Type& type);
  Scope::Mark mark() const { return {commands.commands().size(), reserved_.size()}; }
  /// Drops what came after the mark, and frees the ids of those spawns that have not happened.
  void cancel(const Editor& editor, Scope::Mark mark) noexcept;

  CommandBuffer commands;

 private:
  std::vector<Entity> reserved_;
  std::set<std::pair<Entity, const Type*>> touched_;
  std::size_t commands_in_touched_ = 0;
};

}  // namespace orrery::detail
