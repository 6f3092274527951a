#pragma once

#include <map>

#include "store/format/catalog.hpp"

namespace orrery::store {

/// A table as one version of a game has it.
struct TableShape {
  SqlTable table;
  std::vector<std::pair<std::string, std::string>> renames = {};  ///< Of columns: what each was, and is.
};

struct TableEdit {
  enum class Kind : std::uint8_t {
    fit,     ///< Makes or alters the table.
    upsert,  ///< `values` are the world, the entity, and one for each of the shape's columns.
    removal,
    forget,  ///< All of a world's rows, in every table. It has no shape.
  };

  Kind kind = Kind::fit;
  std::shared_ptr<const TableShape> shape;
  std::vector<Datum> values = {};
};

/// Makes the edits of one transaction. It goes by the tables as they then are, since a node with another
/// version of the game may have altered them, and leaves out a value that has no column.
class TableEditor {
 public:
  explicit TableEditor(Catalog& catalog) : catalog_(catalog) {}

  void apply(const TableEdit& edit);

 private:
  struct Statements {
    std::string upsert;
    std::string removal;
    std::vector<std::size_t> kept;  ///< The values that `upsert` takes.
  };

  std::vector<SqlTable>& tables();
  void fit(const TableShape& shape);
  const Statements& statements_of(const TableShape& shape);

  Catalog& catalog_;
  std::optional<std::vector<SqlTable>> tables_;
  std::map<const TableShape*, Statements> statements_;
};

/// Whether the order of columns is all that differs.
bool fits(const SqlTable& table, const SqlTable& wanted);
void copy_table(const SqlTable& table, Connection& from, Connection& to);

}  // namespace orrery::store
