#include "target.hpp"

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

#include "painter.hpp"

namespace orrery::render {
namespace {

constexpr WGPUColor background{1, 1, 1, 1};

bool spans(std::uint32_t first, std::uint32_t size, std::uint32_t at) {
  return at >= first && at - first < size;
}

void find_overlaps(std::vector<Target::Placed>& placed) {
  std::vector<std::size_t> from_top(placed.size());
  std::iota(from_top.begin(), from_top.end(), 0);
  std::ranges::sort(from_top, {}, [&](std::size_t index) { return placed[index].tile.y; });
  for (auto upper = from_top.begin(); upper != from_top.end(); ++upper) {
    const Tile& a = placed[*upper].tile;
    for (auto lower = upper + 1; lower != from_top.end(); ++lower) {
      const Tile& b = placed[*lower].tile;
      if (!spans(a.y, a.height, b.y)) break;
      if (spans(a.x, a.width, b.x) || spans(b.x, b.width, a.x))
        placed[std::min(*upper, *lower)].covered_by.push_back(std::max(*upper, *lower));
    }
  }
}

}  // namespace

Target::Target(Gpu& gpu, glm::uvec2 size, std::unique_ptr<Screen> screen)
    : gpu_{gpu}, screen_{std::move(screen)} {
  resize(size);
}

void Target::resize(glm::uvec2 size) {
  if (size.x == 0 || size.y == 0) {
    throw Error{Code::invalid_argument,
                std::format("a picture of {} by {} pixels is empty; give it at least one", size.x, size.y)};
  }
  if (size == size_) return;
  picture_ = make_attachment(gpu_, size, colour_format);
  size_ = size;
  rearrange();
}

void Target::add(ViewId id, ViewState& view) {
  views_[id] = &view;
  rearrange();
}

void Target::remove(ViewId id) {
  views_.erase(id);
  rearrange();
}

bool Target::prepare() {
  if (screen_) {
    if (screen_->window().minimised()) return false;
    const glm::uvec2 most{gpu_.limits().maxTextureDimension2D};
    resize(glm::clamp(screen_->window().size(), glm::uvec2{1}, most));
  }
  if (!std::exchange(is_arranged_, true)) {
    arrange();
    clear();
  }
  return true;
}

std::optional<Tile> Target::tile_of(const ViewState& view) const {
  const Tile tile = view.options.tile.value_or(Tile{0, 0, size_.x, size_.y});
  if (view.options.hidden || tile.width == 0 || tile.height == 0 || tile.x >= size_.x || tile.y >= size_.y)
    return std::nullopt;
  return tile;
}

void Target::arrange() {
  placed_.clear();
  for (const auto& [id, view] : views_) {
    const std::optional<Tile> tile = tile_of(*view);
    if (!tile) continue;
    placed_.push_back({id, view, *tile});
    view->drawn_version.reset();
  }
  find_overlaps(placed_);
}

void Target::clear() {
  const Encoder encoder = gpu_.encoder();
  wgpuRenderPassEncoderEnd(
      begin_pass(encoder, std::array{cleared(picture_.view, background)}, nullptr, size_, nullptr));
  gpu_.submit(encoder);
  is_presented_ = false;
}

void Target::receive(WGPUCommandEncoder encoder, WGPUTexture atlas, const Tile& from, const Tile& to) {
  const WGPUTexelCopyTextureInfo source = corner_of(atlas, from.x, from.y);
  const WGPUTexelCopyTextureInfo destination = corner_of(picture_.handle, to.x, to.y);
  const WGPUExtent3D size{std::min(to.width, size_.x - to.x), std::min(to.height, size_.y - to.y), 1};
  wgpuCommandEncoderCopyTextureToTexture(encoder, &source, &destination, &size);
  is_presented_ = false;
}

void Target::present() {
  if (screen_) screen_->show(picture_, size_, !std::exchange(is_presented_, true));
}

Image Target::read() { return {size_.x, size_.y, gpu_.read(picture_.handle, size_.x, size_.y)}; }

std::optional<Target::Placed> Target::at(glm::uvec2 pixel) const {
  if (pixel.x >= size_.x || pixel.y >= size_.y) return std::nullopt;
  for (const auto& [id, view] : std::views::reverse(views_)) {
    const std::optional<Tile> tile = tile_of(*view);
    if (tile && spans(tile->x, tile->width, pixel.x) && spans(tile->y, tile->height, pixel.y))
      return Placed{id, view, *tile};
  }
  return std::nullopt;
}

}  // namespace orrery::render
