#include <orrery/core/world.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/scene/inspect.hpp>
#include <orrery/scene/scene.hpp>

#include "cli/framing.hpp"
#include "cli/games.hpp"

namespace orrery::cli {
namespace {

/// One that shows all that a world draws, unless it has a camera of its own.
std::optional<Camera> missing_camera(const World& world) {
  bool has_one = world.try_resource<Camera>() != nullptr;
  world.each([&](const Camera& camera) { has_one |= camera.active; });
  if (has_one) return std::nullopt;
  const Bounds bounds = inspect(world, world.service<Assets>()).bounds;
  const float room = 0.03F * glm::length(bounds.size());
  if (room == 0) return std::nullopt;
  Framing framing;
  for (int corner = 0; corner < 8; ++corner) {
    framing.include(glm::mix(bounds.min, bounds.max, glm::bvec3{corner & 1, corner & 2, corner & 4}), room);
  }
  return framing.camera();
}

}  // namespace

Scene load_scene(Game& game, const std::filesystem::path& path, const Console& console) {
  add_physics(game);
  Scene scene = Scene::load(game, path);
  for (const std::string& warning : scene.warnings()) console.warn(warning);
  return scene;
}

LoadedGame scene_game(const std::filesystem::path& path, const Console& console) {
  Game game;
  const Scene scene = load_scene(game, path, console);
  game.replicate<Transform>();
  game.replicate<Parent>();
  game.replicate<WorldTransform>();
  game.replicate<Drawn>();
  // Framing reads every vertex, so one trial world does it for all.
  const auto camera = std::make_shared<std::optional<Camera>>();
  game.on_start([scene, camera](World& world) {
    scene.spawn(world);
    if (*camera) world.set_resource(**camera);
  });
  const World trial{game};
  *camera = missing_camera(trial);
  return {game, "scene " + hex(trial.hash()), "the scene '" + path.string() + "'"};
}

}  // namespace orrery::cli
