#pragma once

#include <orrery/core/notes.hpp>
#include <vector>

#include "editor/ui/value_editor.hpp"

namespace orrery::editor {

/// The payload of a drag from the hierarchy: the `Entity` under the pointer.
inline constexpr const char* entity_payload = "entity";

/// The same part of each of the records that `edit_values` shows.
struct ValuePlace {
  [[nodiscard]] const void* first() const { return values.front(); }
  [[nodiscard]] bool is_mixed() const;
  /// A field, or an element of a vector or an array.
  [[nodiscard]] ValuePlace part(const Type& part_type, std::size_t offset) const;
  /// Of a list or an optional, all of which must have it.
  [[nodiscard]] ValuePlace element(std::size_t index) const;

  /// Makes this the frame's edit.
  void change(std::function<void(void* value)> how) const;
  void set(Value value) const;

  Context* context;
  const WorldView* world;
  std::optional<ValueEdit>* edit;
  const Type* type;
  std::vector<const void*> values;
  std::function<void*(void* record)> reach;  ///< Null where a list is too short.
  std::string field = {};                    ///< The outermost.
  const FieldNotes* notes = nullptr;
  bool is_colour = false;
};

/// The widget for a value that fits on one line, as wide as what is left of it.
void edit_leaf(const ValuePlace& place);

}  // namespace orrery::editor
