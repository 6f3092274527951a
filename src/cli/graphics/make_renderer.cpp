#include "cli/graphics/make_renderer.hpp"

#include <set>

namespace orrery::cli {

Renderer make_renderer(const Game& game, const Console& console, Report& report) {
  const std::shared_ptr<Assets> assets = game.service<Assets>();
  Renderer renderer{assets ? assets : std::make_shared<Assets>()};
  renderer.on_fault([&console, &report, said = std::set<std::string>{}](const Error& fault) mutable {
    if (said.size() < shown_worlds && said.insert(fault.what()).second) console.warn(fault.what());
    report.error = "not everything could be drawn; standard error has the cause";
  });
  return renderer;
}

}  // namespace orrery::cli
