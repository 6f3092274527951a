#include "core/world/deferred.hpp"

#include <ranges>

namespace orrery::detail {

Entity Deferred::reserve(const Editor& editor) {
  reserved_.emplace_back();
  return reserved_.back() = editor.reserve();
}

bool Deferred::touches(Entity entity, const Type& type) {
  for (const CommandBuffer::Command& command : commands.commands().subspan(commands_in_touched_)) {
    if (command.type && command.entity) touched_.emplace(command.entity, command.type);
  }
  commands_in_touched_ = commands.commands().size();
  return touched_.contains({entity, &type});
}

void Deferred::cancel(const Editor& editor) noexcept {
  for (const Entity entity : std::views::reverse(reserved_)) {
    if (editor.is_reserved(entity)) editor.free_id(entity.index);
  }
}

}  // namespace orrery::detail
