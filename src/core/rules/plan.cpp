#include "core/rules/plan.hpp"

#include <orrery/core/error.hpp>
#include <orrery/core/query.hpp>

namespace orrery {
namespace detail {

Plan::Plan(const Terms& terms) {
  for (const Term& term : terms) {
    if (!selects_rows(term.use) || term.use == Use::entity) continue;
    if (term.use == Use::without) {
      excluded.push_back(term.type);
      continue;
    }
    if (term.use != Use::read_optional && term.use != Use::write_optional) required.push_back(term.type);
    if (term.use == Use::with) continue;
    if (std::ranges::count(accesses, term.type, &Access::type) > 0) {
      throw Error{Code::invalid_argument, term.type->name + " is asked for twice; ask for it once"};
    }
    const bool written = term.use == Use::write || term.use == Use::write_optional;
    accesses.push_back({term.type, term.type->size, term.slot, written});
    writes |= written;
  }
  for (const Type* type : excluded) {
    if (std::ranges::count(required, type) == 0) continue;
    throw Error{Code::invalid_argument,
                type->name + " is both needed and excluded, so nothing could match; drop one of the two"};
  }
}

void Plan::consider(const Archetype& archetype) {
  const auto present = [&](const Type* type) { return archetype.column(*type) != no_column; };
  if (!std::ranges::all_of(required, present) || std::ranges::any_of(excluded, present)) return;
  const auto place = matches.emplace(std::piecewise_construct, std::tuple{archetype.key}, std::tuple{});
  Match& match = place->second;
  match.archetype = &archetype;
  match.table = archetype.id;
  for (std::size_t at = 0; at < accesses.size(); ++at)
    match.columns[at] = archetype.column(*accesses[at].type);

  std::atomic<const Match*>& link = place == matches.begin() ? head : std::prev(place)->second.following;
  match.following = link.load();
  link = &match;
}

std::size_t count_rows(const Plan& plan, const State& state) {
  std::size_t rows = 0;
  for (const Match* match = plan.first(); match; match = match->next())
    rows += rows_of(state.table(match->table));
  return rows;
}

}  // namespace detail

const Type& Rows::type(std::size_t column) const {
  if (column < plan_->accesses.size()) return *plan_->accesses[column].type;
  throw Error{Code::invalid_argument, "the query has " + std::to_string(plan_->accesses.size()) +
                                          " columns, numbered from 0, and so none at " +
                                          std::to_string(column)};
}

const void* Rows::read(std::size_t column) const {
  type(column);
  return batch_->slots[plan_->accesses[column].slot];
}

void* Rows::write(std::size_t column) const {
  const Type& written = type(column);
  if (plan_->accesses[column].writes) return batch_->slots[plan_->accesses[column].slot];
  throw Error{Code::misuse, "the query only reads " + written.name + "; list it under `write`"};
}

}  // namespace orrery
