#include <format>
#include <orrery/core/error.hpp>
#include <orrery/render/renderer.hpp>
#include <orrery/render/wgpu.hpp>

#include "inside.hpp"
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
    is_in_frame = true;
    try {
      work(faults, stats);
    } catch (...) {
      is_in_frame = false;
      throw;
    }
    is_in_frame = false;
    worlds.tidy(stats);
    gpu->end_frame();
    stats.bytes_uploaded = gpu->bytes_written() - written_before;
    stats.pipelines = gpu->pipelines();
    report(faults);
  }

  void report(const render::Faults& faults) const {
    if (!on_fault && !faults.all.empty()) throw Error{faults.all.front()};
    for (const Error& fault : faults.all) on_fault(fault);
  }

  /// With its last snapshot on the GPU.
  render::ShownWorld& followed(WorldId id) {
    render::ShownWorld* world = &worlds[id];
    render::Faults faults;
    RenderStats unreported;
    worlds.follow({&world, 1}, faults, unreported);
    report(faults);
    return worlds[id];
  }

  std::shared_ptr<render::Gpu> gpu = std::make_shared<render::Gpu>();
  render::Worlds worlds;
  render::Views views{*gpu, worlds};
  render::Sheet sheet;
  RenderStats stats;
  std::function<void(const Error&)> on_fault;
  bool is_in_frame = false;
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

Renderer::Parts& Renderer::parts() const {
  if (!parts_)
    throw Error{Code::misuse, "this renderer has been moved from; use the one that it was moved to"};
  if (parts_->is_in_frame)
    throw Error{Code::misuse,
                "a pass's parameter function may not call the renderer; do that between frames"};
  return *parts_;
}

void Renderer::on_fault(std::function<void(const Error&)> handler) { parts().on_fault = std::move(handler); }

Image Renderer::draw(std::span<const Snapshot> worlds, std::uint32_t max_width) {
  const TileGrid grid{worlds.size(), max_width};
  parts().sheet.update(*this, worlds);
  const TargetId image = parts().sheet.arrange(*this, grid);
  frame();
  return read(image);
}

void Renderer::follow(std::span<const Snapshot> worlds) {
  parts().sheet.update(*this, worlds);
  sync();
}

WorldId Renderer::add_world(Snapshot world, std::string name) {
  const WorldId id = parts().worlds.add(std::move(name));
  update(id, std::move(world));
  return id;
}

void Renderer::update(WorldId id, Snapshot world, float blend) {
  if (!(blend >= 0 && blend <= 1))
    throw Error{Code::invalid_argument, std::format("a blend is from 0 to 1, not {}", blend)};
  parts().worlds[id].update(std::move(world), blend);
}

void Renderer::remove(WorldId id) {
  parts().views.remove_of(id);
  parts().worlds.remove(id);
}

std::optional<std::uint32_t> Renderer::slot(WorldId world, Handle entity) {
  const render::Follower& follower = parts().followed(world).follower();
  if (!follower.seen().has<Drawn>(entity)) return std::nullopt;
  const std::optional<std::uint32_t> row = follower.row_of(entity);
  return row ? std::optional{follower.rows()[*row].slot} : std::nullopt;
}

TargetId Renderer::add_image(std::uint32_t width, std::uint32_t height) {
  return parts().views.add_image({width, height});
}

TargetId Renderer::add_window(const Window& window) { return parts().views.add_window(window.native_); }

void Renderer::resize(TargetId image, std::uint32_t width, std::uint32_t height) {
  render::Target& target = parts().views[image];
  if (target.is_window())
    throw Error{Code::misuse, "a window's target has the window's size; resize images only"};
  target.resize({width, height});
}

void Renderer::remove(TargetId id) { parts().views.remove(id); }

ViewId Renderer::add_view(const View& view) { return parts().views.add(view); }
const View& Renderer::view(ViewId id) const { return parts().views[id]; }
void Renderer::set_view(ViewId id, const View& view) { parts().views.set(id, view); }
void Renderer::remove(ViewId id) { parts().views.remove(id); }

PassId Renderer::add_pass(WorldId world, ComputePass pass) {
  return parts().worlds.add_pass(world, std::move(pass));
}

void Renderer::remove(PassId id) { parts().worlds.remove(id); }

Readback Renderer::read_back(WorldId world) {
  return render::start_readback(parts().gpu, parts().worlds[world].follower());
}

void Renderer::frame(Clock::time_point now) {
  parts().as_frame([&views = parts().views, now](render::Faults& faults, RenderStats& stats) {
    views.frame(now, faults, stats);
  });
}

void Renderer::sync() {
  parts().as_frame([&worlds = parts().worlds](render::Faults& faults, RenderStats& stats) {
    const std::vector<render::ShownWorld*> all = worlds.all();
    worlds.follow(all, faults, stats);
    worlds.run_passes(all, faults, stats);
  });
}

void Renderer::wait() { parts().gpu->wait(); }

Image Renderer::read(TargetId target) { return parts().views[target].read(); }

Picked Renderer::pick(TargetId target, std::uint32_t x, std::uint32_t y) {
  return parts().views.pick(target, {x, y});
}

std::size_t Renderer::count_visible() { return parts().views.count_visible(); }
const RenderStats& Renderer::stats() const { return parts().stats; }
const std::string& Renderer::adapter() const { return parts().gpu->adapter_name(); }

render::Gpu& render::Inside::gpu(Renderer& renderer) { return *renderer.parts().gpu; }
render::Target& render::Inside::target(Renderer& renderer, TargetId id) { return renderer.parts().views[id]; }

WgpuHandles wgpu_handles(Renderer& renderer, WorldId world) {
  render::ShownWorld& shown = renderer.parts().followed(world);
  shown.touch();
  const WGPUBindGroupEntry range = shown.follower().range().binding();
  const render::Gpu& gpu = *renderer.parts().gpu;
  return {gpu.device(), gpu.queue(), range.buffer, range.offset, range.size};
}

}  // namespace orrery
