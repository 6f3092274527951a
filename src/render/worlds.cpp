#include "worlds.hpp"

#include <algorithm>
#include <ranges>

#include "ids.hpp"

namespace orrery::render {

Worlds::Worlds(Gpu& gpu, std::shared_ptr<const Assets> assets)
    : gpu_{gpu},
      looks_{gpu, std::move(assets)},
      instances_{gpu},
      uploader_{gpu, instances_},
      compiler_{gpu} {}

WorldId Worlds::add(std::string name) {
  if (name.empty()) name = std::to_string(added_);
  ++added_;
  const auto id = new_id<WorldId>();
  worlds_.try_emplace(id, "world " + name, instances_, uploader_, looks_, Passes{gpu_, compiler_});
  return id;
}

void Worlds::remove(WorldId id) {
  instance_count_ -= (*this)[id].follower().rows().taken();
  worlds_.erase(id);
  std::erase_if(owners_, [id](const auto& entry) { return entry.second == id; });
}

ShownWorld& Worlds::operator[](WorldId id) { return entry_of(worlds_, id, "world"); }

std::vector<ShownWorld*> Worlds::all() {
  std::vector<ShownWorld*> worlds;
  worlds.reserve(worlds_.size());
  for (ShownWorld& world : std::views::values(worlds_)) worlds.push_back(&world);
  return worlds;
}

PassId Worlds::add_pass(WorldId world, ComputePass pass) {
  const auto id = new_id<PassId>();
  (*this)[world].passes.add(id, std::move(pass));
  owners_[id] = world;
  return id;
}

void Worlds::remove(PassId id) {
  (*this)[entry_of(owners_, id, "pass")].passes.remove(id);
  owners_.erase(id);
}

void Worlds::follow(std::span<ShownWorld* const> worlds, Faults& faults, RenderStats& stats) {
  stamp_ = std::max(stamp_ + 1, 1U);
  for (ShownWorld* world : worlds) {
    instance_count_ -= world->follower().rows().taken();
    if (world->follow(stamp_, faults)) ++stats.worlds_synced;
    instance_count_ += world->follower().rows().taken();
  }
  uploader_.send(std::ranges::any_of(worlds, &ShownWorld::blends) ? stamp_ : 0);
}

void Worlds::run_passes(std::span<ShownWorld* const> worlds, Faults& faults, RenderStats& stats) {
  Encoder encoder;
  const auto open = [&]() -> WGPUCommandEncoder {
    if (encoder == nullptr) encoder = gpu_.encoder();
    return encoder;
  };
  for (ShownWorld* world : worlds) stats.passes += world->run_passes(open, faults);
  if (encoder != nullptr) gpu_.submit(encoder);
}

void Worlds::tidy(RenderStats& stats) {
  looks_.drop_freed([this](std::uint32_t look) {
    return std::ranges::any_of(std::views::values(worlds_), [look](const ShownWorld& world) {
      return world.follower().rows().uses().contains(look);
    });
  });
  stats.instances = instance_count_;
  stats.capacity = instances_.capacity();
  stats.meshes = looks_.meshes();
  stats.textures = looks_.textures();
}

}  // namespace orrery::render
