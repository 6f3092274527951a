#pragma once

/// Games written in Lua. See docs/language.md.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/error.hpp>
#include <orrery/core/game.hpp>

namespace orrery {

/// One thing that is wrong in a script.
struct Mistake {
  std::string file;  ///< As it was named to `add_script`, or under that folder.
  int line = 0;      ///< From 1, or 0 for the file as a whole.
  std::string message;
};

/// "game.lua:12: Health has no field 'hpp'; did you mean 'hp'?"
std::string to_string(const Mistake& mistake);

/// A script that cannot be loaded. Its message has a line for each mistake.
class ScriptError : public Error {
 public:
  explicit ScriptError(std::vector<Mistake> mistakes);
  /// By file and line.
  const std::vector<Mistake>& mistakes() const { return *mistakes_; }

 private:
  std::shared_ptr<const std::vector<Mistake>> mistakes_;
};

/// A script that `add_script` has read.
struct Script {
  /// Every file that it read, with scenes and models.
  std::vector<std::filesystem::path> files;
  /// Of the Lua text. It is the same wherever the folder is.
  std::uint64_t fingerprint = 0;
  std::vector<Mistake> warnings;
};

/// What one turn of a rule may use: a system's tick, a hook, a handler, or the loading of the files.
struct ScriptLimits {
  /// A step is about one word or sign of the source, each time that it runs.
  std::int64_t steps = 100'000'000;
  /// More, for each entity or event that a system is called for.
  std::int64_t steps_per_entity = 2000;
  /// Of Lua values that are in use at one time.
  std::size_t bytes = std::size_t{64} << 20U;
};

/// Adds the declarations of a folder's `game.lua`, or of a Lua file, to a game that has had no world. They
/// can use whatever the game already has, and C++ can use theirs. It runs no rule. Throws a `ScriptError`
/// with all the mistakes that can be found without running the game, after which the game is not fit for use.
Script add_script(Game& game, const std::filesystem::path& path, const ScriptLimits& limits = {});

/// In the order of adding.
std::vector<Script> scripts_of(const Game& game);

struct ScriptUsage {
  /// A script has one for each thread that has run it at the same time as the others, and none for a world.
  std::size_t lua_states = 0;
  /// Those whose `each` is plain arithmetic, which runs a column at a time.
  std::vector<std::string> column_systems;
};
ScriptUsage script_usage(const Game& game);

}  // namespace orrery
