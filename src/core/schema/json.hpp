#pragma once

#include <string_view>

#include <orrery/core/type.hpp>

namespace orrery::detail {

/// Sets one field of a record from what a person typed: JSON, or a bare word for text or an enumerator.
void set_typed_field(const Type& record, void* value, std::string_view field, std::string_view typed);

}  // namespace orrery::detail
