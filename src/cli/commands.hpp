#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"

namespace orrery::cli {

/// Each checks all that it can before it steps a world or writes a file. What it has put in `report` when it
/// throws is still printed.
void run(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report);
void serve(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report);
void view(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report);
/// `own_game` is a C++ program's. The editor loads any other by itself.
void edit(const std::optional<LoadedGame>& own_game, const Arguments& arguments, const Console& console);
void sweep(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report);
void schema(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report);
/// What `load` throws is a part of its result.
void check(FunctionRef<LoadedGame()> load, Report& report);
/// For each command from `Command::dump` on.
void use_store(const std::optional<LoadedGame>& game, const Arguments& arguments, const Console& console,
               Report& report);
void new_game(const Arguments& arguments, const Console& console, Report& report);
void bots(const Arguments& arguments, const Console& console, Report& report);
void inspect(const Arguments& arguments, const Console& console, Report& report);

}  // namespace orrery::cli
