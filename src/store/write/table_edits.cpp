#include "store/write/table_edits.hpp"

#include <algorithm>
#include <format>

#include "store/write/sql_columns.hpp"

namespace orrery::store {
namespace {

using Column = SqlTable::Column;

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

void alter(Connection& connection, SqlTable table, const TableShape& shape) {
  const std::string start = "ALTER TABLE " + quoted_name(table.name);
  const auto named = [&](const std::string& name) {
    return std::ranges::find(table.columns, name, &Column::name);
  };
  // Renaming keeps the values of worlds that have yet to migrate.
  for (const auto& [was, is] : shape.renames) {
    if (named(was) == table.columns.end() || named(is) != table.columns.end()) continue;
    connection.define(start + " RENAME COLUMN " + quoted_name(was) + " TO " + quoted_name(is));
    named(was)->name = is;
  }
  for (const Column& column : table.columns) {
    if (std::ranges::count(shape.table.columns, column) == 0)
      connection.define(start + " DROP COLUMN " + quoted_name(column.name));
  }
  for (const Column& column : shape.table.columns) {
    if (std::ranges::count(table.columns, column) == 0)
      connection.define(start + " ADD COLUMN " + quoted_name(column.name) + " " + column.type);
  }
}

}  // namespace

bool fits(const SqlTable& table, const SqlTable& wanted) {
  return table.component == wanted.component && std::ranges::is_permutation(table.columns, wanted.columns);
}

std::vector<SqlTable>& TableEditor::tables() {
  return tables_ ? *tables_ : tables_.emplace(catalog_.sql_tables());
}

void TableEditor::fit(const TableShape& shape) {
  Connection& connection = catalog_.connection();
  connection.run("UPDATE orrery_store SET format = format");  // One node at a time.
  const std::vector<SqlTable> stored = catalog_.sql_tables();
  const auto found = std::ranges::find(stored, shape.table.name, &SqlTable::name);
  if (found == stored.end()) {
    connection.define(creation_of(shape.table));
  } else if (!fits(*found, shape.table)) {
    alter(connection, *found, shape);
  }
  catalog_.put(shape.table);
  tables_.reset();
  statements_.clear();
}

const TableEditor::Statements& TableEditor::statements_of(const TableShape& shape) {
  const auto [known, is_new] = statements_.try_emplace(&shape);
  Statements& made = known->second;
  if (!is_new) return made;
  const SqlTable& wanted = shape.table;
  const auto table = std::ranges::find(tables(), wanted.name, &SqlTable::name);
  std::vector<Column> columns;
  made.kept = {0, 1};
  for (std::size_t at = 0; table != tables().end() && at < wanted.columns.size(); ++at) {
    if (std::ranges::count(table->columns, wanted.columns[at]) == 0) continue;
    columns.push_back(wanted.columns[at]);
    made.kept.push_back(at + 2);
  }
  made.upsert = upsert_of(wanted.name, columns);
  made.removal = "DELETE FROM " + quoted_name(wanted.name) + " WHERE world = $1 AND entity = $2";
  return made;
}

void TableEditor::apply(const TableEdit& edit) {
  Connection& connection = catalog_.connection();
  if (edit.kind == TableEdit::Kind::fit) return fit(*edit.shape);
  if (edit.kind == TableEdit::Kind::forget) {
    for (const SqlTable& table : tables())
      connection.send("DELETE FROM " + quoted_name(table.name) + " WHERE world = $1", edit.values);
    return;
  }
  const Statements& statements = statements_of(*edit.shape);
  if (edit.kind == TableEdit::Kind::removal) return connection.send(statements.removal, edit.values);
  if (statements.kept.size() == edit.values.size()) return connection.send(statements.upsert, edit.values);
  std::vector<Datum> values(statements.kept.size());
  std::ranges::transform(statements.kept, values.begin(), [&](std::size_t at) { return edit.values[at]; });
  connection.send(statements.upsert, values);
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
