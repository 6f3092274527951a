#include "cli/picture.hpp"

#include <orrery/render/png.hpp>

#include "cli/graphics/make_renderer.hpp"
#include "scene/framing.hpp"

namespace orrery::cli {
namespace {

/// Cameras are put in copies, so that a picture changes no hash.
std::vector<Snapshot> framed(std::vector<Snapshot> worlds) {
  for (Snapshot& world : worlds) {
    const std::optional<Camera> camera = world.size() > 0 ? scene::try_missing_camera(world) : std::nullopt;
    if (!camera) continue;
    World copy = world.fork();
    copy.set_resource(*camera);
    world = copy.light_snapshot();
  }
  return worlds;
}

class PngPicture final : public Picture {
 public:
  PngPicture(const LoadedGame& game, std::string file, const Console& console, Report& report)
      : game_(game),
        file_(std::move(file)),
        report_(report),
        renderer_(make_renderer(game.game, console, report)) {}

  bool has_passes() const override { return orrery::has_passes(game_.game); }
  void follow(const std::vector<Snapshot>& worlds) override { renderer_.follow(worlds); }

  void draw(std::vector<Snapshot> worlds) override {
    if (game_.needs_framing) worlds = framed(std::move(worlds));
    write_png(renderer_.draw(worlds), file_);
    report_.summary.push_back("Drawn in " + file_ + " by " + renderer_.adapter());
  }

 private:
  const LoadedGame& game_;
  std::string file_;
  Report& report_;
  Renderer renderer_;
};

}  // namespace

std::unique_ptr<Picture> prepare_picture(const LoadedGame& game, const Arguments& arguments,
                                         const Console& console, Report& report) {
  as_usage("--picture: ", [&] { return TileGrid{arguments.worlds}; });
  check_png_writable(*arguments.picture);
  return std::make_unique<PngPicture>(game, *arguments.picture, console, report);
}

}  // namespace orrery::cli
