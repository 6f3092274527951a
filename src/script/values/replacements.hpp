#pragma once

/// A view shows a place, where a Lua table is a value. So after `a[i] = a[j]`, an earlier view of `a[i]`
/// would show another item, and a swap would lose one with no word. These catch that.

#include "script/values/values.hpp"

namespace orrery::script {

struct DatedReference {
  Reference reference;
  std::uint64_t made_at;  ///< What `replacements_so_far` was.
};

std::uint64_t replacements_so_far();
/// The value at `source` has been assigned to all of this place.
void note_replacement(const Machine& machine, const Place& place, int source);
/// Throws if the place of the reference at `index` was replaced after that was made.
void require_not_replaced(const Machine& machine, int index);
/// Between calls, which no reference outlives.
void forget_replacements();

/// Whether the value at `index` is a reference to this place.
bool refers_to(const Machine& machine, int index, const Place& place);

}  // namespace orrery::script
