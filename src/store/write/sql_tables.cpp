#include "store/write/sql_tables.hpp"

#include <algorithm>
#include <format>

#include <orrery/core/delta.hpp>
#include <orrery/core/notes.hpp>

#include "core/schema/lifecycle.hpp"
#include "store/format/rules.hpp"
#include "store/write/sql_columns.hpp"

namespace orrery::store {
namespace {

using Column = SqlTable::Column;

std::shared_ptr<const std::string> shared(std::string sql) {
  return std::make_shared<const std::string>(std::move(sql));
}

std::vector<TableUse> asked_for(const Game& game) {
  std::vector<TableUse> uses;
  for (const Type* type : game.types()) {
    const TypeNotes* notes = notes_of(game, *type);
    if (notes && !notes->sql_table.empty()) uses.push_back({type, sql_name(notes->sql_table)});
  }
  return uses;
}

std::string creation_of(const SqlTable& table) {
  std::string sql = "CREATE TABLE " + quoted_name(table.name) + " (world TEXT, entity TEXT, ";
  for (const Column& column : table.columns) sql += quoted_name(column.name) + " " + column.type + ", ";
  return sql + "PRIMARY KEY (world, entity))";
}

std::string upsert_of(const std::string& table, const std::vector<Column>& columns) {
  std::string names = "world, entity";
  std::string values = "$1, $2";
  std::string updates;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::string name = quoted_name(columns[at].name);
    names += ", " + name;
    values += std::format(", ${}", at + 3);
    updates += std::format("{}{} = excluded.{}", at == 0 ? "UPDATE SET " : ", ", name, name);
  }
  return std::format("INSERT INTO {} ({}) VALUES ({}) ON CONFLICT (world, entity) DO {}", quoted_name(table),
                     names, values, columns.empty() ? "NOTHING" : updates);
}

}  // namespace

struct SqlTables::Layout {
  std::vector<Leaf> leaves;  ///< Those for which the table has a column.
  std::shared_ptr<const std::string> upsert;
  std::shared_ptr<const std::string> removal;
};

SqlTables::SqlTables(std::vector<SqlTable> stored) {
  for (SqlTable& table : stored) tables_.emplace(std::string{table.name}, std::move(table));
}

SqlTables::~SqlTables() = default;

std::vector<std::string> SqlTables::missing(const Game& game) const {
  std::vector<std::string> names;
  for (const TableUse& use : asked_for(game)) {
    if (!tables_.contains(use.table)) names.push_back(use.table);
  }
  return names;
}

std::vector<TableUse> SqlTables::adopt(const Game& game) {
  if (game.service<StoredRules>()) {
    std::vector<TableUse> uses;
    for (const Type* type : game.types()) {
      for (const auto& [name, table] : tables_) {
        if (table.component == type->name) uses.push_back({type, name});
      }
    }
    return uses;
  }
  std::vector<TableUse> uses = asked_for(game);
  for (const TableUse& use : uses) {
    SqlTable wanted{use.table, use.type->name, {}};
    for (const Leaf& leaf : leaves_of(*use.type)) wanted.columns.push_back(leaf.column);
    const auto [known, is_new] = tables_.try_emplace(use.table, wanted);
    SqlTable& table = known->second;
    if (!is_new && table.component == wanted.component &&
        std::ranges::is_permutation(table.columns, wanted.columns))
      continue;
    is_new ? define(creation_of(table)) : alter(table, wanted, game, *use.type);
    changed_.push_back(table);
    layouts_.clear();
  }
  return uses;
}

void SqlTables::define(std::string sql) { statements_.push_back({shared(std::move(sql)), {}, true}); }

