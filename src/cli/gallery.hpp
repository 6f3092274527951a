#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/render/renderer.hpp>

#include "cli/orbit.hpp"

namespace orrery::cli {

/// Which worlds a window shows, and where: a page of a grid, or one alone.
class Gallery {
 public:
  static constexpr std::size_t worlds_a_page = 256;

  /// There is at least one world.
  Gallery(Renderer& renderer, TargetId target, std::vector<const World*> worlds);

  /// Gives the renderer the worlds that are shown, and their views.
  void update(glm::uvec2 window, const Orbit& orbit, float blend);

  /// Shows the world at this pixel alone. If it is alone already, returns the name of the entity there.
  std::optional<std::string> click(glm::uvec2 pixel);
  void toggle_grid() { is_alone_ = !is_alone_ || worlds_.size() == 1; }
  void show_grid() { is_alone_ = worlds_.size() == 1; }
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
  };

  std::size_t first() const { return is_alone_ ? chosen_ : chosen_ / worlds_a_page * worlds_a_page; }
  std::size_t count() const { return is_alone_ ? 1 : std::min(worlds_a_page, worlds_.size() - first()); }

  Renderer& renderer_;
  TargetId target_;
  std::vector<const World*> worlds_;
  std::map<std::size_t, Shown>
      shown_;  ///< Hidden ones of this page too, so that each keeps what its passes wrote.
  std::size_t chosen_ = 0;
  bool is_alone_;
  float view_height_ = 1;
};

}  // namespace orrery::cli
