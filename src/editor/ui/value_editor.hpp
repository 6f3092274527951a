#pragma once

#include <functional>
#include <optional>
#include <orrery/core/world_view.hpp>
#include <span>
#include <string>

#include "editor/ui/context.hpp"

namespace orrery::editor {

/// One change that the user made to a record.
struct ValueEdit {
  std::string field;
  /// Makes it in a record of that type, and leaves the rest as it is. Call it in the same frame.
  std::function<void(void* record)> apply;
};

/// Shows a row for each field of one or more records of a type, with the descriptions and ranges that the
/// world's game gives. It changes none of them. A drag gives an edit in each frame, and lasts for as long as
/// `ImGui::IsAnyItemActive`. Put it between `ImGui::BeginDisabled` and `EndDisabled` to only show.
std::optional<ValueEdit> edit_values(Context& context, const WorldView& world, const Type& type,
                                     std::span<const void* const> records);

}  // namespace orrery::editor
