#pragma once

#include <span>
#include <unordered_map>

#include <orrery/core/entity.hpp>

#include "agents/arena.hpp"

namespace orrery::agents {

/// What a component is to become. With a null entity, a resource.
struct Write {
  Entity entity;
  const Type* type;
  void* value;
  void* backup = nullptr;  ///< The value before the handler at hand, if an earlier one wrote it.
  bool present = false;    ///< Whether `value` is constructed. If not, the component is removed.
  bool was_present = false;
  bool backed_up = false;
};

/// The writes of some agents in one round, one agent after another. Those of a handler can be undone.
class Ledger {
 public:
  Ledger() = default;
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger() { clear(); }

  void begin_agent() {
    agent_start_ = writes_.size();
    if (!places_.empty()) places_ = {};
  }
  /// Among the writes of the agent at hand. Null if there is none.
  Write* find(Entity entity, const Type* type) {
    if (!places_.empty()) [[unlikely]] {
      return find_among_many(entity, type);
    }
    for (Write& write : std::span{writes_}.subspan(agent_start_)) {
      if (write.type == type && write.entity == entity) return &write;
    }
    return nullptr;
  }
  /// A write that `find` does not have, which starts as a copy of `current`, or absent for null.
  Write& add(Entity entity, const Type& type, const void* current) {
    Write& write = writes_.emplace_back(entity, &type, arena_.allocate(type.size, type.alignment));
    if (current) copy(type, write.value, current);
    write.present = current != nullptr;
    if (!places_.empty() || writes_.size() - agent_start_ > most_searched) [[unlikely]] {
      list_places();
    }
    return write;
  }
  /// Call it before changing a write that `find` gave.
  Write& reopen(Write& write) {
    if (&write < writes_.data() + handler_start_ && !write.backed_up) back_up(write);
    return write;
  }
  /// Null removes the component.
  static void assign(Write& write, const void* value);

  void begin_handler() { handler_start_ = writes_.size(); }
  void keep_handler() {
    if (!backed_up_.empty()) drop_backups();
    handler_start_ = 0;
  }
  void undo_handler();

  std::span<Write> writes() { return writes_; }
  void clear();
  std::size_t capacity() const { return arena_.capacity() + writes_.capacity() * sizeof(Write); }

 private:
  static constexpr std::size_t most_searched = 16;

  using Key = std::pair<std::uint64_t, const Type*>;
  struct Hash {
    std::size_t operator()(const Key& key) const { return key.first * 31 + key.second->id; }
  };

  static void copy(const Type& type, void* to, const void* from) {
    if (!type.trivial) return detail::copy_values(type, to, from);
    detail::copy_small(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), type.size);
  }
  Write* find_among_many(Entity entity, const Type* type);
  void list_places();
  void back_up(Write& write);
  void drop_backups();
  void truncate(std::size_t size);

  std::vector<Write> writes_;
  std::size_t agent_start_ = 0;
  std::size_t handler_start_ = 0;  ///< 0 outside a handler, where nothing needs a backup.
  std::vector<std::size_t> backed_up_;
  std::unordered_map<Key, std::size_t, Hash> places_;  ///< Once the agent has many writes.
  Arena arena_;
};

}  // namespace orrery::agents
