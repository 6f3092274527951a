#pragma once

#include <vector>

#include "core/storage/editor.hpp"

namespace orrery::detail {

/// Encoded states do not say where live entities are. This works that out from the rows that got other ids,
/// and checks that the index and the tables then agree.
class IndexRepair {
 public:
  explicit IndexRepair(const State& before) : before_(before) {}

  /// Rows whose ids were overwritten, added or cut off.
  void note_rows(std::uint32_t table, std::uint32_t first, std::uint32_t end) {
    if (first < end) stretches_.push_back({table, first, end});
  }
  /// An id that was written as a free one.
  void note_id(std::uint32_t id) { freed_.push_back(id); }
  /// Throws `Code::bad_data`.
  void finish(State& state) const;

 private:
  struct Stretch {
    std::uint32_t table;
    std::uint32_t first;
    std::uint32_t end;
  };

  /// Calls `visit(entity, table, row)` for the noted rows that a state has.
  template <class Visit>
  void each_row(const State& state, Visit visit) const;
  void check_id(const State& state, std::uint32_t id) const;
  std::uint32_t unchanged_free_tail(const State& state) const;
  void check_free_list(const State& state) const;

  const State& before_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint32_t> freed_;
};

/// Gives a baseline an index of its own, with room for `ids`. Throws `Code::bad_data`.
void rebuild_index(State*& baseline, std::uint32_t ids);

}  // namespace orrery::detail
