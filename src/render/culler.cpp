#include "culler.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "cameras.hpp"
#include "shaders.hpp"
#include "shown_world.hpp"

namespace orrery::render {
namespace {

constexpr std::uint64_t word = sizeof(std::uint32_t);

/// What the worlds of a round may ask of one look.
struct Demand {
  std::uint32_t instances = 0;
  bool faded = false;
  bool mirrored = false;
  bool shadows = false;
};

std::map<std::uint32_t, Demand> demands_of(const Round& round) {
  std::map<std::uint32_t, Demand> demands;
  for (const Shot& shot : round.shots) {
    for (const auto& [look, uses] : shot.world->follower().rows().uses()) {
      Demand& demand = demands[look];
      demand.instances += uses.count;
      demand.faded |= uses.faded > 0;
      demand.mirrored |= shot.world->may_mirror();
      demand.shadows |= shot.shadows;
    }
  }
  return demands;
}

/// The part of a round that the CPU knows: which draws there may be, and where their lists lie.
class Plan {
 public:
  Plan(const Round& round, const Looks& looks) : batches(looks.end()), is_tiled_{round.shots.size() > 1} {
    for (const auto& [look, demand] : demands_of(round)) add_batch(looks[look], demand);
  }

  std::vector<BatchRecord> batches;
  std::vector<DrawRecord> records;
  std::vector<IndirectDraw> draws;
  std::uint64_t list_words = 0;

 private:
  void add_batch(const Look& look, const Demand& demand) {
    const bool see_through = std::ranges::any_of(look.parts, &GpuPart::see_through);
    batches[look.index] = {.centre = look.bounds.centre(),
                           .first = static_cast<std::uint32_t>(list_words),
                           .half_size = look.bounds.size() / 2.0F,
                           .size = demand.instances,
                           .see_through = see_through ? 1U : 0U};
    add_lists(look, demand, Layer::solid);
    if (see_through || demand.faded) add_lists(look, demand, Layer::see_through);
    if (demand.shadows) add_lists(look, demand, Layer::shadow);
  }

  void add_lists(const Look& look, const Demand& demand, Layer layer) {
    for (const Fit fit : {Fit::inside, Fit::across, Fit::beyond}) {
      if (fit != Fit::inside && !is_tiled_) break;
      if (fit == Fit::beyond && look.triangles > max_clipped_triangles) break;
      add_list(look, demand, layer, fit, false);
      if (demand.mirrored) add_list(look, demand, layer, fit, true);
    }
  }

  void add_list(const Look& look, const Demand& demand, Layer layer, Fit fit, bool mirrored) {
    const std::uint32_t list = list_number(layer, fit, mirrored);
    batches[look.index].lists |= 1U << list;
    for (const GpuPart& part : look.parts) {
      if (layer == Layer::see_through && !part.see_through && !demand.faded) continue;
      draws.push_back({&part, layer, fit, mirrored != part.mirrored, list_words * word,
                       records.size() * sizeof(CommandRecord)});
      const std::uint32_t per_triangle = fit == Fit::beyond ? vertices_per_clipped_triangle : 3;
      records.push_back({part.mesh->index_count / 3 * per_triangle, look.index * lists_per_batch + list});
    }
    list_words += demand.instances;
  }

  bool is_tiled_;
};

Buffer make_counter(Gpu& gpu) {
  return gpu.buffer("the visible count", word, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
}

}  // namespace

Culler::Culler(Gpu& gpu, const InstanceBuffer& instances, const Looks& looks)
    : gpu_{gpu},
      instances_{instances},
      looks_{looks},
      cull_{gpu.compute_pipeline(gpu.shader(shaders::cull), "cull")},
      write_commands_{gpu.compute_pipeline(gpu.shader(shaders::commands), "write_commands")},
      seen_in_frame_{make_counter(gpu)},
      seen_in_pick_{make_counter(gpu)} {}

DrawList Culler::cull(WGPUCommandEncoder encoder, const Round& round) {
  DrawList list{.placed = instances_.placed(), .views = views_.assign(gpu_, make_views(round))};
  Plan plan{round, looks_};
  if (plan.draws.empty()) return list;

  std::vector<SpanRecord> spans;
  spans.reserve(round.shots.size());
  std::uint32_t workgroups = 0;
  for (const Shot& shot : round.shots) {
    const InstanceBuffer::Range& range = shot.world->follower().range();
    const auto [stamp, blend] = shot.world->blending();
    spans.push_back({workgroups, range.first(), range.size(), stamp, blend, shot.shadows ? 1U : 0U,
                     shot.culling ? 1U : 0U});
    workgroups += static_cast<std::uint32_t>(Gpu::workgroups_for(range.size()));
  }

  const bool is_pick = round.shots[0].only_pixel.has_value();
  if (!is_pick && !std::exchange(has_counted_, true))
    wgpuCommandEncoderClearBuffer(encoder, seen_in_frame_, 0, word);
  const WGPUBindGroupEntry counts = counts_.reserve(gpu_, (plan.batches.size() * lists_per_batch + 1) * word);
  wgpuCommandEncoderClearBuffer(encoder, counts_, 0, counts.size);
  const WGPUBindGroupEntry batches = batches_.assign(gpu_, std::move(plan.batches));
  gpu_.dispatch(encoder, cull_, workgroups,
                {instances_.instances(), instances_.previous(), spans_.assign(gpu_, std::move(spans)),
                 list.views, batches, counts, lists_.reserve(gpu_, plan.list_words * word), list.placed});
  gpu_.dispatch(encoder, write_commands_, Gpu::workgroups_for(plan.draws.size()),
                {draws_.assign(gpu_, std::move(plan.records)), counts, batches,
                 commands_.reserve(gpu_, plan.draws.size() * sizeof(CommandRecord)),
                 whole(is_pick ? seen_in_pick_ : seen_in_frame_)});
  list.lists = lists_;
  list.commands = commands_;
  list.draws = std::move(plan.draws);
  return list;
}

std::size_t Culler::count_visible() {
  if (!has_counted_) return 0;
  const Buffer copy = gpu_.buffer("the visible count", word, WGPUBufferUsage_MapRead);
  const Encoder encoder = gpu_.encoder();
  wgpuCommandEncoderCopyBufferToBuffer(encoder, seen_in_frame_, 0, copy, 0, word);
  gpu_.submit(encoder);
  std::uint32_t count = 0;
  gpu_.read(copy, [&count](const std::uint8_t* bytes) { std::memcpy(&count, bytes, word); });
  return count;
}

}  // namespace orrery::render
