#pragma once

#include <orrery/core/migrate.hpp>

namespace orrery::detail {

/// The steps of `to` that `from` lacks. Throws `Code::type_conflict` if one would undo another.
std::vector<MigrationStep> steps_between(const Game& from, const Game& to);

/// Calls the step's function for each value of its type in `old`. False if there was none.
bool run_step(const MigrationStep& step, const Snapshot& old, World& world);

}  // namespace orrery::detail
