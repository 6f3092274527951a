#pragma once

#include <memory>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"

namespace orrery::cli {

/// `--picture`: all that `run` asks of graphics.
class Picture {
 public:
  virtual ~Picture() = default;

  /// Whether the game has compute passes, which must `follow` every tick.
  virtual bool has_passes() const = 0;
  virtual void follow(const std::vector<Snapshot>& worlds) = 0;
  /// Writes the file, and adds a line to the report.
  virtual void draw(std::vector<Snapshot> worlds) = 0;
};

/// Checks the file and the graphics driver. What it is given must outlive the result.
std::unique_ptr<Picture> prepare_picture(const LoadedGame& game, const Arguments& arguments,
                                         const Console& console, Report& report);

}  // namespace orrery::cli
