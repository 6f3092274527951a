#include "store/sql/connection.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>

#include <nlohmann/json.hpp>

#include <orrery/store/archive.hpp>

#include "store/location.hpp"

namespace orrery {
namespace {

constexpr std::string_view scheme_end = "://";

/// libpq would take a part of such a password for the host or the port, and then show it in its messages.
bool has_stray_at(std::string_view after_scheme) {
  const std::size_t at = after_scheme.rfind('@');
  return at != std::string_view::npos && after_scheme.find_first_of("@/?") < at;
}

}  // namespace

std::string shown_location(const std::string& location) {
  const std::size_t end = location.find(scheme_end);
  if (end == std::string::npos) return location.find("password=") == std::string::npos ? location : "…";
  const std::string scheme = location.substr(0, end + scheme_end.size());
  const std::string rest = location.substr(scheme.size());
  if (has_stray_at(rest)) return scheme + "…";
  const std::size_t at = rest.find('@');
  const std::string user = at == std::string::npos ? "" : rest.substr(0, rest.find_first_of(":@")) + "@";
  const std::string place = rest.substr(at + 1);
  return scheme + user + place.substr(0, place.find('?'));
}

namespace store {

bool is_postgres(const std::string& location) {
  return location.starts_with("postgres://") || location.starts_with("postgresql://");
}

std::unique_ptr<Connection> connect(const std::string& location, Access access) {
  const auto refuse = [&](Code code, const std::string& problem) {
    return store_error(code, shown_location(location), problem);
  };
  if (location.empty() || location.find('\0') != std::string::npos) {
    throw Error{Code::invalid_argument,
                "the store's name is empty or holds a null. Name a file, such as game.db"};
  }
  const std::size_t end = location.find(scheme_end);
  if (end == std::string::npos) {
    if (shown_location(location) == location) return connect_to_sqlite(location, access);
    throw refuse(Code::invalid_argument,
                 "holds a password. Write it as postgres://USER:PASSWORD@HOST/DATABASE");
  }
  if (!is_postgres(location))
    throw refuse(Code::unsupported, "is a URL of an unknown kind. Name a SQLite file or a postgres:// URL");
  if (has_stray_at(std::string_view{location}.substr(end + scheme_end.size())))
    throw refuse(Code::invalid_argument,
                 "is ambiguous. In a name or a password, write @ as %40, / as %2F and ? as %3F");
  return connect_to_postgres(location, access);
}

std::string this_process() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return std::format("process {} on {}", getpid(), host.data());
}

Error in_use_error(const std::string& store, const std::string& holder) {
  return store_error(Code::unavailable, store,
                     "is in use by " + (holder.empty() ? "another process" : holder) +
                         ". Stop that one, or name another store");
}

Error too_large_error(const std::string& store) {
  return store_error(Code::limit, store,
                     "cannot hold a record of over 1 GB. Split the world into smaller ones");
}

std::string as_sql_text(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter > 0 && letter < 0x80; }))
    return text;
  std::string marked = text;
  std::ranges::replace(marked, '\0', '\xff');
  using nlohmann::json;
  return json::parse(json(marked).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace store
}  // namespace orrery
