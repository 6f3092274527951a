#include "store/node/lease.hpp"

#include <format>

#include "store/node/claims.hpp"

namespace orrery::store {
namespace {

// As shares of `takeover`. What the lease leaves of it is for noticing, and for recovering the worlds.
constexpr double lease_share = 0.7;
constexpr double beat_share = 0.1;
constexpr double idle_share = 0.5;
constexpr double silence_share = 0.3;
constexpr Seconds longest_beat{0.25};

/// A node that could not renew for half its lease starts a new steady stretch. It judges another only once
/// that has had a whole lease within this stretch, so an outage of the database is held against nobody.
constexpr const char* renewal =
    "UPDATE orrery_leases SET contact = $1, load = $2, renewed = clock_timestamp(), steady_since = CASE WHEN "
    "clock_timestamp() - renewed > span / 2 THEN clock_timestamp() ELSE steady_since END WHERE node = $3";
constexpr const char* judgement =
    "SELECT other.node, other.node <> own.node AND (own.renewed - greatest(other.renewed, own.steady_since) "
    "> "
    "other.span OR (other.node < own.node AND other.contact = own.contact AND own.contact <> '')) "
    "FROM orrery_leases own, orrery_leases other WHERE own.node = $1 ORDER BY 1";
/// No timeout ends a transaction that stopped in the middle of a pipeline.
constexpr const char* end_sessions =
    "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = "
    "'advisory' "
    "AND classid = hashtext(current_schema())::oid AND objid::bigint = $1 AND datname = current_database() "
    "AND usename = current_user";

std::chrono::milliseconds milliseconds_in(Seconds time) {
  return std::chrono::ceil<std::chrono::milliseconds>(time);
}

void limit_idling(Connection& connection, Seconds takeover) {
  connection.set_up_with(std::format("SET idle_in_transaction_session_timeout = {}",
                                     milliseconds_in(takeover * idle_share).count()));
}

NodeId join(Catalog& catalog, Seconds span) {
  Connection& connection = catalog.connection();
  connection.query("SELECT pg_advisory_xact_lock(1330795098, hashtext(current_schema()))");
  if (!connection.has_table("orrery_store")) catalog.create();
  const bool is_first = !connection.has_table("orrery_nodes");
  if (is_first) create_node_tables(catalog);
  if (is_first || catalog.last_commit().owner != 0) follow_lone_writer(catalog);
  // A lone writer that was cut off finds another last commit.
  const NodeId node =
      connection
          .query(
              "UPDATE orrery_store SET last_node = last_node + 1, last_commit = last_commit + 1, "
              "owner = 0 RETURNING last_node")
          .at(0)
          .number(0);
  connection.run("INSERT INTO orrery_nodes VALUES ($1, $2, 0)", node, commits_start(node));
  connection.run(
      "INSERT INTO orrery_leases VALUES ($1, '', 0, $2::interval, clock_timestamp(), "
      "clock_timestamp() - $2::interval / 2)",
      node, std::format("{} ms", milliseconds_in(span).count()));
  connection.run("INSERT INTO orrery_claims VALUES ($1, $2, true, false)", address_of(node), node);
  notify_nodes(catalog);
  return node;
}

void remove(Catalog& catalog, NodeId node) {
  catalog.connection().run("DELETE FROM orrery_nodes WHERE id = $1", node);
  notify_nodes(catalog);
}

}  // namespace

Replaced::Replaced(const std::string& store)
    : Error(store_error(
          Code::unavailable, store,
          "has replaced this node, and others have its worlds. It was frozen, cut off or in one tick for too "
          "long, or another node took its address. Start it again")) {}

Lease::Lease(const std::string& location, const NodeOptions& options)
    : takeover_(options.takeover), catalog_(location, Access::share) {
  Connection& connection = catalog_.connection();
  limit_idling(connection, takeover_);
  node_ = catalog_.transact(Access::write, [&] { return join(catalog_, takeover_ * lease_share); });
  adopt(connection);
  // In time for a new connection to save the lease.
  connection.wait_at_most(std::max(takeover_ * silence_share, Seconds{1}));
  connection.set_up_with(
      std::format("SET lock_timeout = {}", milliseconds_in(takeover_ * beat_share).count()));
  thread_ = std::thread{[this] { keep_alive(); }};
}

Lease::~Lease() {
  stopping_ = true;
  own_bell_.ring();
  thread_.join();
  // The first try may only find that the connection was lost. If both fail, the lease runs out.
  const auto leave = [&] { return catalog_.attempt(Access::write, [&] { remove(catalog_, node_); }); };
  if (!leave()) leave();
}

void Lease::adopt(Connection& connection) const {
  limit_idling(connection, takeover_);
  connection.give_up_after(milliseconds_in(takeover_ * silence_share));
  connection.set_up_with(
      std::format("SELECT pg_advisory_lock_shared(hashtext(current_schema()), {})", node_));
}

void Lease::set_contact(std::string contact) {
  const std::scoped_lock lock{mutex_};
  contact_ = std::move(contact);
  own_bell_.ring();
}

bool Lease::pass_fence(Catalog& catalog, std::uint64_t expected, std::uint64_t next) const {
  Connection& connection = catalog.connection();
  if (!connection
           .query("UPDATE orrery_nodes SET last_commit = $1 WHERE id = $2 AND last_commit = $3 RETURNING 1",
                  next, node_, expected)
           .empty())
    return true;
  if (connection.query("SELECT 1 FROM orrery_nodes WHERE id = $1 AND last_commit = $2", node_, next).empty())
    throw Replaced{catalog.name()};
  return false;
}

void Lease::hold(Catalog& catalog) const {
  if (catalog.connection().query("SELECT 1 FROM orrery_nodes WHERE id = $1 FOR KEY SHARE", node_).empty())
    throw Replaced{catalog.name()};
}

void Lease::keep_alive() {
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    if (now - std::min(now, round_began_.load()) <= takeover_) {
      const std::optional<std::vector<NodeId>> lapsed = renew();
      if (!lapsed) return liaisons_bell_.ring();
      replace(*lapsed);
    }
    own_bell_.wait(-1, milliseconds_in(std::min(takeover_ * beat_share, longest_beat)));
  }
}

std::optional<std::vector<NodeId>> Lease::renew() {
  std::unique_lock lock{mutex_};
  const Bytes contact = bytes_of(contact_);
  lock.unlock();
  std::vector<Row> rows;
  std::vector<NodeId> lapsed;
  const bool is_renewed = catalog_.attempt(Access::write, [&] {
    // If the database crashes and forgets it, that only lengthens the outage.
    catalog_.connection().run("SET LOCAL synchronous_commit = off");
    catalog_.connection().run(renewal, contact, load_.load(), node_);
    rows = catalog_.connection().query(judgement, node_);
  });
  if (!is_renewed) return lapsed;
  if (rows.empty()) return std::nullopt;
  is_eldest_ = rows[0].number(0) == node_;
  for (const Row& row : rows) {
    if (row.number(1) != 0) lapsed.push_back(row.number(0));
  }
  return lapsed;
}

void Lease::replace(const std::vector<NodeId>& nodes) {
  // All are cut off first, since one may hold rows that another's removal needs.
  for (const NodeId node : nodes)
    catalog_.attempt(Access::write, [&] { catalog_.connection().run(end_sessions, node); });
  for (const NodeId node : nodes) catalog_.attempt(Access::write, [&] { remove(catalog_, node); });
}

void notify_nodes(Catalog& catalog) {
  catalog.connection().run("SELECT pg_notify('orrery_' || md5(current_schema()), '')");
}

void listen_to_nodes(Catalog& catalog) {
  const std::string channel = catalog.transact(Access::read, [&] {
    return catalog.connection().query("SELECT 'orrery_' || md5(current_schema())").at(0).text(0);
  });
  catalog.connection().set_up_with("LISTEN " + channel);
}

void dismiss_nodes(Catalog& catalog) {
  Connection& connection = catalog.connection();
  if (catalog.transact(Access::read, [&] { return connection.has_table("orrery_nodes"); }))
    catalog.transact(Access::write, [&] { connection.run("DELETE FROM orrery_nodes"); });
}

}  // namespace orrery::store
