#include "records.hpp"

#include <format>

#include "wgsl_struct.hpp"

namespace orrery::render {

std::string wgsl_records() {
  const auto constant = [](std::string_view name, std::uint32_t value) {
    return std::format("const {} = {}u;\n", name, value);
  };
  return wgsl_struct<InstanceRecord>("Instance") + wgsl_struct<BatchRecord>("Batch") +
         wgsl_struct<ViewRecord>("View") + wgsl_struct<PartRecord>("Part") + wgsl_struct<DrawRecord>("Draw") +
         wgsl_struct<CornerRecord>("Corner") + wgsl_struct<CommandRecord>("Command") +
         constant("no_batch", no_batch) + constant("viewers", viewers) +
         constant("camera", static_cast<std::uint32_t>(Viewer::camera)) +
         constant("sun", static_cast<std::uint32_t>(Viewer::sun)) +
         constant("lists_per_batch", lists_per_batch) +
         constant("vertices_per_clipped_triangle", vertices_per_clipped_triangle);
}

}  // namespace orrery::render
