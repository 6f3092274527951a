#include "core/migrate/steps.hpp"

#include <algorithm>

#include "core/migrate/converter.hpp"
#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"
#include "core/schema/type_list.hpp"
#include "core/world/internals.hpp"

namespace orrery {
namespace detail {

/// A service of the game.
struct MigrationSteps {
  std::vector<MigrationStep> list;
};

std::vector<MigrationStep> steps_between(const Game& from, const Game& to) {
  const std::vector<MigrationStep> done = migrations_of(from);
  std::vector<MigrationStep> due;
  for (MigrationStep& step : migrations_of(to)) {
    if (std::ranges::count(done, step.name, &MigrationStep::name) > 0) continue;
    const auto earlier = std::ranges::find(due, step.from, &MigrationStep::from);
    if (!step.from.empty() && earlier != due.end()) {
      throw Error{Code::type_conflict,
                  "the migrations " + quote(earlier->name) + " and " + quote(step.name) +
                      " are both due, and both would read the old " + step.from +
                      "; first migrate to a version of the game that has only the first"};
    }
    due.push_back(std::move(step));
  }
  return due;
}

bool run_step(const MigrationStep& step, const Snapshot& old, World& world) {
  const Type* found = type_named(old.game().types(), step.from);
  if (!found) return false;
  const Type& type = *found;
  bool ran = false;
  const auto convert = [&](Entity entity, const void* value) {
    try {
      step.convert(world, entity, {type, value});
      ran = true;
    } catch (const std::exception& error) {
      throw Error{Code::type_conflict, "the migration " + quote(step.name) + " failed" +
                                           (entity ? " at entity " + to_string(entity) : "") + ": " +
                                           error.what()};
    }
  };
  if (const void* resource = old.try_resource(type)) convert({}, resource);
  for (const Table* table : tables_in_order(Internals::state(old))) {
    if (std::ranges::count(table->archetype->types, &type) == 0) continue;
    for (std::uint32_t row = 0; row < table->rows; ++row)
      convert(*table->at<Entity>(0, row), component_at(*table, type, row));
  }
  return ran;
}

}  // namespace detail

using namespace detail;

void OldValue::read(std::string_view field, const Type& wanted, void* value) const {
  const Field& old = type->field(field);
  Converter{Game{}, DataLoss::refuse}.assign(*old.type, offset_by(data, old.offset), wanted, value,
                                             type->name + "." + old.name);
}

void add_migration(Game& game, MigrationStep step) {
  const auto refuse = [&](const std::string& why) {
    return Error{Code::invalid_argument, "the migration " + quote(step.name) + " " + why};
  };
  if (step.name.empty()) throw refuse("needs a name, by which a store knows that it has been made");
  if (step.from.empty() == static_cast<bool>(step.convert))
    throw refuse("needs both a type to convert from and a function, or neither");
  if (step.from.empty() && step.drops.empty()) throw refuse("neither drops nor converts anything");
  if (!game.service<MigrationSteps>()) game.provide(std::make_shared<MigrationSteps>());
  std::vector<MigrationStep>& list = game.service<MigrationSteps>()->list;
  if (std::ranges::count(list, step.name, &MigrationStep::name) > 0)
    throw refuse("is already there; give this one another name");
  list.push_back(std::move(step));
}

std::vector<MigrationStep> migrations_of(const Game& game) {
  const auto steps = game.service<MigrationSteps>();
  return steps ? steps->list : std::vector<MigrationStep>{};
}

}  // namespace orrery
