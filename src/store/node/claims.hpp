#pragma once

/// The tables that say which node has which world. Only Postgres has them. A claim is on a name, which need
/// not be a world's. It is made or handed on as an *offer*, which its node's host then takes in a commit. It
/// ends only in a commit of that node, or with the node. All that gets a `Catalog` belongs inside a
/// transaction.

#include "store/format/ledger.hpp"
#include "store/write/track.hpp"

namespace orrery::store {

void create_node_tables(Catalog& catalog);
/// Brings them up to date after a lone writer, which keeps none of them.
void follow_lone_writer(Catalog& catalog);
/// A name that no world can have, for mail to a node's host code.
std::string address_of(NodeId node);

/// Claims the name for `node` if a world has it, or with `is_new` if none does. Returns the node that now has
/// the claim, or 0.
NodeId claim(Catalog& catalog, NodeId node, const std::string& world, bool is_new);

/// Whether a claim has lost its node, or a world that nobody has must wake by `time`, or has mail.
bool has_chores(Catalog& catalog, std::uint64_t time);
/// Shares out the first kind, least loaded node first, and claims the others.
void do_chores(Catalog& catalog, NodeId node, std::uint64_t time);

struct Offer {
  std::string world;
  bool was_loaded = false;
  std::optional<WorldRow> row = {};
  std::unique_ptr<Tail> tail = {};
};

/// With the worlds that a dead node left recovered.
std::vector<Offer> read_offers(Catalog& catalog, RuleBook& book, NodeId node,
                               FunctionRef<bool(const std::string&)> is_known);

struct NodeList {
  std::vector<Node> nodes;
  std::vector<std::uint64_t> version;  ///< It changes when any card does, or any card's node.
};

NodeList read_nodes(Catalog& catalog);
Cards read_cards_and_nodes(Catalog& catalog);

Write claim_taken(const std::string& world, NodeId node, bool is_loaded);
Write claim_ended(const std::string& world, NodeId node);
Write cards_changed(NodeId node, std::uint64_t commit);
Write topics_cleared(const std::string& world);
Write topic_added(const std::string& world, const std::string& topic);

}  // namespace orrery::store
