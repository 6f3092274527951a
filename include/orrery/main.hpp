#pragma once

#include <functional>

#include <orrery/core/game.hpp>

namespace orrery {

/// Gives a C++ game every command of `orrery` but `new`, and returns the exit status: 0 for success, 1 for a
/// failure and 2 for wrong usage. Link `Orrery::cli`.
///
///     int main(int argc, char** argv) { return orrery::main(make_game(), argc, argv); }
///
/// `--set` fills `Game::parameters`; a start hook refuses a value by throwing `Code::invalid_argument`.
/// Pictures use the game's `Assets` service, or else the built-in shapes. It handles SIGINT and SIGTERM until
/// it returns.
int main(const Game& game, int argc, const char* const* argv);

/// The same for a game that has scripts. `check` then lists their mistakes, and `--watch` calls `make` again,
/// on this thread, whenever it reads them anew.
int main(std::function<Game()> make, int argc, const char* const* argv);

/// The `orrery` program, whose commands take the game as an argument.
int main(int argc, const char* const* argv);

}  // namespace orrery
