#pragma once

#include <string>
#include <vector>

#include <orrery/core/snapshot.hpp>
#include <orrery/host/status.hpp>

namespace orrery::editor {

class Document;
class Simulation;
struct StoreView;

/// What the worlds panel says of one world.
struct WorldReport {
  std::string id;  ///< Stays while the world is open.
  std::string name;
  std::string state;
  std::optional<Snapshot> world = {};  ///< Nothing until it has loaded.
  WorldUsage usage = {};
  std::size_t past_bytes = 0;  ///< What its undo steps or its timeline add.
  std::vector<std::string> errors = {};
  std::vector<std::string> warnings = {};
};

/// These visit each block of the world.
WorldReport report_on(const Document& document);
/// One for each side.
std::vector<WorldReport> reports_on(const Simulation& simulation, const std::string& id,
                                    const std::string& name, bool is_seen);
WorldReport report_on(const StoreView& view, std::string id, const std::string& store);

}  // namespace orrery::editor
