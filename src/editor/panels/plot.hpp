#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>
#include <optional>

namespace orrery::editor {

class MeasureLog;

/// Of A and of B. People who confuse red and green can tell them apart.
inline constexpr std::array<ImU32, 2> side_colours{IM_COL32(96, 170, 255, 255), IM_COL32(255, 170, 60, 255)};

/// A plot for each measure, with a line for each side and a mark at `tick`. They fill the rest of the window.
/// While one is held, it gives the tick under the pointer.
std::optional<std::uint64_t> plot_measures(const MeasureLog& log, std::uint64_t tick);

}  // namespace orrery::editor
