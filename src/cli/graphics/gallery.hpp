#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/render/renderer.hpp>

#include "cli/graphics/orbit.hpp"

namespace orrery::cli {

/// Which worlds a window shows, and where: a page of a grid, or one alone.
class Gallery {
 public:
  static constexpr std::size_t worlds_a_page = 256;

  /// The host has at least one world. It may gain more, but lose none. With `frames_worlds`, one that has no
  /// camera is seen through one that shows all that it first drew.
  Gallery(Renderer& renderer, TargetId target, const Host& host, bool frames_worlds);

  /// Gives the renderer the worlds that are shown, and their views.
  void update(glm::uvec2 window, const Orbit& orbit, float blend);

  /// Shows the world at this pixel alone. If it is alone already, returns the name of the entity there.
  std::optional<std::string> click(glm::uvec2 pixel);
  void toggle_grid() { is_alone_ = !is_alone_ || host_.worlds().size() == 1; }
  void show_grid() { is_alone_ = host_.worlds().size() == 1; }
  /// To the next world or page or, with -1, the one before.
  void turn(int direction);

  /// In pixels.
  float view_height() const { return view_height_; }
  /// "w3, tick 120" or "w0 to w63, tick 120".
  std::string description() const;

 private:
  struct Shown {
    WorldId world;
    ViewId view;
    std::uint64_t tick = 0;
    Camera camera = {};
    Camera earlier_camera = {};  ///< At the tick that was shown before.
    std::optional<Camera> framing = {};
  };

  const World& world_at(std::size_t number) const { return host_.worlds()[number]; }
  void follow_camera(const World& world, Shown& shown) const;

  std::size_t first() const { return is_alone_ ? chosen_ : chosen_ / worlds_a_page * worlds_a_page; }
  std::size_t count() const {
    return is_alone_ ? 1 : std::min(worlds_a_page, host_.worlds().size() - first());
  }

  Renderer& renderer_;
  TargetId target_;
  const Host& host_;
  bool frames_worlds_;
  std::map<std::size_t, Shown>
      shown_;  ///< Hidden ones of this page too, so that each keeps what its passes wrote.
  std::size_t chosen_ = 0;
  bool is_alone_;
  float view_height_ = 1;
};

}  // namespace orrery::cli
