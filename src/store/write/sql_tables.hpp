#pragma once

#include <map>

#include <orrery/core/snapshot.hpp>

#include "store/write/table_edits.hpp"

namespace orrery::store {

/// A component of some game, and the table that holds it.
struct TableUse {
  const Type* type = nullptr;
  std::string table;
};

/// Makes the edits that keep components as ordinary tables. It never touches the database itself.
class SqlTables {
 public:
  explicit SqlTables(std::vector<SqlTable> stored);
  ~SqlTables();
  SqlTables(const SqlTables&) = delete;
  SqlTables& operator=(const SqlTables&) = delete;

  /// The tables that the game asks for and the store has not made.
  std::vector<std::string> missing(const Game& game) const;
  /// Makes and alters tables to fit the game. A game with no code changes none, and fills those that fit.
  std::vector<TableUse> adopt(const Game& game);
  /// With no `before`, the world's rows are replaced.
  void follow(const std::string& world, std::span<const TableUse> uses, const std::optional<Snapshot>& before,
              const Snapshot& after);
  void forget(const std::string& world);

  bool any() const { return !tables_.empty(); }
  std::vector<TableEdit> take_edits() { return std::exchange(edits_, {}); }

 private:
  struct Layout;

  const Layout& layout_of(const TableUse& use);

  std::map<std::string, SqlTable> tables_;
  std::map<std::pair<const Type*, std::string>, std::unique_ptr<Layout>> layouts_;
  std::vector<TableEdit> edits_;
};

}  // namespace orrery::store
