#include "uploader.hpp"

#include <utility>

#include "shaders.hpp"

namespace orrery::render {

void Stream::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    if (room_ == 0) {
      end_ = chunks_.emplace_back(staging_.take()).bytes;
      room_ = Staging::chunk_bytes;
    }
    const std::size_t size = std::min(room_, bytes.size());
    put(bytes.data(), size);
    bytes = bytes.subspan(size);
  }
}

std::vector<std::uint32_t> Stream::places(std::uint32_t stamp) const {
  const bool as_ranges = 2 * runs_.size() < size_;
  std::vector<std::uint32_t> places{stamp};
  places.reserve(1 + std::min(2 * runs_.size(), size_));
  for (std::size_t at = 0; at < runs_.size(); ++at) {
    const Run& run = runs_[at];
    const std::uint32_t first = run.range->first() + run.row;
    if (as_ranges) {
      places.insert(places.end(), {run.first_value, first});
      continue;
    }
    const std::size_t end = at + 1 < runs_.size() ? runs_[at + 1].first_value : size_;
    for (std::uint32_t value = run.first_value; value < end; ++value)
      places.push_back(first + value - run.first_value);
  }
  return places;
}

Uploader::Uploader(Gpu& gpu, InstanceBuffer& instances)
    : gpu_{gpu},
      instances_{instances},
      shader_{gpu.shader(shaders::scatter)},
      layout_{gpu.layout({storage_entry(WGPUShaderStage_Compute), storage_entry(WGPUShaderStage_Compute),
                          storage_entry(WGPUShaderStage_Compute, true),
                          storage_entry(WGPUShaderStage_Compute, true)})} {}

void Uploader::send(std::uint32_t stamp) {
  if (size() == 0 && instances_.is_laid_out()) return;
  const Encoder encoder = gpu_.encoder();
  scatter(encoder, moves, 0);
  instances_.lay_out(encoder);
  // The looks clear a new record's other fields and the stamp of one that jumped: hence this order.
  for (Stream* stream : {&poses, &looks, &velocities, &shears}) scatter(encoder, *stream, stamp);
  gpu_.submit(encoder);
}

void Uploader::scatter(WGPUCommandEncoder encoder, Stream& stream, std::uint32_t stamp) {
  if (stream.size_ == 0) return;
  const std::vector<std::uint32_t> places = stream.places(stamp);
  const std::size_t count = std::exchange(stream.size_, 0);
  std::vector<Staging::Chunk> chunks = std::exchange(stream.chunks_, {});
  stream.runs_.clear();
  stream.room_ = 0;

  const WGPUBindGroupEntry values = stream.values_.reserve(gpu_, count * stream.value_bytes_);
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    const std::size_t offset = chunk * Staging::chunk_bytes;
    gpu_.staging().send(std::move(chunks[chunk]), std::min(Staging::chunk_bytes, values.size - offset),
                        values.buffer, offset);
  }
  if (stream.pipeline_ == nullptr) stream.pipeline_ = gpu_.compute_pipeline(shader_, stream.entry_, layout_);
  gpu_.dispatch(
      encoder, stream.pipeline_, Gpu::workgroups_for(count),
      {values, stream.places_.send(gpu_, std::span{places}), instances_.instances(), instances_.previous()});
}

}  // namespace orrery::render
