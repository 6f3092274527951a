#pragma once

namespace orrery::editor {

/// Once, in a new ImGui context.
void add_font();
/// Between frames. `scale` is 1 on a display of 96 dots an inch.
void apply_theme(float scale);

}  // namespace orrery::editor
