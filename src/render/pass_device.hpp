#pragma once

#include "scene/pass_device.hpp"

namespace orrery::render {

/// One that draws nothing, for a game that has passes.
std::unique_ptr<detail::PassDevice> open_pass_device(const Game& game);

}  // namespace orrery::render
