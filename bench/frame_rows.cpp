/// Whole frames: step, sync, cull and draw, until the GPU has finished.

#include <cmath>
#include <stdexcept>

#include "core/schema/binary.hpp"
#include "gpu_workload.hpp"
#include "rows.hpp"

namespace bench {
namespace {

using namespace gpu;
using namespace orrery;

/// From above, with no perspective, so that what is in view is known.
Camera looking_down(float height) { return {.eye = {0, height, 0}, .orthographic_height = height}; }

/// Worlds in a grid of tiles that fills one image.
class Tiled {
 public:
  Tiled(std::vector<World> worlds, glm::uvec2 size) : worlds_{std::move(worlds)} {
    const auto side = static_cast<std::uint32_t>(std::sqrt(worlds_.size()));
    const glm::uvec2 tile = size / side;
    const TargetId image = renderer_.add_image(size.x, size.y);
    for (std::uint32_t at = 0; at < worlds_.size(); ++at) {
      ids_.push_back(renderer_.add_world());
      renderer_.add_view({ids_.back(), image, Tile{at % side * tile.x, at / side * tile.y, tile.x, tile.y}});
    }
  }

  Contender contender(const std::string& name) {
    const auto frame = [this] {
      for (std::size_t at = 0; at < worlds_.size(); ++at) {
        worlds_[at].step();
        renderer_.update(ids_[at], worlds_[at].light_snapshot());
      }
      renderer_.frame();
      renderer_.wait();
    };
    return {name, frame, [this] { return renderer_.count_visible(); }};
  }

 private:
  Renderer renderer_{std::make_shared<Assets>()};
  std::vector<World> worlds_;
  std::vector<WorldId> ids_;
};

void tiles(Report& report) {
  constexpr std::size_t side = 8;
  constexpr glm::vec2 patch{32, 24};
  const auto add_patch = [&](World& world, std::size_t number, glm::vec3 middle, float floors) {
    world.spawn(
        Transform{.position = middle - glm::vec3{0, 2, 0}, .scale = floors * glm::vec3{patch.x, 1, patch.y}},
        Drawn{shapes::plane});
    for (std::size_t box = 0; box < 150; ++box) {
      const glm::vec3 place = glm::vec3{box % 15, 0, box / 15} * 2.0F - glm::vec3{14, 0, 9};
      spawn_box(world, 150 * number + box, middle + place, 1, true);
    }
  };

  const Game game = swinging_game();
  std::vector<World> many;
  std::vector<World> one;
  one.emplace_back(game).set_resource(looking_down(side * patch.y));
  for (std::size_t number = 0; number < side * side; ++number) {
    // As in most scenes, a world's floor goes on far beyond its tile. In the one world it ends there.
    many.emplace_back(game).set_resource(looking_down(patch.y));
    add_patch(many.back(), number, glm::vec3{0}, 10);
    const glm::vec2 middle = (glm::vec2{number % side, number / side} - (side - 1) / 2.0F) * patch;
    add_patch(one.back(), number, {middle.x, 0, middle.y}, 1);
  }
  Tiled tiled{std::move(many), {1024, 768}};
  Tiled whole{std::move(one), {1024, 768}};
  const Figures times =
      race({1, 21, 1, Clock::wall}, {tiled.contender("Orrery"), whole.contender("one world")});
  report.time("A frame of 64 worlds of 151 in tiles, 1024×768", times["Orrery"], times["one world"],
              Must{1.25});
}

/// A field of 16 by 9, of which the camera sees this share.
World field(std::size_t size, double in_view, std::size_t one_in_so_many_moves) {
  const auto rows = static_cast<std::size_t>(std::sqrt(static_cast<double>(size) * 9 / 16));
  const std::size_t columns = size / rows;
  World world{swinging_game()};
  world.set_resource(
      looking_down(static_cast<float>(2 * static_cast<double>(rows) * std::sqrt(in_view) - 1)));
  for (std::size_t number = 0; number < size; ++number) {
    const glm::vec3 home =
        2.0F * glm::vec3{number % columns, 0, number / columns} - glm::vec3{columns, 0, rows};
    spawn_box(world, number, home, 1, number % one_in_so_many_moves == 0);
  }
  return world;
}

Contender frames_of(const std::string& name, Shown& shown, glm::uvec2 size, bool culling) {
  const TargetId image = shown.renderer.add_image(size.x, size.y);
  shown.renderer.add_view({.world = shown.id, .target = image, .culling = culling});
  const auto frame = [&shown] {
    shown.world.step();
    shown.sync();
    shown.renderer.frame();
    shown.renderer.wait();
  };
  const auto picture = [&shown, image] {
    return hash_bytes(std::as_bytes(std::span<const std::uint8_t>{shown.renderer.read(image).rgba}));
  };
  return {name, frame, picture, [&shown] { shown.prepare(); }};
}

void require_in_view(Shown& shown, double wanted) {
  if (std::abs(static_cast<double>(shown.renderer.count_visible()) / wanted - 1) > 0.1)
    throw std::runtime_error{std::to_string(shown.renderer.count_visible()) + " instances are in view"};
}

void culled(Report& report) {
  constexpr std::size_t size = 100'000;
  Shown ours{field(size, 0.01, 1), Shown::Sync::changes};
  Shown theirs{field(size, 0.01, 1), Shown::Sync::everything};
  const Figures times =
      race({1, 11, 1, Clock::wall}, {frames_of("Orrery", ours, {640, 360}, true),
                                     frames_of("rebuild, no culling", theirs, {640, 360}, false)});
  require_in_view(ours, size / 100.0);
  report.time("A frame of 100,000, all moving, 1% in view, 640×360", times["Orrery"], times["rebuild"],
              Must{0.2});
}

void at_scale(Report& report) {
  const std::string adapter = Renderer{std::make_shared<Assets>()}.adapter();
  report.note("The GPU: " + adapter);
  const std::size_t size = adapter.starts_with("llvmpipe") ? 1'000'000 : 10'000'000;
  Shown ours{field(size, 0.1, 100), Shown::Sync::changes};
  const Figures times = race({1, 5, 1, Clock::wall}, {frames_of("Orrery", ours, {1920, 1080}, true)});
  require_in_view(ours, static_cast<double>(size) / 10);
  report.time("A frame of " + grouped(size) + ", 1% moving, 10% in view, 1920×1080", times["Orrery"],
              {"a frame at 60 Hz", 1e9 / 60});
}

}  // namespace

void whole_frames(Report& report) {
  tiles(report);
  culled(report);
  at_scale(report);
}

}  // namespace bench
