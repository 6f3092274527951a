#include <format>
#include <orrery/core/error.hpp>
#include <orrery/render/renderer.hpp>
#include <orrery/render/wgpu.hpp>

#include "readback.hpp"
#include "sheet.hpp"
#include "views.hpp"

namespace orrery {

struct Renderer::Parts {
  explicit Parts(std::shared_ptr<const Assets> assets) : worlds{*gpu, std::move(assets)} {}

  /// `work(Faults&, RenderStats&)`
  template <class F>
  void as_frame(F work) {
    const std::uint64_t written_before = gpu->bytes_written();
    render::Faults faults;
    stats = {};
    work(faults, stats);
    worlds.tidy(stats);
    gpu->end_frame();
    stats.bytes_uploaded = gpu->bytes_written() - written_before;
    stats.pipelines = gpu->pipelines();
    faults.throw_first();
  }

  /// With its last snapshot on the GPU.
  render::ShownWorld& followed(WorldId id) {
    render::ShownWorld* world = &worlds[id];
    render::Faults faults;
    RenderStats unreported;
    worlds.follow({&world, 1}, faults, unreported);
    faults.throw_first();
    return *world;
  }

  std::shared_ptr<render::Gpu> gpu = std::make_shared<render::Gpu>();
  render::Worlds worlds;
  render::Views views{*gpu, worlds};
  render::Sheet sheet;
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
  const TileGrid grid{worlds.size(), max_width};
  parts_->sheet.update(*this, worlds);
  const TargetId image = parts_->sheet.arrange(*this, grid);
  frame();
  return read(image);
}

void Renderer::follow(std::span<const Snapshot> worlds) {
  parts_->sheet.update(*this, worlds);
  sync();
}

WorldId Renderer::add_world(Snapshot world, std::string name) {
  const WorldId id = parts_->worlds.add(std::move(name));
  update(id, std::move(world));
  return id;
}

void Renderer::update(WorldId id, Snapshot world, float blend) {
  if (!(blend >= 0 && blend <= 1))
    throw Error{Code::invalid_argument, std::format("a blend is from 0 to 1, not {}", blend)};
  parts_->worlds[id].update(std::move(world), blend);
}

void Renderer::remove(WorldId id) {
  parts_->views.remove_of(id);
  parts_->worlds.remove(id);
}

std::optional<std::uint32_t> Renderer::slot(WorldId world, Handle entity) {
  const render::Follower& follower = parts_->followed(world).follower();
  if (!follower.seen().has<Drawn>(entity)) return std::nullopt;
  const std::optional<std::uint32_t> row = follower.row_of(entity);
  return row ? std::optional{follower.rows()[*row].slot} : std::nullopt;
}

TargetId Renderer::add_image(std::uint32_t width, std::uint32_t height) {
  return parts_->views.add_image({width, height});
}

TargetId Renderer::add_window(const Window& window) { return parts_->views.add_window(window.native_); }

void Renderer::resize(TargetId image, std::uint32_t width, std::uint32_t height) {
  render::Target& target = parts_->views[image];
  if (target.is_window())
    throw Error{Code::misuse, "a window's target has the window's size; resize images only"};
  target.resize({width, height});
}

void Renderer::remove(TargetId id) { parts_->views.remove(id); }

ViewId Renderer::add_view(const View& view) { return parts_->views.add(view); }
const View& Renderer::view(ViewId id) const { return parts_->views[id]; }
void Renderer::set_view(ViewId id, const View& view) { parts_->views.set(id, view); }
void Renderer::remove(ViewId id) { parts_->views.remove(id); }

PassId Renderer::add_pass(WorldId world, ComputePass pass) {
  return parts_->worlds.add_pass(world, std::move(pass));
}

void Renderer::remove(PassId id) { parts_->worlds.remove(id); }

Readback Renderer::read_back(WorldId world) {
  return render::start_readback(parts_->gpu, parts_->worlds[world].follower());
}

void Renderer::frame(Clock::time_point now) {
  parts_->as_frame(
      [&](render::Faults& faults, RenderStats& stats) { parts_->views.frame(now, faults, stats); });
}

void Renderer::sync() {
  parts_->as_frame([&worlds = parts_->worlds](render::Faults& faults, RenderStats& stats) {
    const std::vector<render::ShownWorld*> all = worlds.all();
    worlds.follow(all, faults, stats);
    worlds.run_passes(all, faults, stats);
  });
}

void Renderer::wait() { parts_->gpu->wait(); }

Image Renderer::read(TargetId target) { return parts_->views[target].read(); }

Picked Renderer::pick(TargetId target, std::uint32_t x, std::uint32_t y) {
  return parts_->views.pick(target, {x, y});
}

std::size_t Renderer::count_visible() { return parts_->views.count_visible(); }
const RenderStats& Renderer::stats() const { return parts_->stats; }
const std::string& Renderer::adapter() const { return parts_->gpu->adapter_name(); }

WgpuHandles wgpu_handles(Renderer& renderer, WorldId world) {
  render::ShownWorld& shown = renderer.parts_->followed(world);
  shown.touch();
  const WGPUBindGroupEntry range = shown.follower().range().binding();
  const render::Gpu& gpu = *renderer.parts_->gpu;
  return {gpu.device(), gpu.queue(), range.buffer, range.offset, range.size};
}

}  // namespace orrery
