#include <orrery/core/world.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/scene/scene.hpp>

#include "cli/games.hpp"
#include "cli/report.hpp"
#include "scene/framing.hpp"

namespace orrery::cli {

Scene load_scene(Game& game, const std::filesystem::path& path) {
  add_physics(game);
  return Scene::load(game, path);
}

LoadedGame scene_game(const std::filesystem::path& path) {
  Game game;
  const Scene scene = load_scene(game, path);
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
  *camera = scene::missing_camera(trial);
  return {game, "scene " + hex(trial.hash()), "the scene '" + path.string() + "'", scene.warnings()};
}

}  // namespace orrery::cli
