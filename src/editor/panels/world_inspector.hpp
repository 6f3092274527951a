#pragma once

#include <optional>
#include <string>

#include <orrery/core/value.hpp>

#include "editor/ui/context.hpp"

namespace orrery::editor {

/// Shows the values of a world that is no document: one entity's, or else the parameters and the resources.
class WorldInspector {
 public:
  struct Change {
    Entity entity;  ///< Null for a resource.
    Value value;
    std::string field;
  };

  /// It changes nothing itself, and gives no change if it `only_reads`.
  std::optional<Change> draw(Context& context, const WorldView& world, bool only_reads);

  Entity entity;

 private:
  void choose_entity(const WorldView& world);

  std::string search_;
};

}  // namespace orrery::editor
