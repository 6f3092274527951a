#include <nlohmann/json.hpp>

#include "cli/report.hpp"

namespace orrery::cli {
namespace {

using Json = nlohmann::ordered_json;

Json costs_json(std::size_t entities, const MemoryUsage& memory, Seconds tick_time) {
  return {{"entities", entities},
          {"own_bytes", memory.own},
          {"shared_bytes", memory.shared},
          {"tick_seconds", tick_time.count()}};
}

Json usage_json(const WorldUsage& usage) {
  Json json = costs_json(usage.entities, usage.memory, usage.tick_time);
  json["longest_tick_seconds"] = usage.longest_tick.count();
  json["systems"] = Json::object();
  for (const WorldUsage::System& system : usage.systems) {
    json["systems"][system.name] = costs_json(system.entities, system.memory, system.tick_time);
  }
  return json;
}

Json world_json(const WorldReport& world) {
  Json json{{"name", world.name},
            {"tick", world.tick},
            {"entities", world.entities},
            {"hash", hex(world.hash)},
            {"state", world.error ? "failed" : "ok"},
            {"error", world.error ? Json(*world.error) : Json()}};
  if (world.usage) json["usage"] = usage_json(*world.usage);
  return json;
}

Json spread_json(const Spread& spread) {
  return {{"mean", spread.mean}, {"sd", spread.deviation}, {"min", spread.min}, {"max", spread.max}};
}

Json variant_json(const SweepReport& sweep, const SweepVariant& variant) {
  Json json{{"parameters", Json::object()},      {"runs", variant.runs},      {"failed", variant.failed},
            {"tick", spread_json(variant.tick)}, {"endings", Json::object()}, {"measures", Json::object()}};
  for (std::size_t at = 0; at < variant.values.size(); ++at) {
    json["parameters"][sweep.options.grid[at].parameter] = Json::parse(variant.values[at]);
  }
  for (std::size_t at = 0; at < variant.endings.size(); ++at)
    json["endings"][sweep.endings[at].name] = variant.endings[at];
  for (std::size_t at = 0; at < variant.measures.size(); ++at) {
    json["measures"][sweep.measures[at].name] = spread_json(variant.measures[at]);
  }
  return json;
}

Json sweep_json(const SweepReport& sweep) {
  const auto file = [](const std::filesystem::path& path) {
    return path.empty() ? Json() : Json(path.string());
  };
  Json json{{"planned", sweep.result.planned},
            {"resumed", sweep.result.resumed},
            {"missing", sweep.result.missing},
            {"table", file(sweep.options.table)},
            {"summary", file(sweep.options.summary)},
            {"plot", file(sweep.options.plot)},
            {"variants", Json::array()}};
  for (const SweepVariant& variant : sweep.result.variants)
    json["variants"].push_back(variant_json(sweep, variant));
  return json;
}

Json inspection_json(const Inspection& inspection) {
  // The schema's writer gives a float's shortest digits.
  return {{"instances", inspection.instances},
          {"triangles", inspection.triangles},
          {"min", Json::parse(to_json(inspection.bounds.min))},
          {"max", Json::parse(to_json(inspection.bounds.max))}};
}

Json mistakes_json(const std::vector<Mistake>& mistakes) {
  Json list = Json::array();
  for (const Mistake& mistake : mistakes) {
    list.push_back({{"file", mistake.file.empty() ? Json() : Json(mistake.file)},
                    {"line", mistake.line == 0 ? Json() : Json(mistake.line)},
                    {"message", mistake.message}});
  }
  return list;
}

}  // namespace

std::string json_of(const Report& report) {
  if (!report.json.empty()) return report.json;
  Json json = Json::object();
  if (report.sweep) json = sweep_json(*report.sweep);
  if (report.inspection) json = inspection_json(*report.inspection);
  if (report.check)
    json = {{"errors", mistakes_json(report.check->errors)},
            {"warnings", mistakes_json(report.check->warnings)}};
  if (report.lists_worlds) json["worlds"] = Json::array();
  for (const WorldReport& world : report.worlds) json["worlds"].push_back(world_json(world));
  if (report.error) json["error"] = *report.error;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace orrery::cli
