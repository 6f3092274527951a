/// The server tests' game, with a timer and an agent that count the seconds of their world.

#include <orrery/main.hpp>
#include <orrery/script/script.hpp>

#include "server/ledger_game.hpp"

int main(int argc, char** argv) {
  orrery::Game game = orrery::test::ledger_game({{.capacity = 4, .grace = std::chrono::minutes{5}}});
  game.set_tick_rate(20);
  orrery::add_script(game, ORRERY_CLOCKS);
  return orrery::main(game, argc, argv);
}
