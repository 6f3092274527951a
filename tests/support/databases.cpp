#include "support/databases.hpp"

#include <libpq-fe.h>
#include <spawn.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <random>
#include <stdexcept>

namespace orrery::test {
namespace {

std::string unique_name() {
  return "s" + std::to_string(std::random_device{}()) + "_" + std::to_string(getpid());
}

bool run_postgres_tool(std::string command, std::string folder) {
  std::string tool = ORRERY_SOURCE_DIR "/tools/postgres";
  char* arguments[] = {tool.data(), command.data(), folder.data(), nullptr};
  pid_t id = 0;
  int status = -1;
  return posix_spawn(&id, tool.c_str(), nullptr, nullptr, arguments, environ) == 0 &&
         waitpid(id, &status, 0) == id && status == 0;
}

std::string query_postgres(const std::string& url, const std::string& sql) {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> server{PQconnectdb(url.c_str()), PQfinish};
  const std::unique_ptr<PGresult, decltype(&PQclear)> result{PQexec(server.get(), sql.c_str()), PQclear};
  if (*PQerrorMessage(server.get()) != 0) throw std::runtime_error{PQerrorMessage(server.get())};
  std::string rows;
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column)
      rows.append(PQgetvalue(result.get(), row, column)) += column + 1 < PQnfields(result.get()) ? '|' : ';';
  }
  return rows;
}

std::string query_sqlite(const std::string& file, const std::string& sql) {
  sqlite3* opened = nullptr;
  sqlite3_open(file.c_str(), &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database{opened, sqlite3_close};
  sqlite3_busy_timeout(opened, 10'000);
  std::string rows;
  const auto append = [](void* out, int count, char** values, char**) {
    for (int i = 0; i < count; ++i)
      static_cast<std::string*>(out)->append(values[i] ? values[i] : "") += i + 1 < count ? '|' : ';';
    return 0;
  };
  if (sqlite3_exec(opened, sql.c_str(), append, &rows, nullptr) != SQLITE_OK)
    throw std::runtime_error{sqlite3_errmsg(opened)};
  return rows;
}

}  // namespace

std::filesystem::path shared_postgres() {
  const char* folder = std::getenv("ORRERY_POSTGRES");
  if (!folder) throw std::runtime_error{"this test needs the Postgres that ./dev test starts"};
  return folder;
}

std::string new_postgres_store(const std::filesystem::path& server) {
  const std::string schema = unique_name();
  const std::string url =
      "postgres:///postgres?user=orrery&options=-csearch_path%3D" + schema + "&host=" + server.string();
  query(url, "CREATE SCHEMA " + schema);
  return url;
}

std::string new_store(Backend backend, const TempDir& folder) {
  return backend == Backend::postgres ? new_postgres_store() : (folder / (unique_name() + ".db")).string();
}

std::string query(const std::string& location, const std::string& sql) {
  return location.starts_with("postgres://") ? query_postgres(location, sql) : query_sqlite(location, sql);
}

OwnPostgres::~OwnPostgres() {
  if (is_running_) run_postgres_tool("stop", folder_.path());
}

void OwnPostgres::start() {
  is_running_ = run_postgres_tool("start", folder_.path());
  if (!is_running_) throw std::runtime_error{"Postgres did not start"};
}

void OwnPostgres::stop() {
  is_running_ = !run_postgres_tool("stop", folder_.path());
  if (is_running_) throw std::runtime_error{"Postgres did not stop"};
}

}  // namespace orrery::test
