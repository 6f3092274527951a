#pragma once

#include <orrery/core/error.hpp>
#include <orrery/render/compute.hpp>

namespace orrery::render {

/// wgpu's report on a pass and the code that follows it, in the terms of the pass alone:
/// "swarm.wgsl:12: what is wrong", and then the lines in question.
Error shader_error(const std::string& report, const ComputePass& pass);

}  // namespace orrery::render
