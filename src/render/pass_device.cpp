#include "render/pass_device.hpp"

#include <mutex>

#include "readback.hpp"
#include "worlds.hpp"

namespace orrery::render {
namespace {

std::shared_ptr<const Assets> assets_of(const Game& game) {
  const std::shared_ptr<Assets> own = game.service<Assets>();
  return own ? own : std::make_shared<Assets>();
}

struct Device final : detail::PassDevice {
  explicit Device(const Game& game) : worlds{*gpu, assets_of(game)} {
    // An empty world keeps the pipelines from one run to the next.
    const WorldId keeper = worlds.add({});
    for (const ComputePass& pass : game.service<GamePasses>()->passes) worlds.add_pass(keeper, pass);
  }

  std::unique_ptr<detail::PassRun> start(const std::string& world) override;

  std::mutex mutex;
  std::shared_ptr<Gpu> gpu = std::make_shared<Gpu>();
  Worlds worlds;
};

class Run final : public detail::PassRun {
 public:
  Run(Device& device, const std::string& name) : device_{device} {
    const std::scoped_lock lock{device_.mutex};
    id_ = device_.worlds.add(name);
  }

  ~Run() override {
    const std::scoped_lock lock{device_.mutex};
    device_.worlds.remove(id_);
  }

  void follow(const Snapshot& world) override {
    const std::scoped_lock lock{device_.mutex};
    ShownWorld* shown = &device_.worlds[id_];
    Faults faults;
    RenderStats unreported;
    shown->update(world, 1);
    device_.worlds.follow({&shown, 1}, faults, unreported);
    device_.worlds.run_passes({&shown, 1}, faults, unreported);
    device_.worlds.tidy(unreported);
    device_.gpu->end_frame();
    if (!faults.all.empty()) throw Error{faults.all.front()};
  }

  GpuResults results() override {
    const std::scoped_lock lock{device_.mutex};
    return start_readback(device_.gpu, device_.worlds[id_].follower()).results();
  }

 private:
  Device& device_;
  WorldId id_{};
};

std::unique_ptr<detail::PassRun> Device::start(const std::string& world) {
  return std::make_unique<Run>(*this, world);
}

}  // namespace

std::unique_ptr<detail::PassDevice> open_pass_device(const Game& game) {
  return std::make_unique<Device>(game);
}

}  // namespace orrery::render
