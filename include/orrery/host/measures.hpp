#pragma once

#include <functional>
#include <string>
#include <vector>

#include <orrery/core/world_view.hpp>

namespace orrery {

/// A number that can be read from any world of a game. One that is not finite counts as no value.
struct Measure {
  std::string name;
  std::function<double(const WorldView&)> read;
  std::string doc = {};  ///< The title of its plot.
};

/// A way in which a run can be over.
struct Ending {
  std::string name;
  std::function<bool(const WorldView&)> reached;
};

/// Their functions keep no state, and are called from several threads at once. Both throw
/// `Code::invalid_argument` for a name that is empty or taken.
void add_measure(Game& game, Measure measure);
void add_ending(Game& game, Ending ending);

/// In the order of declaration. A game that declares no measure has one, "entities".
std::vector<Measure> measures_of(const Game& game);
std::vector<Ending> endings_of(const Game& game);

}  // namespace orrery
