#include <algorithm>
#include <orrery/scene/asset_id.hpp>

#include "core/schema/kinds.hpp"
#include "scene/asset_fields.hpp"

namespace orrery {

bool has_assets(const Type& type) {
  return is_asset_id(type) || (type.element != nullptr && has_assets(*type.element)) ||
         std::ranges::any_of(type.fields, [](const Field& field) { return has_assets(*field.type); });
}

bool is_asset_id(const Type& type) { return type.cpp_name == detail::cpp_name<AssetId>; }

void visit_assets(const Type& type, void* value, FunctionRef<void(AssetId&)> visit) {
  if (type.trivial) return;
  if (is_asset_id(type)) return visit(*static_cast<AssetId*>(value));
  if (type.element != nullptr && has_assets(*type.element)) {
    const detail::Elements elements{type, value};
    for (std::size_t at = 0; at < elements.size; ++at) visit_assets(elements.type, elements.at(at), visit);
  }
  for (const Field& field : type.fields) {
    visit_assets(*field.type, detail::offset_by(value, field.offset), visit);
  }
}

}  // namespace orrery
