#pragma once

#include <cstdint>
#include <string_view>

#include <orrery/core/game.hpp>

namespace orrery {

/// Makes this text a part of the game's fingerprint. A script adds its source; a C++ game should add its
/// version, since a change inside a function is otherwise unseen.
void add_to_fingerprint(Game& game, std::string_view text);

/// Tells one version of a game's rules from another, by its systems, migrations, renamed types and SQL
/// tables, and what was added. It fixes the game's systems, as a first world does.
std::uint64_t fingerprint_of(const Game& game);

}  // namespace orrery
