#include "store/write/sql_tables.hpp"

#include <orrery/core/delta.hpp>
#include <orrery/core/notes.hpp>

#include "core/schema/lifecycle.hpp"
#include "store/format/rules.hpp"
#include "store/write/sql_columns.hpp"

namespace orrery::store {
namespace {

std::vector<TableUse> asked_for(const Game& game) {
  std::vector<TableUse> uses;
  for (const Type* type : game.types()) {
    const TypeNotes* notes = notes_of(game, *type);
    if (notes && !notes->sql_table.empty()) uses.push_back({type, sql_name(notes->sql_table)});
  }
  return uses;
}

TableShape shape_of(const TableUse& use, const std::vector<Leaf>& leaves) {
  TableShape shape{{use.table, use.type->name, {}}};
  for (const Leaf& leaf : leaves) shape.table.columns.push_back(leaf.column);
  return shape;
}

}  // namespace

struct SqlTables::Layout {
  std::vector<Leaf> leaves;
  std::shared_ptr<const TableShape> shape;
};

SqlTables::SqlTables(std::vector<SqlTable> stored) {
  for (SqlTable& table : stored) tables_.emplace(std::string{table.name}, std::move(table));
}

SqlTables::~SqlTables() = default;

std::vector<std::string> SqlTables::missing(const Game& game) const {
  std::vector<std::string> names;
  for (const TableUse& use : asked_for(game)) {
    leaves_of(*use.type);  // So that a table that is too wide is refused before the first tick.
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
    const std::vector<Leaf> leaves = leaves_of(*use.type);
    TableShape shape = shape_of(use, leaves);
    const auto [known, is_new] = tables_.try_emplace(use.table, shape.table);
    if (!is_new && fits(known->second, shape.table)) continue;
    known->second = shape.table;
    for (const Leaf& leaf : leaves) {
      const FieldNotes* notes = notes_of(game, *use.type)->field(leaf.field->name);
      const std::string stem = sql_name(leaf.field->name);
      if (notes && !notes->was.empty() && leaf.column.name.starts_with(stem))
        shape.renames.emplace_back(sql_name(notes->was + leaf.column.name.substr(stem.size())),
                                   leaf.column.name);
    }
    edits_.push_back({TableEdit::Kind::fit, std::make_shared<const TableShape>(std::move(shape))});
    layouts_.clear();
  }
  return uses;
}

const SqlTables::Layout& SqlTables::layout_of(const TableUse& use) {
  std::unique_ptr<Layout>& layout = layouts_[{use.type, use.table}];
  if (layout) return *layout;
  const std::vector<Leaf> leaves = leaves_of(*use.type);
  layout = std::make_unique<Layout>(leaves, std::make_shared<const TableShape>(shape_of(use, leaves)));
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
        TableEdit edit{rows.after ? TableEdit::Kind::upsert : TableEdit::Kind::removal,
                       layout.shape,
                       {world, to_string(rows.entities[row])}};
        for (std::size_t at = 0; rows.after && at < layout.leaves.size(); ++at)
          edit.values.push_back(
              datum_of(layout.leaves[at], detail::offset_by(rows.after, row * use.type->size)));
        edits_.push_back(std::move(edit));
      }
    });
  }
}

void SqlTables::forget(const std::string& world) { edits_.push_back({TableEdit::Kind::forget, {}, {world}}); }

}  // namespace orrery::store
