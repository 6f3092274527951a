#include "records.hpp"

#include <format>
#include <glm/packing.hpp>

#include "gpu.hpp"
#include "shaders.hpp"
#include "wgsl_struct.hpp"

namespace orrery {
namespace {

std::string constant(std::string_view name, auto value) {
  return std::format("const {} = {}u;\n", name, static_cast<std::uint32_t>(value));
}

}  // namespace

glm::vec4 Instance::tint() const { return {glm::unpackHalf2x16(tint_rg), glm::unpackHalf2x16(tint_ba)}; }

std::string instance_wgsl() {
  using namespace instance_flags;
  return render::wgsl_struct<Instance>("Instance") + constant("no_look", no_look) +
         constant("flag_hidden", hidden) + constant("flag_unlit", unlit) +
         constant("flag_casts_shadow", casts_shadow) + constant("flag_faces_camera", faces_camera) +
         constant("flag_owns_transform", owns_transform) + constant("flag_owns_velocity", owns_velocity) +
         constant("flag_owns_tint", owns_tint) + constant("flag_tag_shift", tag_shift) +
         render::shaders::instance;
}

std::string render::wgsl_records() {
  return wgsl_struct<PreviousRecord>("Previous") + wgsl_struct<PlacedRecord>("Placed") +
         wgsl_struct<SpanRecord>("Span") + wgsl_struct<BatchRecord>("Batch") +
         wgsl_struct<ViewRecord>("View") + wgsl_struct<PartRecord>("Part") + wgsl_struct<DrawRecord>("Draw") +
         wgsl_struct<CornerRecord>("Corner") + wgsl_struct<CommandRecord>("Command") +
         constant("workgroup_size", Gpu::workgroup_size) + constant("is_new_bit", is_new_bit) +
         constant("jumps_bit", jumps_bit) + constant("keeps_tint_bit", keeps_tint_bit) +
         constant("solid_layer", Layer::solid) + constant("see_through_layer", Layer::see_through) +
         constant("shadow_layer", Layer::shadow) + constant("inside", Fit::inside) +
         constant("across", Fit::across) + constant("beyond", Fit::beyond) +
         constant("lists_per_batch", lists_per_batch) +
         constant("vertices_per_clipped_triangle", vertices_per_clipped_triangle) +
         std::format("const opaque = {};\n", opaque);
}

}  // namespace orrery
