#pragma once

#include <map>
#include <optional>

#include <orrery/core/function_ref.hpp>

#include "core/schema/binary.hpp"
#include "store/format/records.hpp"
#include "store/sql/connection.hpp"

namespace orrery::store {

/// A table that holds a component for people to query.
struct SqlTable {
  struct Column {
    friend bool operator==(const Column&, const Column&) = default;

    std::string name;
    std::string type;
  };

  std::string name;
  std::string component;
  std::vector<Column> columns;
};

/// The newest commit, and a number that the process which made it drew at random.
struct LastCommit {
  std::uint64_t number = 0;
  std::uint64_t owner = 0;
};

/// A store's own tables, as records. All but the constructor and `create` belongs inside a transaction.
class Catalog {
 public:
  /// Refuses a store of another format. For reading, there must be a store.
  Catalog(const std::string& location, Access access);

  const std::string& name() const { return connection_->name(); }
  Connection& connection() { return *connection_; }
  bool is_blank() const { return is_blank_; }

  template <class F>
  auto transact(Access access, F&& work) {
    Transaction transaction{*connection_, access};
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      transaction.commit();
    } else {
      auto result = work();
      transaction.commit();
      return result;
    }
  }

  /// For work that will be tried again. False if it failed.
  bool attempt(Access access, FunctionRef<void()> work) try {
    transact(access, work);
    return true;
  } catch (const Error&) {
    return false;
  }

  /// Makes the tables of a blank store.
  void create();

  /// Above the id of every world that a lone writer has erased.
  std::uint64_t next_world();
  LastCommit last_commit();
  /// False, with no change, unless the last commit is `expected`.
  bool replace_last_commit(std::uint64_t expected, const LastCommit& next);

  /// All, or those of one shelf, in the order of their ids.
  std::vector<WorldRow> worlds(std::optional<std::uint64_t> shelf = {});
  std::optional<WorldRow> find_world(const std::string& world_name);
  /// Throws `Code::not_found` with the nearest name.
  WorldRow world(const std::string& world_name);
  void put(const WorldRow& row);

  /// A head is the commit of a writer's newest row on a shelf. These give them by shelf, and by writer.
  std::map<std::uint64_t, std::uint64_t> heads_of_writer(std::uint64_t writer);
  std::map<std::uint64_t, std::uint64_t> heads_of_shelf(std::uint64_t shelf);
  /// The head of the rows that hold the world's steps since its newest snapshot.
  std::uint64_t end_of_tail(const WorldRow& world);
  void put_shelf_head(std::uint64_t shelf, std::uint64_t commit);
  /// In order, from `first` to `last` inclusive. `visit` may write.
  void each_log_row(std::uint64_t shelf, std::uint64_t first, std::uint64_t last,
                    FunctionRef<void(LogRow&)> visit);
  void put(const LogRow& row);

  /// Oldest first, and without their data.
  std::vector<SnapshotRow> snapshots_of(std::uint64_t world);
  /// The whole row of that world and step. One that is missing is not intact.
  SnapshotRow snapshot(SnapshotRow listed);
  void put(const SnapshotRow& row);

  /// Empty if they are missing or damaged.
  Bytes rules(std::uint64_t id);
  void put_rules(const Bytes& data);
  static std::uint64_t rules_id(const Bytes& data) { return hash_bytes(data); }

  std::map<std::string, std::string> settings();
  void put_setting(const std::string& key, const std::string& value);

  std::vector<SqlTable> sql_tables();
  void put(const SqlTable& table);

  /// Copies these tables as they are, damage included, to a blank store.
  void copy_to(Catalog& target);

 private:
  std::unique_ptr<Connection> connection_;
  bool is_blank_ = false;
};

}  // namespace orrery::store
