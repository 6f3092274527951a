#include <orrery/core/error.hpp>

#include "cli/games.hpp"

namespace orrery::cli {

LoadedGame scene_game(const std::filesystem::path& path, const Console&) {
  throw Error{Code::unsupported,
              "'" + path.string() + "' is named as a scene file, and those are not supported yet"};
}

}  // namespace orrery::cli
