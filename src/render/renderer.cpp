#include <orrery/core/error.hpp>
#include <orrery/render/renderer.hpp>

#include "culler.hpp"
#include "follower.hpp"
#include "painter.hpp"
#include "views.hpp"

namespace orrery {

struct Renderer::Parts {
  explicit Parts(std::shared_ptr<const Assets> assets) : models{gpu, std::move(assets)} {}

  void follow(std::span<const Snapshot> worlds) {
    for (; followers.size() > worlds.size(); followers.pop_back()) followers.back().forget();
    for (std::uint32_t world = 0; world < worlds.size(); ++world) {
      if (world == followers.size()) followers.emplace_back(world, instances, models);
      followers[world].follow(worlds[world]);
    }
    models.drop_freed(instances);
    instances.upload();
  }

  render::Gpu gpu;
  render::GpuModels models;
  render::InstanceBuffer instances{gpu};
  render::Table<render::ViewRecord> views{"the cameras"};
  render::Culler culler{gpu};
  render::Painter painter{gpu, models.material_layout()};
  std::vector<render::Follower> followers;
  RenderStats stats;
};

Renderer::Renderer(std::shared_ptr<const Assets> assets) {
  if (!assets) {
    throw Error{Code::invalid_argument,
                "a renderer needs the Assets that hold its models; give the game some with "
                "game.provide(std::make_shared<Assets>())"};
  }
  parts_ = std::make_unique<Parts>(std::move(assets));
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Image Renderer::draw(std::span<const Snapshot> worlds, std::uint32_t max_width) {
  auto& [gpu, models, instances, views, culler, painter, followers, last_stats] = *parts_;
  const std::uint64_t written_before = gpu.bytes_written();
  const TileGrid grid{worlds.size(), max_width};
  const WGPUBindGroupEntry view_binding = views.assign(gpu, render::make_views(worlds, grid));
  parts_->follow(worlds);

  const render::Encoder encoder = gpu.encoder();
  const render::Painter::Frame frame{.grid = grid,
                                     .worlds = static_cast<std::uint32_t>(worlds.size()),
                                     .instances = instances.binding(),
                                     .views = view_binding,
                                     .list = culler.cull(encoder, instances, models, view_binding)};
  painter.paint(encoder, frame);
  gpu.submit(encoder);

  Image picture = painter.read_picture();
  last_stats = {.bytes_uploaded = gpu.bytes_written() - written_before,
                .instances = instances.size(),
                .visible = culler.read_visible(),
                .draws = frame.list.draws.size(),
                .meshes = models.meshes(),
                .textures = models.textures()};
  return picture;
}

void Renderer::forget_worlds() {
  parts_->follow({});
  parts_->stats = {.meshes = parts_->models.meshes(), .textures = parts_->models.textures()};
}

const RenderStats& Renderer::stats() const { return parts_->stats; }
const std::string& Renderer::adapter() const { return parts_->gpu.adapter_name(); }

}  // namespace orrery
