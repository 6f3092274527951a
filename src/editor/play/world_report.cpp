#include "editor/play/world_report.hpp"

#include <format>
#include <ranges>

#include "editor/play/simulation.hpp"
#include "editor/play/store_reader.hpp"
#include "editor/play/wording.hpp"

namespace orrery::editor {
namespace {

WorldUsage usage_of(const Snapshot& world) { return {world.size(), world.fork().memory()}; }

const char* state_of(const Simulation& simulation, bool is_seen) {
  if (!simulation.error().empty()) return "failed";
  if (simulation.is_paused()) return "paused";
  return is_seen ? "running" : "hidden";
}

}  // namespace

WorldReport report_on(const Document& document) {
  WorldReport report{std::format("scene {}", document.id()), document.title(), "edited"};
  if (document.status() == Document::Status::loading) {
    report.state = "loading";
  } else if (document.status() == Document::Status::failed) {
    report.state = "failed";
    report.errors = {document.error()};
  } else {
    report.world = document.world();
    report.usage = usage_of(document.world());
    report.past_bytes = document.history().bytes();
    report.warnings = document.warnings();
  }
  return report;
}

std::vector<WorldReport> reports_on(const Simulation& simulation, const std::string& id,
                                    const std::string& name, bool is_seen) {
  std::vector<WorldReport> reports;
  for (std::size_t side = 0; side < simulation.sides(); ++side) {
    WorldReport& report = reports.emplace_back(
        WorldReport{id + side_name(side), simulation.sides() > 1 ? name + ", side " + side_name(side) : name,
                    state_of(simulation, is_seen), simulation.world(side), simulation.usage(side),
                    simulation.timeline().bytes() / simulation.sides()});
    if (!simulation.error().empty()) report.errors = {simulation.error()};
    for (const Notice& failure : std::views::reverse(simulation.agent_failures().notices()))
      report.warnings.push_back(std::format("Tick {}: {}", count_in_words(failure.tick), failure.text));
  }
  return reports;
}

WorldReport report_on(const StoreView& view, std::string id, const std::string& store) {
  WorldReport report{std::move(id), view.world.empty() ? store : view.world + " in " + store,
                     view.error.empty() ? "stored" : "failed", view.state};
  if (view.state) report.usage = usage_of(*view.state);
  if (!view.error.empty()) report.errors = {view.error};
  return report;
}

}  // namespace orrery::editor
