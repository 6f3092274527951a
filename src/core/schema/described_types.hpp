#pragma once

#include <orrery/core/type.hpp>

namespace orrery::detail {

/// As `record_type`, for fields without defaults. A large record gets no `prototype`, since a few bytes can
/// describe one of 16 MiB, and a type is kept for good.
const Type& described_record(const std::string& name, const std::vector<FieldDeclaration>& fields);

}  // namespace orrery::detail
