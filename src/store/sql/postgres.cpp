/// A store in a Postgres database. Statements are pipelined, so a commit takes two round trips.

#include <libpq-fe.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <algorithm>
#include <bit>
#include <format>
#include <future>
#include <random>
#include <thread>
#include <unordered_map>

#include <orrery/store/archive.hpp>

#include "store/location.hpp"
#include "store/sql/connection.hpp"

namespace orrery::store {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Each schema of a database can hold a store, and has its own lock. The number is "ORRY".
constexpr const char* take_lock = "SELECT pg_try_advisory_lock(1330795097, hashtext(current_schema()))";
constexpr const char* share_lock =
    "SELECT pg_try_advisory_lock_shared(1330795097, hashtext(current_schema()))";
constexpr const char* end_forerunner =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid() "
    "AND application_name = current_setting('application_name') AND usename = current_user";
constexpr const char* find_holder =
    "SELECT pid, application_name, mode FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = "
    "'advisory' "
    "AND classid = 1330795097 AND objid = hashtext(current_schema())::oid AND granted "
    "AND datname = current_database()";

/// So that the answers of a large transaction do not pile up.
constexpr std::size_t most_unanswered = 4096;
constexpr std::size_t most_unsent_bytes = std::size_t{64} << 10U;
/// When it may not block, libpq moves all that is unsent after each write, which takes quadratic time.
constexpr std::size_t large_statement_bytes = std::size_t{4} << 20U;
/// Such a statement shows no progress, so it is given the time that a slow link needs.
constexpr double least_bytes_a_second = 4e6;
constexpr int most_doublings = 5;

enum TypeOid : Oid { bool_oid = 16, bytea_oid = 17, int8_oid = 20, int4_oid = 23, float8_oid = 701 };

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

Datum field_of(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column)) return {};
  const std::string_view text{PQgetvalue(result, row, column),
                              static_cast<std::size_t>(PQgetlength(result, row, column))};
  const ByteView bytes = std::as_bytes(std::span{text});
  const Oid type = PQftype(result, column);
  if (type == bytea_oid) return Bytes(bytes.begin(), bytes.end());
  if (type != bool_oid && type != int4_oid && type != int8_oid && type != float8_oid)
    return std::string{text};
  std::uint64_t bits = 0;
  for (const std::byte byte : bytes) bits = bits << 8U | std::to_integer<std::uint64_t>(byte);
  return type == float8_oid ? Datum{std::bit_cast<double>(bits)} : datum(bits);
}

class Postgres final : public Connection {
 public:
  Postgres(std::string url, Access access)
      : Connection(shown_location(url)),
        url_(std::move(url)),
        access_(access),
        // Postgres cuts it at 63 bytes, so what tells this connection from any other comes first.
        identity_(std::format("orrery {:08x}, {}", std::random_device{}(), this_process())) {
    // libpq's own message would repeat the URL.
    PQconninfoOption* options = PQconninfoParse(url_.c_str(), nullptr);
    if (!options) {
      throw store_error(
          Code::invalid_argument, name(),
          "is not a valid URL. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with %25 for a %");
    }
    PQconninfoFree(options);
    open();
  }

  void begin(Access access) override {
    const auto start = [&] {
      if (!handle_) open();
      // Fences and claims must see what others commit meanwhile, whatever the database's default is.
      run(access == Access::read ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                 : "BEGIN ISOLATION LEVEL READ COMMITTED");
    };
    if (access_ != Access::read || !handle_) return start();
    const int earlier_timeouts = timeouts_;
    try {
      start();
      receive();
    } catch (const Error&) {
      if (timeouts_ != earlier_timeouts) throw;
      // The server may have restarted while this reader was idle, and nothing else would try again.
      handle_.reset();
      start();
    }
  }

  void commit() override {
    query("COMMIT");
    timeouts_ = 0;
  }
  /// Whatever state the pipeline is in, this ends the transaction. `begin` connects again.
  void abort() noexcept override { handle_.reset(); }

