#pragma once

#include <string>
#include <string_view>

namespace orrery {

/// A browser's `KeyboardEvent.code`, "Mouse0" to "Mouse2" (left, middle, right), or "Pointer" for its
/// movement. It takes those in any case, and short names: "w", "1", "left", "shift", "click", "right_click".
/// Throws `Code::invalid_argument` with the nearest name.
std::string key_code(std::string_view name);

}  // namespace orrery
