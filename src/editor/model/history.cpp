#include "editor/model/history.hpp"

#include "core/world/internals.hpp"

namespace orrery::editor {
namespace {

/// The blocks of `ours` that `theirs` lacks, without the text and lists in them. `World::memory` would visit
/// every name in the world.
std::size_t unshared_bytes(const detail::State& ours, const detail::State& theirs) {
  std::size_t bytes = 0;
  for (std::uint32_t id = 0; id < ours.table_count; ++id) {
    const detail::Table* table = ours.table(id);
    const detail::Table* other = theirs.table(id);
    if (!table || table == other) continue;
    const std::uint32_t in_both = detail::blocks_for(detail::rows_of(other));
    for (std::uint32_t block = 0; block < detail::blocks_for(table->rows); ++block) {
      for (std::uint32_t column = 0; column < table->width; ++column) {
        const std::byte* values = table->links(block)[column].get();
        if (block < in_both && values == other->links(block)[column].get()) continue;
        bytes += detail::bytes_of_block(values, detail::column_type(*table, column));
      }
    }
  }
  return bytes;
}

std::size_t bytes_between(const State& before, const State& after) {
  const detail::State& was = detail::Internals::state(before.world);
  const detail::State& is = detail::Internals::state(after.world);
  return std::max(unshared_bytes(was, is), unshared_bytes(is, was)) +
         (before.selection.size() + after.selection.size()) * sizeof(Entity);
}

}  // namespace

void History::record(std::string label, State before, State after) {
  for (; steps_.size() > done_; steps_.pop_back()) bytes_ -= steps_.back().bytes;
  const std::size_t bytes = bytes_between(before, after);
  steps_.push_back({std::move(label), std::move(before), std::move(after), bytes});
  bytes_ += bytes;
  for (; steps_.size() > 1 && (steps_.size() > limits_.steps || bytes_ > limits_.bytes); steps_.pop_front())
    bytes_ -= steps_.front().bytes;
  done_ = steps_.size();
}

}  // namespace orrery::editor
