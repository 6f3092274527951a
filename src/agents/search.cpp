#include "agents/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "agents/behaviour.hpp"
#include "core/schema/binary.hpp"

namespace orrery::agents {
namespace {

bool comes_later(const Search::Open& left, const Search::Open& right) {
  return std::tie(left.estimate, right.cost, left.node) > std::tie(right.estimate, left.cost, right.node);
}

/// A search is state, so its numbers may come from a damaged file.
template <class Item>
const Item& item_at(const std::vector<Item>& items, std::size_t number) {
  if (number >= items.size()) throw_damaged_plan();
  return items[number];
}

}  // namespace

void throw_damaged_plan() { throw Error{Code::bad_data, "an agent's plan is damaged; remove its AgentPlan"}; }

Searcher::Searcher(Search& search, const Behaviour& behaviour, std::span<const Condition> wants)
    : search_(search), behaviour_(behaviour), wants_(wants) {
  for (const Condition& wanted : wants) {
    double& least = least_costs_.emplace_back(std::numeric_limits<double>::infinity());
    for (const Search::Option& option : search.options) {
      if (std::ranges::count(item_at(behaviour.actions, option.action).effects, wanted.fact, &Effect::fact) >
          0)
        least = std::min(least, option.cost);
    }
  }
}

std::span<const std::int64_t> Searcher::facts_of(std::size_t node) const {
  const std::size_t width = behaviour_.facts.size();
  if (node >= search_.nodes.size() || (node + 1) * width > search_.facts.size()) throw_damaged_plan();
  return std::span{search_.facts}.subspan(node * width, width);
}

std::uint32_t& Searcher::slot_of(std::span<const std::int64_t> facts) {
  const std::size_t hash = hash_bytes(std::as_bytes(facts));
  for (std::size_t probe = 0; probe < search_.slots.size(); ++probe) {
    std::uint32_t& slot = search_.slots[(hash + probe) & (search_.slots.size() - 1)];
    if (slot == 0 || std::ranges::equal(facts_of(slot - 1), facts)) return slot;
  }
  throw_damaged_plan();
}

void Searcher::reach(std::span<const std::int64_t> facts, Search::Node node) {
  double left = 0;
  for (std::size_t at = 0; at < wants_.size(); ++at) {
    if (!wants_[at].holds(facts)) left = std::max(left, least_costs_[at]);
  }
  if (std::isinf(left)) return;

  if (2 * search_.nodes.size() >= search_.slots.size()) {
    search_.slots.assign(std::max<std::size_t>(16, 2 * search_.slots.size()), 0);
    for (std::uint32_t known = 0; known < search_.nodes.size(); ++known) slot_of(facts_of(known)) = known + 1;
  }
  std::uint32_t& slot = slot_of(facts);
  if (slot == 0) {
    search_.nodes.push_back(node);
    search_.facts.insert(search_.facts.end(), facts.begin(), facts.end());
    slot = search_.nodes.size();
  } else if (node.cost < search_.nodes[slot - 1].cost) {
    search_.nodes[slot - 1] = node;
  } else {
    return;
  }
  search_.open.push_back({node.cost + left, node.cost, slot - 1U});
  std::ranges::push_heap(search_.open, comes_later);
}

void Searcher::begin(const FactValues& start) { reach(start, {}); }

Searcher::Result Searcher::expand() {
  Search::Open best;
  do {
    if (search_.open.empty()) return Result::impossible;
    std::ranges::pop_heap(search_.open, comes_later);
    best = search_.open.back();
    search_.open.pop_back();
  } while (best.cost > item_at(search_.nodes, best.node).cost);

  found_ = best.node;
  if (all_hold(wants_, facts_of(best.node))) return Result::found;
  for (std::uint32_t option = 0; option < search_.options.size(); ++option) {
    const KnownAction& action = item_at(behaviour_.actions, search_.options[option].action);
    const std::span<const std::int64_t> facts = facts_of(best.node);
    if (!all_hold(action.needs, facts)) continue;
    next_.assign(facts.begin(), facts.end());
    if (behaviour_.facts.apply(action.effects, next_))
      reach(next_, {best.cost + search_.options[option].cost, static_cast<std::uint32_t>(best.node), option});
  }
  return Result::going;
}

std::vector<const Search::Option*> Searcher::path() const {
  std::vector<const Search::Option*> options;
  for (std::size_t node = found_; node != 0; node = search_.nodes[node].parent) {
    if (options.size() >= search_.nodes.size()) throw_damaged_plan();
    options.push_back(&item_at(search_.options, item_at(search_.nodes, node).option));
  }
  std::ranges::reverse(options);
  return options;
}

}  // namespace orrery::agents
