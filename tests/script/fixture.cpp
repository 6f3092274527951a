#include "fixture.hpp"

namespace orrery::test {

Game load_files(const Files& files, Game game, const ScriptLimits& limits) {
  const TempDir folder;
  for (const auto& [name, text] : files)
    write_file(folder / name, text.substr(text.starts_with('\n') ? 1 : 0));
  add_script(game, folder.path(), limits);
  return game;
}

Game load(const std::string& lua, Game game, const ScriptLimits& limits) {
  return load_files({{"game.lua", lua}}, std::move(game), limits);
}

std::vector<std::string> mistakes_in_files(const Files& files) {
  std::vector<std::string> lines;
  try {
    load_files(files);
  } catch (const ScriptError& error) {
    for (Mistake mistake : error.mistakes()) {
      mistake.file = std::filesystem::path{mistake.file}.filename();
      lines.push_back(to_string(mistake));
    }
  }
  return lines;
}

std::vector<std::string> mistakes_in(const std::string& lua) {
  return mistakes_in_files({{"game.lua", lua}});
}

std::string error_of(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string run(const std::string& body, const std::string& declarations, const ScriptLimits& limits) {
  return error_of([&] {
    const World world{load(declarations + " \non_start(function(world) " + body + "\nend)", {}, limits)};
  });
}

void step(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
}

std::string resource(const WorldView& world, const std::string& type) {
  const Game game = world.game();
  const Type& known = game.type(type);
  return to_json(known, world.resource(known));
}

std::vector<std::string> components(const WorldView& world, const std::string& type) {
  const Game game = world.game();
  const Type& known = game.type(type);
  std::vector<Entity> entities = world.entities(game.query({.with = {type}}));
  std::ranges::sort(entities);
  std::vector<std::string> values;
  values.reserve(entities.size());
  for (const Entity entity : entities) values.push_back(to_json(known, world.get(entity, known)));
  return values;
}

}  // namespace orrery::test
