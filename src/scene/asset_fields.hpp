#pragma once

#include <orrery/core/function_ref.hpp>
#include <orrery/scene/asset_id.hpp>

namespace orrery {

/// Whether values of this type are `AssetId` objects.
bool is_asset_id(const Type& type);
/// Whether values of this type can have one in them, however deep.
bool has_assets(const Type& type);
/// Calls `visit` on every asset id in a value, however deep.
void visit_assets(const Type& type, void* value, FunctionRef<void(AssetId&)> visit);

}  // namespace orrery
