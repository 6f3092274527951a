#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <orrery/core/snapshot.hpp>
#include <orrery/render/tiles.hpp>
#include <orrery/scene/assets.hpp>
#include <span>
#include <string>

namespace orrery {

/// What one `Renderer::draw` did, over all its worlds.
struct RenderStats {
  std::uint64_t bytes_uploaded = 0;  ///< Instances, cameras, and any model drawn for the first time.
  std::size_t instances = 0;
  std::size_t visible = 0;   ///< The instances that culling kept.
  std::size_t draws = 0;     ///< Indirect draws, for the cameras and for shadows.
  std::size_t meshes = 0;    ///< On the GPU afterwards.
  std::size_t textures = 0;  ///< On the GPU afterwards.
};

/// Draws any number of worlds on one GPU, each in its own tile of one picture. An entity appears if
/// it has a `Transform` and a `Drawn`. One thread at a time may use a renderer.
class Renderer {
 public:
  /// Takes a real GPU if there is one, or else lavapipe. Throws `Code::unavailable` with neither.
  /// The first renderer of a process sets an environment variable, so make it before other threads
  /// that read the environment.
  explicit Renderer(std::shared_ptr<const Assets> assets);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// World i fills tile i of `TileGrid{worlds.size(), max_width}`. Only what differs from the last
  /// call's world i is uploaded, so keep the worlds in one order.
  Image draw(std::span<const Snapshot> worlds, std::uint32_t max_width = 0);

  /// A renderer holds the snapshots that it last drew, and so their assets. This lets go of them without
  /// drawing others. Like `draw`, it frees the GPU's copies of assets that have been freed.
  void forget_worlds();

  /// Of the last `draw` or `forget_worlds` that succeeded.
  [[nodiscard]] const RenderStats& stats() const;
  [[nodiscard]] const std::string& adapter() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery
