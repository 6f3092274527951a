#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <orrery/core/game.hpp>

#include "script/machine/machine.hpp"

namespace orrery::script {

class Kernel;
struct Named;

/// A script's system. It has the world to itself, and in its turn calls its handlers, then `run`, then
/// `each`.
struct ScriptSystem {
  struct Handler {
    const Named* type;
    Callback function;
    bool from_bus = false;
  };

  /// Adds it to the game.
  static SystemOptions add(Game& game, const std::string& name, std::shared_ptr<const ScriptSystem> system);

  std::shared_ptr<Program> program;
  std::vector<Handler> handlers = {};
  Callback run = {};
  Callback each = {};
  std::optional<Query> query = {};
  std::vector<const Named*> columns = {};  ///< Written, then read, then optional.
  std::size_t written = 0;
  std::size_t required = 0;
  /// The same as `each`, and far quicker. Null unless that is plain arithmetic.
  std::shared_ptr<const Kernel> kernel = {};
};

}  // namespace orrery::script
