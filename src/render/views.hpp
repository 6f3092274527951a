#pragma once

#include <set>
#include <unordered_set>

#include "painter.hpp"
#include "target.hpp"
#include "worlds.hpp"

namespace orrery::render {

/// A renderer's targets and views: which are due, which have changed, and drawing those.
class Views {
 public:
  Views(Gpu& gpu, Worlds& worlds);

  TargetId add_image(glm::uvec2 size);
  TargetId add_window(std::shared_ptr<NativeWindow> window);
  void remove(TargetId id);
  /// Throws if there is none.
  Target& operator[](TargetId id);

  ViewId add(const View& view);
  [[nodiscard]] const View& operator[](ViewId id) const;
  void set(ViewId id, const View& view);
  void remove(ViewId id);
  void remove_of(WorldId world);

  void frame(Renderer::Clock::time_point now, Faults& faults, RenderStats& stats);
  Picked pick(TargetId target, glm::uvec2 pixel);
  std::size_t count_visible() { return culler_.count_visible(); }

 private:
  /// Where a shot's picture goes.
  struct Delivery {
    Target* target;
    Tile tile;
  };

  void check(const View& view);
  void shoot(Target& target, Renderer::Clock::time_point now, Faults& faults, RenderStats& stats);
  void finish_round(Faults& faults);

  Gpu& gpu_;
  Worlds& worlds_;
  Pipelines pipelines_;
  Culler culler_;
  Painter painter_;
  std::map<TargetId, Target> targets_;
  std::map<ViewId, ViewState> views_;
  std::set<std::pair<WorldId, ViewId>> by_world_;

  Round round_;
  std::vector<Delivery> deliveries_;
  std::unordered_set<const ShownWorld*> in_round_;
};

}  // namespace orrery::render
