#include "script/values/replacements.hpp"

#include <map>

#include "script/messages.hpp"

namespace orrery::script {
namespace {

using Key = std::array<std::uint64_t, 4 + Place::max_hops>;

Key key_of(const Place& place) {
  Key key{place.entity.bits(), std::bit_cast<std::uintptr_t>(place.shape), place.offset,
          std::bit_cast<std::uintptr_t>(place.given)};
  for (std::size_t at = 0; at < place.hop_count; ++at)
    key[4 + at] = std::uint64_t{place.hops[at].offset} << 32 | place.hops[at].index;
  return key;
}

const DatedReference& reference_at(const Machine& machine, int index) {
  return *static_cast<const DatedReference*>(lua_touserdata(machine.lua, index));
}

// A call stays on its thread.
thread_local std::uint64_t count = 0;
thread_local std::map<Key, std::uint64_t> replaced_at;

}  // namespace

std::uint64_t replacements_so_far() { return count; }

void note_replacement(const Machine& machine, const Place& place, int source) {
  if (!refers_to(machine, source, place)) replaced_at[key_of(place)] = ++count;
}

void require_not_replaced(const Machine& machine, int index) {
  const auto& [reference, made_at] = reference_at(machine, index);
  if (made_at == count) return;
  const auto found = replaced_at.find(key_of(reference.place));
  if (found == replaced_at.end() || found->second <= made_at) return;
  fail("this view of " + reference.place.shape->label +
       " was taken before another value was put there; keep the old one with copy(), as in "
       "a[i], a[j] = copy(a[j]), copy(a[i])");
}

void forget_replacements() { replaced_at.clear(); }

bool refers_to(const Machine& machine, int index, const Place& place) {
  return machine.tag_at(index) == Tag::reference &&
         key_of(reference_at(machine, index).reference.place) == key_of(place);
}

}  // namespace orrery::script
