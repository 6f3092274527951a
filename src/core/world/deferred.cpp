#include "core/world/deferred.hpp"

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

void Deferred::cancel(const Editor& editor, Scope::Mark mark) noexcept {
  for (; reserved_.size() > mark.reserved; reserved_.pop_back()) {
    if (editor.is_reserved(reserved_.back())) editor.free_id(reserved_.back().index);
  }
  commands.cancel_from(mark.commands);
  touched_.clear();
  commands_in_touched_ = 0;
}

}  // namespace orrery::detail
