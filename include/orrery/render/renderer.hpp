#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <orrery/core/error.hpp>
#include <orrery/core/snapshot.hpp>
#include <orrery/render/compute.hpp>
#include <orrery/render/view.hpp>
#include <orrery/scene/assets.hpp>
#include <span>
#include <string>

namespace orrery {

class Window;
struct WgpuHandles;
namespace render {
struct Inside;
}

struct RenderStats {
  // What the last frame or sync did.
  std::uint64_t bytes_uploaded = 0;  ///< Instances, cameras, parameters, and models that were new.
  std::size_t worlds_synced = 0;     ///< Those whose snapshots were compared.
  std::size_t passes = 0;
  std::size_t views = 0;
  std::size_t draws = 0;
  // What the GPU held afterwards.
  std::size_t instances = 0;
  std::size_t capacity = 0;  ///< Of the instance buffer, in records.
  std::size_t meshes = 0;
  std::size_t textures = 0;
  std::size_t pipelines = 0;
};

/// Draws any number of worlds on one GPU. An entity appears if it has a `Transform` and a `Drawn`. One thread
/// at a time may use a renderer. It reads only snapshots, so the worlds can go on meanwhile.
///
/// A fault in one entity, world, view or pass stops no other. The call that meets it does the rest of its
/// work, and then throws the first, unless there is a handler.
class Renderer {
 public:
  using Clock = std::chrono::steady_clock;

  /// Takes a real GPU if there is one, or else lavapipe. Throws `Code::unavailable` with neither.
  /// The first renderer of a process sets an environment variable, so make it before other threads
  /// that read the environment.
  explicit Renderer(std::shared_ptr<const Assets> assets);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Is given each fault, once the call that met it has done its work. One of the device still throws.
  void on_fault(std::function<void(const Error&)> handler);

  // The short way: worlds by their place in a list, so keep them in one order

  /// World i fills tile i of `TileGrid{worlds.size(), max_width}`.
  Image draw(std::span<const Snapshot> worlds, std::uint32_t max_width = 0);
  /// As `draw`, with `sync` in place of the picture. With no worlds, it lets go of those that it had.
  void follow(std::span<const Snapshot> worlds);

  // Worlds

  /// `name` is for messages.
  WorldId add_world(Snapshot world = {}, std::string name = {});
  /// Only keeps the snapshot, and so its assets, until something needs it. `blend` is how much of a tick has
  /// passed since that snapshot's, from 0 to 1: what moved is shown that far on its way from the tick before.
  void update(WorldId id, Snapshot world, float blend = 1);
  /// With its views and passes.
  void remove(WorldId id);
  /// Empty if the entity is not drawn.
  std::optional<std::uint32_t> slot(WorldId world, Handle entity);

  // Targets and views

  TargetId add_image(std::uint32_t width, std::uint32_t height);
  /// It follows the window's size. While the window is minimised, its views are as if hidden.
  TargetId add_window(const Window& window);
  void resize(TargetId image, std::uint32_t width, std::uint32_t height);
  /// With its views.
  void remove(TargetId id);

  ViewId add_view(const View& view);
  [[nodiscard]] const View& view(ViewId id) const;
  void set_view(ViewId id, const View& view);
  void remove(ViewId id);

  // Compute

  /// For one world. Throws `Code::bad_data`, with the line, if it does not compile.
  PassId add_pass(WorldId world, ComputePass pass);
  void remove(PassId id);
  /// Returns at once, with what the world's records are after the last frame or sync.
  Readback read_back(WorldId world);

  // Frames. The GPU may run two behind.

  /// Syncs the worlds of the views that are due, and draws those of them that have changed.
  void frame(Clock::time_point now = Clock::now());
  /// Uploads what changed in every world and runs its passes, but draws nothing.
  void sync();
  /// Until the GPU has done all that it was given.
  void wait();

  // These three wait too.

  /// What the frames so far have drawn.
  Image read(TargetId target);
  /// The nearest surface at that pixel. Holes, and what is less than a tenth opaque, do not count. It is of
  /// the world's last sync, which a view with a lower rate than another may not show yet.
  Picked pick(TargetId target, std::uint32_t x, std::uint32_t y);
  /// How many instances culling kept for the cameras of the last frame.
  std::size_t count_visible();

  [[nodiscard]] const RenderStats& stats() const;
  [[nodiscard]] const std::string& adapter() const;

 private:
  friend WgpuHandles wgpu_handles(Renderer& renderer, WorldId world);
  friend struct render::Inside;
  struct Parts;
  /// Throws `Code::misuse` inside a pass's parameter function, and once the renderer has been moved from.
  [[nodiscard]] Parts& parts() const;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery
