#include "store/node/claims.hpp"

#include <algorithm>

#include "core/schema/binary.hpp"
#include "store/node/lease.hpp"

namespace orrery::store {
namespace {

// A node's row and its lease are apart, so that a long commit holds up no renewal.
constexpr const char* tables[] = {
    R"(CREATE TABLE orrery_nodes (id BIGINT PRIMARY KEY, last_commit BIGINT, listed_in BIGINT))",
    R"(CREATE TABLE orrery_leases (node BIGINT PRIMARY KEY REFERENCES orrery_nodes ON DELETE CASCADE,
       contact BYTEA, load BIGINT, span INTERVAL, renewed TIMESTAMPTZ, steady_since TIMESTAMPTZ))",
    R"(CREATE TABLE orrery_claims (world TEXT PRIMARY KEY, node BIGINT REFERENCES orrery_nodes ON DELETE SET NULL,
       is_taken BOOLEAN, is_loaded BOOLEAN))",
    R"(CREATE INDEX ON orrery_claims (node, is_taken))",
    R"(CREATE TABLE orrery_topics (world TEXT, topic BIGINT, PRIMARY KEY (world, topic)))",
    R"(CREATE INDEX ON orrery_topics (topic))",
    R"(CREATE INDEX ON orrery_worlds (wake_at) WHERE wake_at > 0)",
    R"(CREATE SEQUENCE orrery_mail_places)",
};

/// A few at a time, so that the nodes share them.
const std::string wanted_worlds = R"(
    SELECT world FROM (SELECT world FROM orrery_mail
                       UNION SELECT name FROM orrery_worlds WHERE wake_at > 0 AND wake_at <= $1) wanted
    WHERE NOT EXISTS (SELECT FROM orrery_claims claims WHERE claims.world = wanted.world) ORDER BY 1 LIMIT 256)";

struct Taker {
  NodeId node = 0;
  double load = 0;
  double worlds = 0;
};

void share_out(Catalog& catalog, NodeId self) {
  Connection& connection = catalog.connection();
  const std::vector<Row> orphans = connection.query(
      "SELECT world, is_loaded FROM orrery_claims WHERE node IS NULL ORDER BY world FOR UPDATE SKIP LOCKED");
  if (orphans.empty()) return;
  std::vector<Taker> takers;
  Taker all;
  for (const Row& row : connection.query(
           R"(SELECT node, load, (SELECT count(*) FROM orrery_claims WHERE node = leases.node AND is_loaded)
              FROM orrery_leases leases WHERE node = $1 OR clock_timestamp() - renewed < span / 2 ORDER BY 1)",
           self)) {
    takers.push_back({row.number(0), static_cast<double>(row.number(1)), static_cast<double>(row.number(2))});
    all.load += takers.back().load;
    all.worlds += takers.back().worlds;
  }
  // A load has no unit, so a world is taken to weigh what the others do.
  const double weight = all.load / std::max(all.worlds, 1.0);
  for (const Row& orphan : orphans) {
    if (orphan.number(1) == 0) {
      connection.run("DELETE FROM orrery_claims WHERE world = $1", orphan.text(0));
      continue;
    }
    Taker& taker = *std::ranges::min_element(
        takers, {}, [](const Taker& one) { return std::pair{one.load, one.worlds}; });
    taker.load += weight;
    ++taker.worlds;
    connection.run("UPDATE orrery_claims SET node = $1, is_taken = false WHERE world = $2", taker.node,
                   orphan.text(0));
  }
  notify_nodes(catalog);
}

}  // namespace

void create_node_tables(Catalog& catalog) {
  for (const char* sql : tables) catalog.connection().define(sql);
}

void follow_lone_writer(Catalog& catalog) {
  Connection& connection = catalog.connection();
  connection.run("SELECT setval('orrery_mail_places', coalesce(max(place), 0) + 1) FROM orrery_mail");
  connection.run("DELETE FROM orrery_topics");
  for (const WorldRow& world : catalog.worlds()) {
    for (const std::string& topic : world.waking.topics) connection.run(topic_added(world.name, topic));
  }
  // What wakes a world that a crash left is known only once it has been recovered.
  connection.run(
      R"(INSERT INTO orrery_claims SELECT name, NULL, false, true FROM orrery_worlds WHERE since <> 0
                    ON CONFLICT (world) DO UPDATE SET is_loaded = true)");
}

std::string address_of(NodeId node) { return "\tnode " + std::to_string(node); }

NodeId claim(Catalog& catalog, NodeId node, const std::string& world, bool is_new) {
  Connection& connection = catalog.connection();
  const auto holder = [&] {
    const std::vector<Row> rows = connection.query("SELECT node FROM orrery_claims WHERE world = $1", world);
    return rows.empty() ? 0 : rows[0].number(0);
  };
  // Looking first spares the wait for a commit of the holder's.
  if (const NodeId found = holder()) return found;
  if (catalog.find_world(world).has_value() == is_new) return 0;
  connection.run(R"(INSERT INTO orrery_claims VALUES ($1, $2, false, false) ON CONFLICT (world)
                    DO UPDATE SET node = $2, is_taken = false WHERE orrery_claims.node IS NULL)",
                 world, node);
  return holder();
}

bool has_chores(Catalog& catalog, std::uint64_t time) {
  static const std::string sql =
      "SELECT EXISTS (SELECT FROM orrery_claims WHERE node IS NULL) OR EXISTS (" + wanted_worlds + ")";
  return catalog.connection().query(sql, time).at(0).number(0) != 0;
}

void do_chores(Catalog& catalog, NodeId node, std::uint64_t time) {
  share_out(catalog, node);
  static const std::string sql = "INSERT INTO orrery_claims SELECT world, $2, false, false FROM (" +
                                 wanted_worlds + ") chosen ON CONFLICT DO NOTHING";
  catalog.connection().run(sql, time, node);
}

std::vector<Offer> read_offers(Catalog& catalog, RuleBook& book, NodeId node,
                               FunctionRef<bool(const std::string&)> is_known) {
  std::vector<Offer> offers;
  std::vector<WorldRow> unfinished;
  for (const Row& row : catalog.connection().query(
           "SELECT world, is_loaded FROM orrery_claims WHERE node = $1 AND NOT is_taken ORDER BY world",
           node)) {
    if (is_known(row.text(0))) continue;
    Offer& offer = offers.emplace_back(row.text(0), row.number(1) != 0, catalog.find_world(row.text(0)));
    if (!offer.row || offer.row->since == 0) continue;
    offer.tail = std::make_unique<Tail>(catalog.end_of_tail(*offer.row));
    unfinished.push_back(*offer.row);
  }
  if (unfinished.empty()) return offers;
  // It may think for long, and locks no row.
  catalog.connection().run("SET LOCAL idle_in_transaction_session_timeout = 0");
  std::map<std::uint64_t, Recovered> recovered = recover_unfinished(catalog, book, unfinished);
  for (Offer& offer : offers) {
    const auto found = offer.tail ? recovered.find(offer.row->id) : recovered.end();
    if (found != recovered.end()) offer.tail->recovered = std::move(found->second);
  }
  return offers;
}

NodeList read_nodes(Catalog& catalog) {
  NodeList list;
  for (const Row& row : catalog.connection().query("SELECT id, contact, load, listed_in FROM orrery_nodes "
                                                   "JOIN orrery_leases ON node = id ORDER BY id")) {
    list.nodes.push_back({row.number(0), text_of(row.bytes(1)), row.number(2)});
    list.version.insert(list.version.end(), {row.number(0), row.number(3)});
  }
  return list;
}

Cards read_cards_and_nodes(Catalog& catalog) {
  Cards cards;
  for (const Row& row : catalog.connection().query(
           "SELECT world, text, node FROM orrery_cards LEFT JOIN orrery_claims USING (world)"))
    cards[row.text(0)] = {text_of(row.bytes(1)), row.number(2)};
  return cards;
}

Write claim_taken(const std::string& world, NodeId node, bool is_loaded) {
  return Write{"UPDATE orrery_claims SET is_taken = true, is_loaded = $1 WHERE world = $2 AND node = $3",
               std::uint64_t{is_loaded}, world, node};
}

Write claim_ended(const std::string& world, NodeId node) {
  return Write{"DELETE FROM orrery_claims WHERE world = $1 AND node = $2", world, node};
}

Write cards_changed(NodeId node, std::uint64_t commit) {
  return Write{"UPDATE orrery_nodes SET listed_in = $1 WHERE id = $2", commit, node};
}

Write topics_cleared(const std::string& world) {
  return Write{"DELETE FROM orrery_topics WHERE world = $1", world};
}

/// By its hash, since a topic may be too long for a key. A receiver drops what it has not subscribed to.
Write topic_added(const std::string& world, const std::string& topic) {
  return Write{"INSERT INTO orrery_topics VALUES ($1, $2) ON CONFLICT DO NOTHING", world, hash_text(topic)};
}

}  // namespace orrery::store
