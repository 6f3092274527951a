#pragma once

/// The controls of time.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace orrery::editor {

class Simulation;

enum class Icon : std::uint8_t { play, pause, stop, step, step_back, restart };

/// `id` names it for ImGui. A `label` stands beside the icon. True when clicked.
bool icon_button(const char* id, Icon icon, std::string_view tip, std::string_view label = {},
                 bool is_lit = false);

/// A bar to the window's right edge, with a line at each of the `marks`. While it is held, it gives the
/// place under the pointer.
std::optional<std::uint64_t> scrubber(std::uint64_t place, std::uint64_t first, std::uint64_t last,
                                      const std::string& caption, std::span<const std::uint64_t> marks = {});

/// Pause, step, restart, speed and the timeline, on the rest of the line. With no simulation they are greyed.
void transport(Simulation* simulation, bool names_shortcuts = false);

}  // namespace orrery::editor
