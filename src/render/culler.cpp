#include "culler.hpp"

#include <cstring>

#include "shaders.hpp"

namespace orrery::render {
namespace {

constexpr std::uint64_t word = sizeof(std::uint32_t);

/// The part of a frame that the CPU knows: which draws there may be, and where their lists lie.
struct Plan {
  std::vector<BatchRecord> batches;
  std::vector<DrawRecord> records;
  std::vector<IndirectDraw> draws;
  std::uint32_t slots = 0;

  void add(const GpuModel& model, bool mirrored, std::uint32_t size) {
    if (size == 0) return;
    const std::uint32_t batch = batch_of(model.index, mirrored);
    const Bounds& bounds = model.bounds;
    const std::uint32_t lists = model.triangles <= max_clipped_triangles ? lists_per_batch : viewers;
    batches[batch] = {.centre = bounds.centre(),
                      .first = slots,
                      .half_size = bounds.size() / 2.0F,
                      .size = size,
                      .lists = lists};
    for (std::uint32_t list = 0; list < lists; ++list) {
      const bool clipped = list >= viewers;
      for (const GpuPart& part : model.parts) {
        draws.push_back({&part, static_cast<Viewer>(list % viewers), mirrored != part.mirrored, clipped,
                         slots * word, records.size() * sizeof(CommandRecord)});
        const std::uint32_t per_triangle = clipped ? vertices_per_clipped_triangle : 3;
        records.push_back({part.mesh->index_count / 3 * per_triangle, batch * lists_per_batch + list});
      }
      slots += size;
    }
  }
};

}  // namespace

Culler::Culler(Gpu& gpu)
    : gpu_{gpu},
      cull_{gpu.compute_pipeline(gpu.shader(shaders::cull), "cull")},
      write_commands_{gpu.compute_pipeline(gpu.shader(shaders::commands), "write_commands")} {}

DrawList Culler::cull(WGPUCommandEncoder encoder, const InstanceBuffer& instances, const GpuModels& models,
                      const WGPUBindGroupEntry& views) {
  lists_ = instances.size() == 0 ? 0 : models.batches() * lists_per_batch;
  if (lists_ == 0) return {};
  Plan plan{.batches = std::vector<BatchRecord>(models.batches())};
  for (const auto& [key, model] : models.all()) {
    for (const bool mirrored : {false, true})
      plan.add(model, mirrored, instances.batch_size(batch_of(model.index, mirrored)));
  }

  const WGPUBindGroupEntry counts = counts_.reserve(gpu_, lists_ * word);
  wgpuCommandEncoderClearBuffer(encoder, counts_, 0, counts.size);
  gpu_.dispatch(encoder, cull_, instances.slots(),
                {instances.binding(), views, batches_.assign(gpu_, std::move(plan.batches)), counts,
                 slots_.reserve(gpu_, plan.slots * word)});
  gpu_.dispatch(encoder, write_commands_, plan.draws.size(),
                {draws_.assign(gpu_, std::move(plan.records)), counts,
                 commands_.reserve(gpu_, plan.draws.size() * sizeof(CommandRecord))});
  counts_readback_.reserve(gpu_, counts.size);
  wgpuCommandEncoderCopyBufferToBuffer(encoder, counts_, 0, counts_readback_, 0, counts.size);
  return {slots_, commands_, std::move(plan.draws)};
}

std::size_t Culler::read_visible() {
  if (lists_ == 0) return 0;
  std::vector<std::uint32_t> counts(lists_);
  gpu_.read(counts_readback_,
            [&](const std::uint8_t* bytes) { std::memcpy(counts.data(), bytes, lists_ * word); });
  std::size_t visible = 0;
  for (auto list = static_cast<std::size_t>(Viewer::camera); list < lists_; list += viewers)
    visible += counts[list];
  return visible;
}

}  // namespace orrery::render
