#pragma once

/// The little that the store needs of a database. Both kinds take the same SQL, with `$1` for a parameter.

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/core/error.hpp>

namespace orrery::store {

using Datum = std::variant<std::monostate, std::int64_t, double, std::string, Bytes>;

/// A database's numbers are signed, so a large one shows there as negative.
inline Datum datum(std::uint64_t number) { return static_cast<std::int64_t>(number); }
inline Datum datum(std::string text) { return text; }
inline Datum datum(Bytes bytes) { return bytes; }

/// A datum of another kind reads as 0 or as empty, which a checksum then finds.
struct Row {
  std::uint64_t number(std::size_t column) const {
    return static_cast<std::uint64_t>(get<std::int64_t>(column));
  }
  const std::string& text(std::size_t column) const { return get<std::string>(column); }
  const Bytes& bytes(std::size_t column) const { return get<Bytes>(column); }

  std::vector<Datum> data;

 private:
  template <class T>
  const T& get(std::size_t column) const {
    static const T none{};
    const T* found = std::get_if<T>(&data[column]);
    return found ? *found : none;
  }
};

/// A statement for a later transaction.
struct Write {
  template <class... Values>
  explicit Write(const char* text, const Values&... values) : sql(text), parameters{datum(values)...} {}

  const char* sql;
  std::vector<Datum> parameters;
};

enum class Access : std::uint8_t {
  read,
  write,  ///< It holds the store's lock, and makes a SQLite file that is missing.
  share,  ///< For a node's connection to Postgres: it writes, and shares the lock with other nodes.
};

/// One thread at a time may use it. After any failure, call `abort`.
class Connection {
 public:
  virtual ~Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The store's, for messages.
  const std::string& name() const { return name_; }

  /// A reader sees one commit until it ends. A lost connection is made again here.
  virtual void begin(Access access) = 0;
  /// What was written is durable on return.
  virtual void commit() = 0;
  virtual void abort() noexcept = 0;

  /// It may be sent later, and fail at the next `fetch` or `commit`.
  virtual void send(const std::string& sql, std::span<const Datum> parameters) = 0;
  virtual std::vector<Row> fetch(const std::string& sql, std::span<const Datum> parameters) = 0;
  /// For a statement that makes or alters a table.
  virtual void define(const std::string& sql) = 0;
  virtual bool has_table(const std::string& table) = 0;
  /// A file that this connection made is removed when it closes.
  virtual void discard() {}
  /// A call fails once a server has neither taken nor sent a byte for this long. The default is 30 s.
  virtual void wait_at_most(std::chrono::duration<double> /*silence*/) {}

  // For nodes, and so for Postgres alone. Each belongs outside a transaction.

  /// Runs it now, and whenever the connection is made again.
  virtual void set_up_with(const std::string& /*sql*/) {}
  /// Drops a TCP connection whose server has acknowledged nothing for this long.
  virtual void give_up_after(std::chrono::milliseconds /*silence*/) {}
  /// Becomes readable when a notification comes. It is negative while there is no connection.
  virtual int socket() const { return -1; }
  /// Whether any has come since the last call, or the connection was lost.
  virtual bool take_notifications() { return false; }

  void run(const Write& write) { send(write.sql, write.parameters); }
  template <class... Values>
  void run(const std::string& sql, const Values&... values) {
    send(sql, std::vector<Datum>{datum(values)...});
  }
  template <class... Values>
  std::vector<Row> query(const std::string& sql, const Values&... values) {
    return fetch(sql, std::vector<Datum>{datum(values)...});
  }

 protected:
  explicit Connection(std::string name) : name_(std::move(name)) {}

 private:
  std::string name_;
};

/// Is undone unless it is committed.
class Transaction {
 public:
  Transaction(Connection& connection, Access access) : connection_(connection) {
    try {
      connection.begin(access);
    } catch (...) {
      connection.abort();
      throw;
    }
  }
  ~Transaction() {
    if (!done_) connection_.abort();
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit() {
    connection_.commit();
    done_ = true;
  }

 private:
  Connection& connection_;
  bool done_ = false;
};

bool is_postgres(const std::string& location);
std::unique_ptr<Connection> connect(const std::string& location, Access access);
std::unique_ptr<Connection> connect_to_sqlite(const std::string& path, Access access);
std::unique_ptr<Connection> connect_to_postgres(const std::string& url, Access access);

/// `problem` goes on from the store's name, as in "is a folder. Name a file".
inline Error store_error(Code code, const std::string& store, const std::string& problem) {
  return Error{code, "the store '" + store + "' " + problem};
}

/// How a lock names its holder: "process 12 on alpha".
std::string this_process();
Error in_use_error(const std::string& store, const std::string& holder);

/// Of a row's values together. Neither database takes much more.
inline constexpr std::size_t max_record_bytes = 1'000'000'000;
Error too_large_error(const std::string& store);

/// With U+FFFD for each null and each byte that is not UTF-8, since Postgres would refuse those.
std::string as_sql_text(const std::string& text);

}  // namespace orrery::store
