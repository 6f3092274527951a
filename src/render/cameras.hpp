#pragma once

#include <vector>

#include "records.hpp"
#include "shot.hpp"

namespace orrery::render {

/// These throw for what cannot be used, in words that follow the name of its world or view.
void check(const Camera& camera);
void check(const Light& light);

/// For each shot, its camera's and then its sun's.
std::vector<ViewRecord> make_views(const Round& round);

}  // namespace orrery::render
