#include "editor/model/loading.hpp"

#include <orrery/scene/spawn_model.hpp>

#include "core/schema/binary.hpp"
#include "editor/model/library.hpp"
#include "editor/model/prefabs.hpp"
#include "editor/model/states.hpp"
#include "scene/reading.hpp"
#include "scene/scene_files.hpp"

namespace orrery::editor {

std::optional<std::uint64_t> hash_of_file(const std::filesystem::path& file) try {
  return hash_text(scene::read_scene_file(file));
} catch (const Error& error) {
  if (error.code() == Code::not_found) return std::nullopt;
  throw Error{error.code(), "cannot read '" + file.string() + "': " + error.what()};
}

Loading::Loading(const Game& game, std::filesystem::path file)
    : file_(std::move(file)), result_(std::async(std::launch::async, [this, game] {
        return names_model(file_) ? load_model(game) : load_scene(game);
      })) {}

Loading::Result Loading::load_scene(const Game& game) {
  const std::optional<std::uint64_t> hash = hash_of_file(file_);
  const Scene scene = scene_of(scene::Reading{game, stop_.get_token(), &progress_}.load(file_));
  return {state_of(game, scene), scene.warnings(), hash};
}

Loading::Result Loading::load_model(const Game& game) {
  State state = blank_state(game);
  const auto assets = game.service<Assets>();
  const AssetLoad load = assets->start_loading({file_.string()});
  while (!load.ready(std::chrono::milliseconds{5})) {
    if (stop_.stop_requested()) load.cancel();
  }
  progress_ = 0.9;
  World world = state.world.fork();
  world.set(spawn_model(world, *assets, load.get()[0]), Name{file_.stem().string()});
  state.world = world.light_snapshot();
  return {std::move(state)};
}

}  // namespace orrery::editor
