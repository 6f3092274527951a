#include "store/format/ledger.hpp"

#include "core/schema/binary.hpp"

namespace orrery::store {

Cards read_cards(Catalog& catalog, NodeId node) {
  Cards cards;
  for (const Row& row : catalog.connection().query("SELECT world, text FROM orrery_cards"))
    cards[row.text(0)] = {text_of(row.bytes(1)), node};
  return cards;
}

Write card_set(const std::string& world, const std::string& text) {
  return Write{"INSERT INTO orrery_cards VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET text = $2", world,
               bytes_of(text)};
}

Write card_erased(const std::string& world) {
  return Write{"DELETE FROM orrery_cards WHERE world = $1", world};
}

PlayerRecord read_player(Catalog& catalog, const std::string& id) {
  const std::vector<Row> rows = catalog.connection().query(
      "SELECT room, session, profile FROM orrery_players WHERE id = $1", bytes_of(id));
  if (rows.empty()) return {id};
  return {id, rows[0].text(0), text_of(rows[0].bytes(1)), rows[0].bytes(2)};
}

void check_ledger(Catalog& catalog, std::vector<std::string>& problems) {
  Connection& connection = catalog.connection();
  for (const Row& row :
       connection.query("SELECT world FROM orrery_cards EXCEPT SELECT name FROM orrery_worlds"))
    problems.push_back("world '" + row.text(0) + "': it has a card, and is missing");
  const std::string page_after =
      "SELECT id, profile, checksum FROM orrery_players WHERE id > $1 ORDER BY id LIMIT 1024";
  for (std::vector<Row> page = connection.query(page_after, Bytes{}); !page.empty();
       page = connection.query(page_after, page.back().bytes(0))) {
    for (const Row& row : page) {
      if (hash_bytes(row.bytes(1)) != row.number(2))
        problems.push_back("player '" + as_sql_text(text_of(row.bytes(0))) +
                           "': the profile has a wrong checksum");
    }
  }
}

Write PlayerChange::write() const {
  if (kind == Kind::claim) {
    return Write{
        "INSERT INTO orrery_players VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET room = $2, "
        "session = $3 WHERE orrery_players.room IN ('', $2)",
        bytes_of(id),
        to,
        bytes_of(session),
        Bytes{},
        hash_bytes({})};
  }
  if (kind == Kind::move)
    return Write{"UPDATE orrery_players SET room = $1 WHERE id = $2 AND room = $3", to, bytes_of(id), from};
  if (kind == Kind::release_all)
    return Write{"UPDATE orrery_players SET room = '', session = $1 WHERE room = $2", Bytes{}, from};
  if (!profile) {
    return Write{"UPDATE orrery_players SET room = '', session = $1 WHERE id = $2 AND room = $3", Bytes{},
                 bytes_of(id), from};
  }
  return Write{
      "UPDATE orrery_players SET room = '', session = $1, profile = $2, checksum = $3 WHERE id = $4 AND room "
      "= $5",
      Bytes{},
      *profile,
      hash_bytes(*profile),
      bytes_of(id),
      from};
}

void PlayerChange::apply(PlayerRecord& record) const {
  if (kind != Kind::release_all && record.id != id) return;
  if (record.room != from && (kind != Kind::claim || record.room != to)) return;
  record.room = to;
  if (kind != Kind::move) record.session = session;
  if (profile) record.profile = *profile;
}

}  // namespace orrery::store
