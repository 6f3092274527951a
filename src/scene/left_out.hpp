#pragma once

#include <set>
#include <string>

namespace orrery::scene {

/// A service: the names of the types that `leave_out_of_scenes` was given.
struct LeftOutOfScenes {
  std::set<std::string> names;
};

}  // namespace orrery::scene
