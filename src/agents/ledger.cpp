#include "agents/ledger.hpp"

#include <orrery/core/value.hpp>

namespace orrery::agents {

using namespace detail;

Write* Ledger::find_among_many(Entity entity, const Type* type) {
  const auto found = places_.find({entity.bits(), type});
  return found == places_.end() ? nullptr : &writes_[found->second];
}

void Ledger::list_places() {
  for (std::size_t at = agent_start_ + places_.size(); at < writes_.size(); ++at)
    places_.emplace(Key{writes_[at].entity.bits(), writes_[at].type}, at);
}

void Ledger::assign(Write& write, const void* value) {
  const Type& type = *write.type;
  if (value && type.trivial) {
    std::memmove(write.value, value, type.size);
  } else if (value) {
    Value fresh{type, value};  // The source may be part of the old value.
    if (write.present) destroy_values(type, write.value);
    move_value(type, write.value, fresh.data());
  } else if (write.present) {
    destroy_values(type, write.value);
  }
  write.present = value != nullptr;
}

void Ledger::back_up(Write& write) {
  const Type& type = *write.type;
  if (!write.backup) write.backup = arena_.allocate(type.size, type.alignment);
  backed_up_.push_back(&write - writes_.data());
  if (write.present) copy(type, write.backup, write.value);
  write.was_present = write.present;
  write.backed_up = true;
}

void Ledger::drop_backups() {
  for (const std::size_t at : backed_up_) {
    Write& write = writes_[at];
    if (std::exchange(write.backed_up, false) && write.was_present) destroy_values(*write.type, write.backup);
  }
  backed_up_.clear();
}

void Ledger::truncate(std::size_t size) {
  for (const Write& write : std::span{writes_}.subspan(size)) {
    if (write.present) destroy_values(*write.type, write.value);
    if (!places_.empty()) places_.erase({write.entity.bits(), write.type});
  }
  writes_.resize(size);
}

void Ledger::undo_handler() {
  for (const std::size_t at : backed_up_) {
    Write& write = writes_[at];
    if (!write.backed_up) continue;
    assign(write, nullptr);
    if (write.was_present) move_value(*write.type, write.value, write.backup);
    write.present = write.was_present;
  }
  truncate(handler_start_);
  keep_handler();
}

void Ledger::clear() {
  keep_handler();
  truncate(0);
  begin_agent();
  arena_.clear();
}

}  // namespace orrery::agents
