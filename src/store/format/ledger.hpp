#pragma once

/// The tables of cards and players.

#include "store/commons.hpp"
#include "store/format/catalog.hpp"

namespace orrery::store {

using Cards = std::map<std::string, Card, std::less<>>;

/// Each with this node.
Cards read_cards(Catalog& catalog, NodeId node);
Write card_set(const std::string& world, const std::string& text);
Write card_erased(const std::string& world);

PlayerRecord read_player(Catalog& catalog, const std::string& id);
void check_ledger(Catalog& catalog, std::vector<std::string>& problems);

/// It does nothing unless the player is held by `from`. For a claim that is nobody, or `to`.
struct PlayerChange {
  enum class Kind : std::uint8_t { claim, move, release, release_all };

  Write write() const;
  /// As `write` would.
  void apply(PlayerRecord& record) const;

  Kind kind = Kind::claim;
  std::string id = {};
  std::string from = {};
  std::string to = {};
  std::string session = {};
  std::optional<Bytes> profile = {};
};

}  // namespace orrery::store
