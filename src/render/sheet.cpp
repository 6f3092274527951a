#include "sheet.hpp"

namespace orrery::render {

void Sheet::update(Renderer& renderer, std::span<const Snapshot> snapshots) {
  for (; worlds_.size() > snapshots.size(); worlds_.pop_back()) renderer.remove(worlds_.back());
  views_.resize(std::min(views_.size(), worlds_.size()));
  while (worlds_.size() < snapshots.size())
    worlds_.push_back(renderer.add_world({}, std::to_string(worlds_.size())));
  for (std::size_t at = 0; at < worlds_.size(); ++at) renderer.update(worlds_[at], snapshots[at]);
}

TargetId Sheet::arrange(Renderer& renderer, const TileGrid& grid) {
  if (!image_) image_ = renderer.add_image(grid.width(), grid.height());
  renderer.resize(*image_, grid.width(), grid.height());
  for (std::size_t at = 0; at < worlds_.size(); ++at) {
    const View view{worlds_[at], *image_, grid.tile(at)};
    if (at < views_.size()) {
      renderer.set_view(views_[at], view);
    } else {
      views_.push_back(renderer.add_view(view));
    }
  }
  return *image_;
}

}  // namespace orrery::render
