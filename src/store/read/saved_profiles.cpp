#include "store/read/saved_profiles.hpp"

#include <orrery/host/profiles.hpp>

#include "core/schema/binary.hpp"

namespace orrery::store {

void migrate_saved_profiles(Catalog& catalog, const Game& game, DataLoss loss,
                            FunctionRef<void(const PlayerChange&)> moved) {
  Connection& connection = catalog.connection();
  const std::string page_after =
      "SELECT id, profile, checksum FROM orrery_players WHERE id > $1 AND room = '' ORDER BY id LIMIT 1024";
  for (std::vector<Row> page = connection.query(page_after, Bytes{}); !page.empty();
       page = connection.query(page_after, page.back().bytes(0))) {
    for (const Row& row : page) {
      if (hash_bytes(row.bytes(1)) != row.number(2)) continue;
      PlayerChange change{.kind = PlayerChange::Kind::release, .id = text_of(row.bytes(0))};
      try {
        change.profile = migrate_profile(game, row.bytes(1), loss);
      } catch (const Error& error) {
        throw store_error(
            error.code(), catalog.name(),
            "cannot move player '" + as_sql_text(change.id) + "' to the changed game: " + error.what());
      }
      if (change.profile != row.bytes(1)) moved(change);
    }
  }
}

}  // namespace orrery::store
