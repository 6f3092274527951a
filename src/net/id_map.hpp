#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include <orrery/core/entity.hpp>

namespace orrery {

/// One entity in view, as the server and the mirror know it.
struct IdPair {
  Entity server;
  Entity local;
};

/// The entities in view. Its size follows their number, whatever ids the server uses.
class IdMap {
 public:
  void add(IdPair ids) {
    journal_.push_back({ids, true});
    link(ids);
  }
  void remove(IdPair ids) {
    journal_.push_back({ids, false});
    unlink(ids);
  }

  /// Each settles the changes since the last call of either.
  void keep_changes() { journal_.clear(); }
  void undo_changes() {
    for (; !journal_.empty(); journal_.pop_back()) {
      const auto& [ids, added] = journal_.back();
      added ? unlink(ids) : link(ids);
    }
  }

  /// These give null where there is none.
  IdPair at_server_index(std::uint32_t index) const {
    const auto found = by_server_index_.find(index);
    return found == by_server_index_.end() ? IdPair{} : found->second;
  }
  Entity local(Entity server) const {
    const IdPair ids = at_server_index(server.index);
    return ids.server == server ? ids.local : Entity{};
  }
  Entity server(Entity local) const {
    const IdPair ids = local.index < by_local_index_.size() ? by_local_index_[local.index] : IdPair{};
    return ids.local == local ? ids.server : Entity{};
  }

  /// With null pairs among them.
  const std::vector<IdPair>& all() const { return by_local_index_; }

 private:
  struct Entry {
    IdPair ids;
    bool added = false;
  };

  void link(IdPair ids) {
    by_server_index_[ids.server.index] = ids;
    if (ids.local.index >= by_local_index_.size()) by_local_index_.resize(std::size_t{ids.local.index} + 1);
    by_local_index_[ids.local.index] = ids;
  }
  void unlink(IdPair ids) {
    by_server_index_.erase(ids.server.index);
    by_local_index_[ids.local.index] = {};
  }

  std::vector<Entry> journal_;
  std::unordered_map<std::uint32_t, IdPair> by_server_index_;
  std::vector<IdPair> by_local_index_;
};

}  // namespace orrery
