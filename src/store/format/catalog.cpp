#include "store/format/catalog.hpp"

#include <format>
#include <limits>

#include <orrery/core/value.hpp>

#include "core/schema/names.hpp"

namespace orrery::store {
namespace {

struct TableForm {
  const char* name;
  const char* key;  ///< Its first one or two columns.
  const char* columns;
};

constexpr TableForm forms[] = {
    {"orrery_store", "format",
     "format BIGINT, last_commit BIGINT, owner BIGINT, next_world BIGINT, last_node BIGINT"},
    {"orrery_worlds", "id",
     "id BIGINT, name TEXT UNIQUE, made_by_rules BIGINT, step BIGINT, epoch BIGINT, tick BIGINT, wake_at "
     "BIGINT, "
     "topics BYTEA, since BIGINT, checksum BIGINT"},
    {"orrery_shelves", "shelf, writer", "shelf BIGINT, writer BIGINT, head BIGINT"},
    {"orrery_log", "shelf, number",
     "shelf BIGINT, number BIGINT, previous BIGINT, time BIGINT, checksum BIGINT, data BYTEA"},
    {"orrery_snapshots", "world, step",
     "world BIGINT, step BIGINT, number BIGINT, time BIGINT, epoch BIGINT, tick BIGINT, since BIGINT, "
     "checksum BIGINT, data BYTEA"},
    {"orrery_rules", "id", "id BIGINT, data BYTEA"},
    {"orrery_settings", "key", "key BYTEA, value BYTEA"},
    {"orrery_tables", "name", "name TEXT, component BYTEA, columns BYTEA"},
    {"orrery_cards", "world", "world TEXT, text BYTEA"},
    {"orrery_players", "id", "id BYTEA, room TEXT, session BYTEA, profile BYTEA, checksum BIGINT"},
    {"orrery_mail", "world, id", "world TEXT, id BIGINT, place BIGINT, data BYTEA"},
};

constexpr std::size_t rows_a_page = 64;

WorldRow world_of(const Row& row) {
  WorldRow world{row.number(0), row.text(1),   row.number(2) != 0, row.number(3),
                 row.number(4), row.number(5), {row.number(6)},    row.number(8)};
  try {
    world.waking.topics = from_bytes<std::vector<std::string>>(row.bytes(7));
    world.intact = checksum_of(world) == row.number(9);
  } catch (const Error&) {
    world.intact = false;
  }
  return world;
}

SnapshotRow snapshot_of(const Row& row) {
  return {row.number(0), row.number(1), row.number(2), row.number(3),
          row.number(4), row.number(5), row.number(6)};
}

/// "$1, $2, $3"
std::string parameter_list(std::size_t count) {
  std::string list = "$1";
  for (std::size_t number = 2; number <= count; ++number) list += std::format(", ${}", number);
  return list;
}

}  // namespace

Catalog::Catalog(const std::string& location, Access access) : connection_(connect(location, access)) {
  const std::vector<Row> formats = transact(Access::read, [&] {
    is_blank_ = !connection_->has_table("orrery_store");
    return is_blank_ ? std::vector<Row>{} : connection_->query("SELECT format FROM orrery_store");
  });
  if (is_blank_ && access == Access::read)
    throw store_error(Code::not_found, name(), "holds no worlds. Check its name");
  if (is_blank_) return;
  if (formats.size() != 1)
    throw store_error(Code::bad_data, name(), "is damaged (it names no format). Restore a backup");
  if (const std::uint64_t version = formats[0].number(0); version != format_version) {
    throw store_error(
        Code::unsupported, name(),
        std::format("has format {}, and this build reads format {}. Use {} Orrery that wrote it", version,
                    format_version, version > format_version ? "the newer" : "the"));
  }
}

void Catalog::create() {
  for (const TableForm& form : forms)
    connection_->define(
        std::format("CREATE TABLE {} ({}, PRIMARY KEY ({}))", form.name, form.columns, form.key));
  connection_->define("CREATE INDEX orrery_players_by_room ON orrery_players (room)");
  connection_->run("INSERT INTO orrery_store VALUES ($1, 0, 0, 0, 0)", format_version);
}

LastCommit Catalog::last_commit() {
  const std::vector<Row> rows = connection_->query("SELECT last_commit, owner FROM orrery_store");
  if (rows.empty())
    throw store_error(Code::bad_data, name(), "is damaged (it names no commit). Restore a backup");
  return {rows[0].number(0), rows[0].number(1)};
}

std::uint64_t Catalog::next_world() {
  return connection_->query("SELECT next_world FROM orrery_store").at(0).number(0);
}

bool Catalog::replace_last_commit(std::uint64_t expected, const LastCommit& next) {
  return !connection_
              ->query(
                  "UPDATE orrery_store SET last_commit = $1, owner = $2 WHERE last_commit = $3 RETURNING 1",
                  next.number, next.owner, expected)
              .empty();
}

std::vector<WorldRow> Catalog::worlds(std::optional<std::uint64_t> shelf) {
  const std::uint64_t first = shelf.value_or(0) * worlds_a_shelf;
  const std::uint64_t end = shelf ? first + worlds_a_shelf : std::numeric_limits<std::int64_t>::max();
  std::vector<WorldRow> all;
  for (const Row& row :
       connection_->query("SELECT * FROM orrery_worlds WHERE id >= $1 AND id < $2 ORDER BY id", first, end))
    all.push_back(world_of(row));
  return all;
}

std::optional<WorldRow> Catalog::find_world(const std::string& world_name) {
  const std::vector<Row> rows =
      connection_->query("SELECT * FROM orrery_worlds WHERE name = $1", as_sql_text(world_name));
  return rows.empty() ? std::nullopt : std::optional{world_of(rows[0])};
}

WorldRow Catalog::world(const std::string& world_name) {
  if (std::optional<WorldRow> found = find_world(world_name)) return *std::move(found);
  throw store_error(
      Code::not_found, name(),
      "has no world named '" + world_name + "'; " + detail::suggest(world_name, detail::names_of(worlds())));
}

void Catalog::put(const WorldRow& row) {
  connection_->run(
      "INSERT INTO orrery_worlds VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO UPDATE "
      "SET "
      "step = $4, epoch = $5, tick = $6, wake_at = $7, topics = $8, since = $9, checksum = $10",
      row.id, row.name, std::uint64_t{row.made_by_rules}, row.step, row.epoch, row.tick, row.waking.at,
      to_bytes(row.waking.topics), row.since, checksum_of(row));
}

std::map<std::uint64_t, std::uint64_t> Catalog::heads_of_writer(std::uint64_t writer) {
  std::map<std::uint64_t, std::uint64_t> heads;
  for (const Row& row :
       connection_->query("SELECT shelf, head FROM orrery_shelves WHERE writer = $1", writer))
    heads[row.number(0)] = row.number(1);
  return heads;
}

std::map<std::uint64_t, std::uint64_t> Catalog::heads_of_shelf(std::uint64_t shelf) {
  std::map<std::uint64_t, std::uint64_t> heads;
  for (const Row& row : connection_->query("SELECT writer, head FROM orrery_shelves WHERE shelf = $1", shelf))
    heads[row.number(0)] = row.number(1);
  return heads;
}

std::uint64_t Catalog::end_of_tail(const WorldRow& world) {
  return heads_of_shelf(shelf_of(world.id))[writer_of(world.since)];
}

void Catalog::put_shelf_head(std::uint64_t shelf, std::uint64_t commit) {
  connection_->run(
      "INSERT INTO orrery_shelves VALUES ($1, $2, $3) ON CONFLICT (shelf, writer) DO UPDATE SET head = $3",
      shelf, writer_of(commit), commit);
}

void Catalog::each_log_row(std::uint64_t shelf, std::uint64_t first, std::uint64_t last,
                           FunctionRef<void(LogRow&)> visit) {
  static const std::string sql = std::format(
      "SELECT * FROM orrery_log WHERE shelf = $1 AND number >= $2 AND number <= $3 ORDER BY number LIMIT {}",
      rows_a_page);
  for (std::size_t found = rows_a_page; found == rows_a_page;) {
    const std::vector<Row> page = connection_->query(sql, shelf, first, last);
    found = page.size();
    for (const Row& row : page) {
      LogRow record{shelf, row.number(1), row.number(2), row.number(3), row.bytes(5)};
      record.intact = checksum_of(record) == row.number(4);
      first = std::max(first, record.commit) + 1;
      visit(record);
    }
  }
}

void Catalog::put(const LogRow& row) {
  connection_->run("INSERT INTO orrery_log VALUES ($1, $2, $3, $4, $5, $6)", row.shelf, row.commit,
                   row.previous, row.time, checksum_of(row), row.data);
}

std::vector<SnapshotRow> Catalog::snapshots_of(std::uint64_t world) {
  std::vector<SnapshotRow> all;
  for (const Row& row : connection_->query("SELECT world, step, number, time, epoch, tick, since FROM "
                                           "orrery_snapshots WHERE world = $1 ORDER BY step",
                                           world))
    all.push_back(snapshot_of(row));
  return all;
}

SnapshotRow Catalog::snapshot(SnapshotRow listed) {
  const std::vector<Row> rows = connection_->query(
      "SELECT * FROM orrery_snapshots WHERE world = $1 AND step = $2", listed.world, listed.step);
  listed.intact = false;
  if (rows.empty()) return listed;
  SnapshotRow found = snapshot_of(rows[0]);
  found.data = rows[0].bytes(8);
  found.intact = checksum_of(found) == rows[0].number(7);
  return found;
}

void Catalog::put(const SnapshotRow& row) {
  connection_->run("INSERT INTO orrery_snapshots VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", row.world,
                   row.step, row.commit, row.time, row.epoch, row.tick, row.since, checksum_of(row),
                   row.data);
}

Bytes Catalog::rules(std::uint64_t id) {
  const std::vector<Row> rows = connection_->query("SELECT data FROM orrery_rules WHERE id = $1", id);
  return !rows.empty() && rules_id(rows[0].bytes(0)) == id ? rows[0].bytes(0) : Bytes{};
}

void Catalog::put_rules(const Bytes& data) {
  connection_->run("INSERT INTO orrery_rules VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET data = $2",
                   rules_id(data), data);
}

std::map<std::string, std::string> Catalog::settings() {
  std::map<std::string, std::string> all;
  for (const Row& row : connection_->query("SELECT * FROM orrery_settings"))
    all[text_of(row.bytes(0))] = text_of(row.bytes(1));
  return all;
}

void Catalog::put_setting(const std::string& key, const std::string& value) {
  connection_->run("INSERT INTO orrery_settings VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = $2",
                   bytes_of(key), bytes_of(value));
}

std::vector<SqlTable> Catalog::sql_tables() {
  std::vector<SqlTable> all;
  for (const Row& row : connection_->query("SELECT * FROM orrery_tables"))
    all.push_back(
        {row.text(0), text_of(row.bytes(1)), from_bytes<std::vector<SqlTable::Column>>(row.bytes(2))});
  return all;
}

void Catalog::put(const SqlTable& table) {
  connection_->run(
      "INSERT INTO orrery_tables VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET component = $2, "
      "columns = $3",
      table.name, bytes_of(table.component), to_bytes(table.columns));
}

void Catalog::copy_to(Catalog& target) {
  target.create();
  target.connection_->run("DELETE FROM orrery_store");
  for (const TableForm& form : forms) {
    const std::size_t key_size = std::string_view{form.key}.find(',') == std::string_view::npos ? 1 : 2;
    const auto page_after = [&](const std::string& condition) {
      return std::format("SELECT * FROM {} {} ORDER BY {} LIMIT {}", form.name, condition, form.key,
                         rows_a_page);
    };
    const std::string next_page =
        page_after(std::format("WHERE ({}) > ({})", form.key, parameter_list(key_size)));
    for (std::vector<Row> page = connection_->query(page_after("")); !page.empty();
         page = connection_->fetch(next_page, std::span{page.back().data}.first(key_size))) {
      const std::string insert =
          std::format("INSERT INTO {} VALUES ({})", form.name, parameter_list(page[0].data.size()));
      for (const Row& row : page) target.connection_->send(insert, row.data);
    }
  }
}

}  // namespace orrery::store
