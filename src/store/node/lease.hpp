#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include <orrery/store/store.hpp>

#include "store/commons.hpp"
#include "store/format/catalog.hpp"
#include "store/node/bell.hpp"

namespace orrery::store {

class Replaced : public Error {
 public:
  explicit Replaced(const std::string& store);
};

/// A node's right to write. A thread renews it, and replaces the nodes whose own has run out, all by the
/// database's clock. To replace a node is to delete its row, which each of its transactions locks first.
class Lease {
 public:
  /// Joins the nodes of the store, and makes its tables if it is blank.
  Lease(const std::string& location, const NodeOptions& options);
  /// Leaves, if the database can be reached. The node's other threads must have ended.
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  NodeId node() const { return node_; }
  /// One node at a time is, so that only one prunes.
  bool is_eldest() const { return is_eldest_; }
  /// The liaison's.
  const Bell& bell() const { return liaisons_bell_; }
  void set_contact(std::string contact);
  void set_load(std::uint64_t load) { load_ = load; }
  /// It is not renewed while a round of ticks has lasted longer than `takeover`.
  void begin_round() { round_began_ = Clock::now(); }
  void end_round() { round_began_ = Clock::time_point::max(); }

  /// Makes a connection this node's, so that it cannot hold up a takeover.
  void adopt(Connection& connection) const;

  // These come first in a transaction, and throw `Replaced`.

  /// Moves the node's last commit on. False if it is `next` already.
  bool pass_fence(Catalog& catalog, std::uint64_t expected, std::uint64_t next) const;
  void hold(Catalog& catalog) const;

 private:
  using Clock = std::chrono::steady_clock;

  void keep_alive();
  /// Returns those that are to be replaced, or nothing if this one has been.
  std::optional<std::vector<NodeId>> renew();
  void replace(const std::vector<NodeId>& nodes);

  Seconds takeover_;
  Catalog catalog_;
  NodeId node_ = 0;
  Bell liaisons_bell_;
  Bell own_bell_;
  std::mutex mutex_;
  std::string contact_;
  std::atomic<std::uint64_t> load_ = 0;
  std::atomic<Clock::time_point> round_began_ = Clock::time_point::max();
  std::atomic<bool> is_eldest_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

/// Has each node's liaison look for news, once the transaction commits.
void notify_nodes(Catalog& catalog);
void listen_to_nodes(Catalog& catalog);
/// For a lone writer, which must not meet a commit of a node that was only cut off. Outside a transaction.
void dismiss_nodes(Catalog& catalog);

}  // namespace orrery::store
