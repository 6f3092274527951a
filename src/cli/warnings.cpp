#include "cli/warnings.hpp"

#include <atomic>
#include <format>

#include <orrery/agents/agents.hpp>
#include <orrery/script/script.hpp>

namespace orrery::cli {
namespace {

constexpr std::uint64_t shown_agent_failures = 20;

}  // namespace

void show_warnings(Game game, const Console& console) {
  for (const Script& script : scripts_of(game)) {
    for (const Mistake& warning : script.warnings) console.warn(to_string(warning));
  }
  if (game.service<AgentFailureLog>()) return;
  // The game may outlive the command's console.
  const auto write = [program = console.program(), count = std::make_shared<std::atomic<std::uint64_t>>()](
                         const World& world, const AgentFailed& failure) {
    const std::uint64_t earlier = (*count)++;
    if (earlier < shown_agent_failures) {
      Console{program}.warn(
          std::format("world '{}', tick {}: {}", world.name(), world.tick(), to_string(failure)));
    } else if (earlier == shown_agent_failures) {
      Console{program}.warn("more agents have failed, and are not shown");
    }
  };
  game.provide(std::make_shared<AgentFailureLog>(AgentFailureLog{write}));
}

}  // namespace orrery::cli
