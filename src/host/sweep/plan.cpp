#include "host/sweep/plan.hpp"

#include <algorithm>
#include <set>

#include "host/sweep/text.hpp"
#include "scene/pass_device.hpp"

namespace orrery::sweeps {
namespace {

void require(bool holds, const std::string& message, Code code = Code::invalid_argument) {
  if (!holds) throw Error{code, message};
}

Level make_level(const Game& game, const Parameter& parameter) {
  const Value values = *parameter_values(game, {&parameter, 1});
  const Field& field = values.type().field(parameter.name);
  const void* value = static_cast<const std::byte*>(values.data()) + field.offset;
  const std::string json = to_json(*field.type, value);
  if (field.type->kind == Kind::text) return {json, *static_cast<const std::string*>(value), {}, true};
  if (json.starts_with('"')) return {json, json.substr(1, json.size() - 2), {}, true};
  return {json, json.ends_with(".0") ? json.substr(0, json.size() - 2) : json, read_number(json)};
}

Dimension make_dimension(const Game& game, const SweepAxis& axis) {
  Dimension dimension{axis.parameter, {}};
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    const Level& level = dimension.levels.emplace_back(make_level(game, {axis.parameter, value}));
    require(seen.insert(level.json).second,
            "'" + axis.parameter + "' has the value " + level.json + " twice. Give each once");
  }
  return dimension;
}

void check_axis(const SweepAxis& axis, const SweepOptions& options) {
  const std::string name = "'" + axis.parameter + "'";
  require(!axis.values.empty(), name + " has no values. Give it one or more");
  require(std::ranges::count(options.grid, axis.parameter, &SweepAxis::parameter) == 1,
          name + " is varied twice. Put all its values in one list");
  require(
      options.warm_up > 0 || std::ranges::count(options.parameters, axis.parameter, &Parameter::name) == 0,
      name + " is both set and varied. Choose one");
}

void check_counts(const SweepOptions& options, std::uint64_t variants) {
  require(options.seeds > 0, "a sweep needs at least one seed");
  require(options.seeds <= SweepOptions::max_runs / variants,
          counted(variants, "variant") + " with " + counted(options.seeds, "seed") + " make more than " +
              std::to_string(SweepOptions::max_runs) + " runs. Take fewer",
          Code::limit);
  require(options.seed <= std::numeric_limits<std::uint64_t>::max() - (options.seeds - 1),
          "the first seed leaves no room for the others. Choose a smaller one");
  require(options.warm_up == 0 || options.warm_up < options.ticks,
          "the warm-up ends at tick " + std::to_string(options.warm_up) + ", and runs stop at tick " +
              std::to_string(options.ticks) + ". Let them run for more ticks than that");
  require(options.shard.count > 0 && options.shard.index <= options.shard.count,
          "there is no shard " + std::to_string(options.shard.index) + " of " +
              std::to_string(options.shard.count) + ". Number N shards from 1 to N, or from 0 to N-1");
}

void check_files(const SweepOptions& options) {
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& file : {options.table, options.summary, options.plot}) {
    require(
        file.empty() || seen.insert(file.lexically_normal()).second,
        "'" + file.string() + "' is named for two of the table, the summary and the plot. Give each its own");
  }
}

}  // namespace

Plan::Plan(const Game& swept, const SweepOptions& chosen)
    : game(swept), options(chosen), measures(measures_of(swept)), endings(endings_of(swept)) {
  parameter_values(game, options.parameters);
  for (const SweepAxis& axis : options.grid) {
    check_axis(axis, options);
    variants *= axis.values.size();
    require(variants <= SweepOptions::max_variants,
            "the grid has more than " + std::to_string(SweepOptions::max_variants) +
                " variants. Take fewer values",
            Code::limit);
  }
  check_counts(options, variants);
  require(options.warm_up == 0 || !game.service<detail::PassDriver>(),
          "a fork does not have what compute passes computed, so sweep this game with no warm-up");
  check_files(options);

  std::size_t stride = variants;
  for (const SweepAxis& axis : options.grid) {
    stride /= axis.values.size();
    dimensions.emplace_back(make_dimension(game, axis)).stride = stride;
  }
}

bool Plan::in_shard(std::uint64_t number) const {
  // Each round of dealing starts one shard later, or a shard might get the slowest variant every time.
  const auto [index, count] = options.shard;
  return (number + number / count + 1) % count == index % count;
}

SweepRun Plan::blank_run(std::uint64_t number) const {
  return {.number = number,
          .variant = number % variants,
          .seed = options.seed + number / variants,
          .measures = std::vector(measures.size(), std::numeric_limits<double>::quiet_NaN())};
}

std::vector<Trait> Plan::traits() const {
  std::string rules = options.game_identity;
  for (const Ending& ending : endings) rules += "\n" + ending.name;
  std::string grid;
  for (const Dimension& dimension : dimensions) {
    grid += "\n" + dimension.name;
    for (const Level& level : dimension.levels) grid += " " + level.json;
  }
  const std::optional<Value> fixed = parameter_values(game, options.parameters);
  return {{"another game", rules},
          {"other fixed parameters", fixed ? to_json(fixed->type(), fixed->data()) : ""},
          {"another grid", grid},
          {"another first seed", std::to_string(options.seed)},
          {"another last tick or warm-up",
           std::to_string(options.ticks) + " " + std::to_string(options.warm_up)}};
}

}  // namespace orrery::sweeps
