#pragma once

#include <cstdint>
#include <optional>
#include <orrery/render/tiles.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

// What a renderer has been given. No id is used twice, and a renderer refuses one that it does not have.
enum class WorldId : std::uint64_t {};
enum class TargetId : std::uint64_t {};
enum class ViewId : std::uint64_t {};
enum class PassId : std::uint64_t {};

/// One world, seen by one camera, in one place. Where views overlap, the one that was added later is on top.
struct View {
  WorldId world{};
  TargetId target{};
  std::optional<Tile> tile = {};      ///< The default is the whole target, at whatever size it has.
  std::optional<Camera> camera = {};  ///< The default is the world's `active_camera`.
  double rate = 0;                    ///< The most pictures a second, or 0 for one each frame.
  bool hidden = false;
  bool shadows = true;
  bool culling = true;  ///< Without it the picture is the same, and slower.
};

/// A camera at `blend` of its way from one tick to the next, unless the way is so long that it is a cut. A
/// renderer does this for a world's own camera.
Camera between(const Camera& from, Camera to, float blend);

/// What is under a pixel.
struct Picked {
  std::optional<ViewId> view;
  Entity entity;  ///< Of that view's world. Null for the sky.
};

}  // namespace orrery