void SqlTables::alter(SqlTable& table, const SqlTable& wanted, const Game& game, const Type& type) {
  const std::string start = "ALTER TABLE " + quoted_name(table.name);
  const auto named = [](auto& columns, const std::string& name) {
    return std::ranges::find(columns, name, &Column::name);
  };
  // Renaming keeps the values of worlds that have yet to migrate.
  for (const Leaf& leaf : leaves_of(type)) {
    const FieldNotes* notes = notes_of(game, type)->field(leaf.field->name);
    const std::string stem = sql_name(leaf.field->name);
    if (!notes || notes->was.empty() || !leaf.column.name.starts_with(stem)) continue;
    const auto old = named(table.columns, sql_name(notes->was + leaf.column.name.substr(stem.size())));
    if (old == table.columns.end() || named(table.columns, leaf.column.name) != table.columns.end()) continue;
    define(start + " RENAME COLUMN " + quoted_name(old->name) + " TO " + quoted_name(leaf.column.name));
    old->name = leaf.column.name;
  }
  for (const Column& column : table.columns) {
    if (std::ranges::count(wanted.columns, column) == 0)
      define(start + " DROP COLUMN " + quoted_name(column.name));
  }
  for (const Column& column : wanted.columns) {
    if (std::ranges::count(table.columns, column) == 0)
      define(start + " ADD COLUMN " + quoted_name(column.name) + " " + column.type);
  }
  table = wanted;
}

const SqlTables::Layout& SqlTables::layout_of(const TableUse& use) {
  std::unique_ptr<Layout>& layout = layouts_[{use.type, use.table}];
  if (layout) return *layout;
  std::vector<Leaf> leaves = leaves_of(*use.type);
  std::erase_if(leaves, [&](const Leaf& leaf) {
    return std::ranges::count(tables_.at(use.table).columns, leaf.column) == 0;
  });
  std::vector<Column> columns(leaves.size());
  std::ranges::transform(leaves, columns.begin(), &Leaf::column);
  layout = std::make_unique<Layout>(
      std::move(leaves), shared(upsert_of(use.table, columns)),
      shared("DELETE FROM " + quoted_name(use.table) + " WHERE world = $1 AND entity = $2"));
  return *layout;
}

void SqlTables::follow(const std::string& world, std::span<const TableUse> uses,
                       const std::optional<Snapshot>& before, const Snapshot& after) {
  if (!before) forget(world);
  const Delta delta = diff(before.value_or(Snapshot{}), after);
  for (const TableUse& use : uses) {
    const Layout& layout = layout_of(use);
    delta.each(*use.type, [&](const ChangedRows& rows) {
      for (std::size_t row = 0; row < rows.size; ++row) {
        Statement statement{rows.after ? layout.upsert : layout.removal,
                            {world, to_string(rows.entities[row])}};
        for (std::size_t at = 0; rows.after && at < layout.leaves.size(); ++at)
          statement.parameters.push_back(
              datum_of(layout.leaves[at], detail::offset_by(rows.after, row * use.type->size)));
        statements_.push_back(std::move(statement));
      }
    });
  }
}

void SqlTables::forget(const std::string& world) {
  for (const auto& [name, table] : tables_)
    statements_.push_back({shared("DELETE FROM " + quoted_name(name) + " WHERE world = $1"), {world}});
}

void copy_table(const SqlTable& table, Connection& from, Connection& to) {
  to.define(creation_of(table));
  std::string select = "SELECT world, entity";
  for (const Column& column : table.columns) {
    const std::string name = quoted_name(column.name);
    select += column.type == unsigned_column ? ", CAST(" + name + " AS TEXT)" : ", " + name;
  }
  select += " FROM " + quoted_name(table.name) +
            " WHERE (world, entity) > ($1, $2) ORDER BY world, entity LIMIT 1024";
  const std::string insert = upsert_of(table.name, table.columns);
  for (std::vector<Row> page = from.query(select, std::string{}, std::string{}); !page.empty();
       page = from.query(select, page.back().text(0), page.back().text(1))) {
    for (const Row& row : page) to.send(insert, row.data);
  }
}

}  // namespace orrery::store
