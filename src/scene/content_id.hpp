#pragma once

#include <orrery/scene/asset_id.hpp>
#include <orrery/scene/model.hpp>

namespace orrery::detail {

/// Hashes the parts' values. Stored worlds hold these ids, so a change here strands them.
AssetId content_id(const std::vector<Part>& parts);

}  // namespace orrery::detail