  void send(const std::string& sql, std::span<const Datum> parameters) override {
    if (unanswered_ >= most_unanswered) receive();
    const auto [statement, is_new] = statements_.try_emplace(sql);
    if (is_new) {
      statement->second = "orrery_" + std::to_string(++prepared_);
      check(PQsendPrepare(handle_.get(), statement->second.c_str(), sql.c_str(), 0, nullptr));
    }
    std::vector<std::string> numbers(parameters.size());
    std::vector<const char*> values(parameters.size());
    std::vector<int> lengths(parameters.size());
    std::vector<int> formats(parameters.size());
    std::size_t size = 0;
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      if (const auto* bytes = std::get_if<Bytes>(&parameters[at])) {
        values[at] = bytes->empty() ? "" : reinterpret_cast<const char*>(bytes->data());
        lengths[at] = static_cast<int>(bytes->size());
        formats[at] = 1;
        size += bytes->size();
      } else if (const auto* text = std::get_if<std::string>(&parameters[at])) {
        values[at] = text->c_str();
        size += text->size();
      } else if (const auto* whole = std::get_if<std::int64_t>(&parameters[at])) {
        values[at] = (numbers[at] = std::to_string(*whole)).c_str();
      } else if (const auto* real = std::get_if<double>(&parameters[at])) {
        values[at] = (numbers[at] = std::format("{}", *real)).c_str();
      }
    }
    if (size > max_record_bytes) throw too_large_error(name());
    const auto queue = [&, prepared = statement->second.c_str()] {
      return PQsendQueryPrepared(handle_.get(), prepared, static_cast<int>(values.size()), values.data(),
                                 lengths.data(), formats.data(), 1);
    };
    size > large_statement_bytes ? send_large(queue, size) : check(queue());
    ++unanswered_;
    unsent_bytes_ += size;
    if (unsent_bytes_ > most_unsent_bytes) flush();
  }

  std::vector<Row> fetch(const std::string& sql, std::span<const Datum> parameters) override {
    send(sql, parameters);
    const Result result = receive();
    std::vector<Row> rows(PQntuples(result.get()));
    for (int row = 0; row < PQntuples(result.get()); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column)
        rows[row].data.push_back(field_of(result.get(), row, column));
    }
    return rows;
  }

  void define(const std::string& sql) override {
    // A prepared statement keeps the types that its columns had.
    run("DEALLOCATE ALL");
    statements_.clear();
    // The records are compressed already.
    std::string own = sql;
    if (const std::size_t at = own.find("data BYTEA"); at != std::string::npos)
      own.insert(at + std::string_view{"data BYTEA"}.size(), " STORAGE EXTERNAL");
    run(own);
  }

  bool has_table(const std::string& table) override {
    return !query(
                "SELECT 1 FROM pg_class WHERE relname = $1 AND relnamespace = "
                "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())",
                table)
                .empty();
  }

  void wait_at_most(std::chrono::duration<double> silence) override { patience_ = silence; }

  void set_up_with(const std::string& sql) override {
    setup_.push_back(sql);
    handle_ ? void(query(sql)) : open();
  }

  void give_up_after(std::chrono::milliseconds silence) override {
    silence_ = static_cast<int>(silence.count());
    // It means nothing to a Unix socket, and fails there.
    setsockopt(socket(), IPPROTO_TCP, TCP_USER_TIMEOUT, &silence_, sizeof silence_);
  }

  int socket() const override { return PQsocket(handle_.get()); }

  bool take_notifications() override {
    if (!handle_) return false;
    if (PQconsumeInput(handle_.get()) == 0) {
      handle_.reset();
      return true;
    }
    bool any = false;
    for (PGnotify* next = PQnotifies(handle_.get()); next; next = PQnotifies(handle_.get())) {
      any = true;
      PQfreemem(next);
    }
    return any;
  }

 private:
  void open() {
    // The URL comes after the defaults that it may override, and before what it may not.
    const char* keys[] = {"connect_timeout",
                          "keepalives_idle",
                          "tcp_user_timeout",
                          "dbname",
                          "client_encoding",
                          "application_name",
                          nullptr};
    const char* values[] = {"5", "10", "20000", url_.c_str(), "UTF8", identity_.c_str(), nullptr};
    handle_.reset(PQconnectdbParams(keys, values, 1));
    statements_.clear();
    unanswered_ = unsent_bytes_ = 0;
    check(PQstatus(handle_.get()) == CONNECTION_OK);
    check(PQsetnonblocking(handle_.get(), 1) == 0);
    PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
    check(PQenterPipelineMode(handle_.get()));
    if (access_ == Access::read) return;
    require_fit_database();
    query(
        "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = "
        "'off'");
    if (silence_ != 0) give_up_after(std::chrono::milliseconds{silence_});
    // It may hold this node's rows, in a transaction whose end the server has not noticed.
    if (access_ == Access::share && !setup_.empty()) query(end_forerunner);
    lock();
    for (const std::string& sql : setup_) query(sql);
  }

  void require_fit_database() {
    const Row found = query("SELECT current_setting('server_encoding'), current_schema()").at(0);
    // In any other, a commit that held one foreign letter would fail for ever.
    if (const std::string& encoding = found.text(0); encoding != "UTF8" && encoding != "SQL_ASCII") {
      throw store_error(
          Code::unsupported, name(),
          "has the encoding " + encoding + ". Name a database that was made with ENCODING 'UTF8'");
    }
    if (found.text(1).empty()) {
      throw store_error(
          Code::not_found, name(),
          "has no schema to use. Make the one that its search_path names, and let the role use it");
    }
  }

  void lock() {
    // The server needs a moment to notice a process that was just killed, and first finishes its commit.
    for (int tries = 50; query(access_ == Access::share ? share_lock : take_lock).at(0).number(0) == 0;
         --tries) {
      const std::vector<Row> holders = query(find_holder);
      const std::string holder = holders.empty() ? "" : holders[0].text(1);
      const std::string process = holder.substr(std::min(holder.find("process"), holder.size()));
      if (tries == 0 && !holders.empty() && holders[0].text(2) == "ShareLock") {
        throw store_error(Code::unavailable, name(),
                          "is in use by the nodes of a server, such as " + process +
                              ". Stop them all, or name another store");
      }
      if (tries == 0) throw in_use_error(name(), process);
      // This connection's forerunner, whose end the server has not noticed.
      if (!holder.empty() && identity_.starts_with(holder))
        query("SELECT pg_terminate_backend($1)", holders[0].number(0));
      std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
  }

  /// It doubles with each timeout in a row, so that work which is only slow gets done in the end.
  std::chrono::duration<double> longest_silence() const {
    return patience_ * (1 << std::min(timeouts_, most_doublings));
  }

  [[noreturn]] void time_out() {
    const double seconds = longest_silence().count();
    handle_.reset();
    ++timeouts_;
    throw store_error(Code::unavailable, name(),
                      std::format("has not answered for {:g} s. Check the server, and its locks", seconds));
  }

  /// Waits until the socket is ready, and reads what has come.
  void await(short events) {
    const auto deadline = Clock::now() + longest_silence();
    for (pollfd link{socket(), events, 0}; link.fd >= 0 && poll(&link, 1, 100) <= 0;) {
      if (Clock::now() >= deadline && poll(&link, 1, 0) == 0) time_out();
    }
    check(PQconsumeInput(handle_.get()));
  }

  void flush() {
    for (int state = 0; (state = PQflush(handle_.get())) != 0; await(POLLIN | POLLOUT)) check(state > 0);
    unsent_bytes_ = 0;
  }

  /// libpq blocks on another thread, from which only the end of the socket can free it.
  void send_large(const auto& queue, std::size_t size) {
    flush();
    const int link = socket();
    check(PQsetnonblocking(handle_.get(), 0) == 0);
    std::future<bool> is_sent =
        std::async(std::launch::async, [&] { return queue() != 0 && PQflush(handle_.get()) == 0; });
    if (is_sent.wait_for(longest_silence() + 1s * (static_cast<double>(size) / least_bytes_a_second)) ==
        std::future_status::timeout) {
      shutdown(link, SHUT_RDWR);
      is_sent.wait();
      time_out();
    }
    check(is_sent.get() && PQsetnonblocking(handle_.get(), 1) == 0);
  }

  /// Waits for every answer, and returns the last.
  Result receive() {
    check(PQpipelineSync(handle_.get()));
    flush();
    unanswered_ = 0;
    Result last{nullptr, PQclear};
    while (true) {
      while (PQisBusy(handle_.get()) != 0) await(POLLIN);
      Result result{PQgetResult(handle_.get()), PQclear};
      if (!result) {
        check(PQstatus(handle_.get()) == CONNECTION_OK);
        continue;
      }
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_PIPELINE_SYNC) return last;
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        const Error error = error_of(result.get());
        handle_.reset();  // A later statement would be given the answers that are left.
        throw Error{error};
      }
      last = std::move(result);
    }
  }

  Error error_of(const PGresult* result) const {
    const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char* message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !message) return unreachable();
    const std::string_view code = state;
    if (code == "42703" || code == "42P01")
      return store_error(Code::bad_data, name(),
                         std::format("is damaged ({}). Restore a backup, or name another database", message));
    return store_error(
        code.starts_with("57") ? Code::unavailable : Code::io, name(),
        std::format("could not be read or written ({}). Check the server; earlier commits are kept",
                    message));
  }

  Error unreachable() const {
    const std::string cause = PQerrorMessage(handle_.get());
    return store_error(
        Code::unavailable, name(),
        "cannot be reached (" + cause.substr(0, cause.find('\n')) + "). Check the server and the URL");
  }

  void check(int succeeded) const {
    if (succeeded == 0) throw unreachable();
  }

  std::string url_;
  Access access_;
  std::string identity_;
  std::vector<std::string> setup_;
  int silence_ = 0;
  std::chrono::duration<double> patience_ = 30s;
  int timeouts_ = 0;  ///< Since the last commit.
  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  std::unordered_map<std::string, std::string> statements_;
  std::uint64_t prepared_ = 0;
  std::size_t unanswered_ = 0;
  std::size_t unsent_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Connection> connect_to_postgres(const std::string& url, Access access) {
  return std::make_unique<Postgres>(url, access);
}

}  // namespace orrery::store
