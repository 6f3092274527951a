#pragma once

#include <orrery/render/compute.hpp>

#include "follower.hpp"

namespace orrery::render {

/// Starts to copy a world's range as it is after all that has been submitted.
Readback start_readback(std::shared_ptr<Gpu> gpu, const Follower& follower);

}  // namespace orrery::render
