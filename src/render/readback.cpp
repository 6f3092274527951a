#include "readback.hpp"

namespace orrery {

struct render::PendingRead {
  std::shared_ptr<Gpu> gpu;
  Buffer copy = {};  ///< Null once it is in `records`.
  Mapped mapped = {};
  std::vector<Entity> entities = {};
  std::vector<Instance> records = {};
};

Readback render::start_readback(std::shared_ptr<Gpu> gpu, const Follower& follower) {
  auto read = std::make_shared<PendingRead>(std::move(gpu));
  const Rows& rows = follower.rows();
  if (rows.size() == 0) return Readback{std::move(read)};
  read->entities.reserve(rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) read->entities.push_back(rows[row].entity);

  const WGPUBindGroupEntry range = follower.range().binding();
  read->copy = read->gpu->buffer("a readback", range.size, WGPUBufferUsage_MapRead);
  const Encoder encoder = read->gpu->encoder();
  wgpuCommandEncoderCopyBufferToBuffer(encoder, range.buffer, range.offset, read->copy, 0, range.size);
  read->gpu->submit(encoder);
  read->mapped = read->gpu->map(read->copy, WGPUMapMode_Read);
  return Readback{std::move(read)};
}

bool Readback::ready() const {
  if (read_->copy == nullptr) return true;
  read_->gpu->poll();
  return *read_->mapped;
}

const std::vector<Instance>& Readback::records() const {
  if (read_->copy != nullptr) {
    read_->gpu->await(read_->mapped);
    const std::size_t count = read_->entities.size();
    const auto* first =
        static_cast<const Instance*>(wgpuBufferGetConstMappedRange(read_->copy, 0, count * sizeof(Instance)));
    read_->records.assign(first, first + count);
    read_->copy = {};
  }
  return read_->records;
}

const std::vector<Entity>& Readback::entities() const { return read_->entities; }

GpuResults Readback::results() const {
  using namespace instance_flags;
  GpuResults results;
  const std::vector<Instance>& all = records();
  for (std::size_t row = 0; row < all.size(); ++row) {
    const Instance& record = all[row];
    if (!entities()[row] || (record.flags & (owns_transform | owns_velocity | owns_tint)) == 0) continue;
    results.entities.push_back({entities()[row],
                                {record.position, record.rotation, record.scale},
                                {record.velocity, record.angular_velocity},
                                record.tint()});
  }
  return results;
}

}  // namespace orrery
