#pragma once

#include <string>
#include <vector>

#include "editor/panels/world_inspector.hpp"
#include "editor/play/world_report.hpp"

namespace orrery::editor {

/// Every world that is open: what it costs, and what is wrong with it.
class WorldsPanel {
 public:
  /// `gather` is called a few times a second, and only while the panel is seen.
  void draw(Context& context, Seconds elapsed, FunctionRef<std::vector<WorldReport>()> gather);

  bool is_open = false;

 private:
  void list(const WorldReport& shown);
  void details(Context& context, const WorldReport& report);

  std::vector<WorldReport> reports_;
  Seconds age_{};
  std::string selected_;
  WorldInspector inspector_;
};

}  // namespace orrery::editor
