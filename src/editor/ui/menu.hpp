#pragma once

#include <imgui.h>

#include <orrery/core/function_ref.hpp>

namespace orrery::editor {

/// Goes through a list of commands, either to show them in a menu or to look for their keys. So a command,
/// its key and when it is allowed are written once.
class Menu {
 public:
  enum class Pass : std::uint8_t {
    drawing,
    all_keys,
    control_keys,  ///< While a game or a text box has the others.
    no_keys,       ///< During a dialog or a drag.
  };

  explicit Menu(Pass pass) : pass_{pass} {}

  /// True if the user has chosen it.
  [[nodiscard]] bool item(const char* label, ImGuiKeyChord keys = 0, bool is_allowed = true,
                          bool is_ticked = false) const;
  /// More keys for an item, which no menu shows.
  [[nodiscard]] bool keys(ImGuiKeyChord keys, bool is_allowed = true) const;
  void submenu(const char* label, FunctionRef<void()> items, bool is_allowed = true) const;
  void separator() const;
  [[nodiscard]] bool is_drawn() const { return pass_ == Pass::drawing; }

 private:
  Pass pass_;
};

}  // namespace orrery::editor
