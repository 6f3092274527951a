#pragma once

/// What a store knows of a game: its fingerprint, the names of its migrations, and its types.

#include <map>
#include <mutex>

#include <orrery/core/game.hpp>

#include "store/format/catalog.hpp"

namespace orrery::store {

/// The service that marks a game with no code, made from stored rules.
struct StoredRules {
  std::uint64_t id = 0;
  std::uint64_t fingerprint = 0;
};

Bytes describe_rules(const Game& game);

/// Of the game or, if it has no code, of the one that it was made from.
std::uint64_t fingerprint(const Game& game);
bool same_game(const Game& left, const Game& right);
/// Whether the engine keeps this type for itself, so that people are not shown it.
bool is_bookkeeping(const Game& game, const Type& type);

/// Gives one game for each stored version of the rules.
class RuleBook {
 public:
  /// Where threads share the catalog, it is read under `guard`.
  explicit RuleBook(Catalog& catalog, std::mutex* guard = nullptr) : catalog_(catalog), guard_(guard) {}

  /// Throws `Code::bad_data`.
  const Game& game(std::uint64_t id);

 private:
  Catalog& catalog_;
  std::mutex* guard_;
  std::map<std::uint64_t, Game> games_;
};

}  // namespace orrery::store
