#pragma once

#include <orrery/core/value.hpp>
#include <string>

namespace orrery::render {

/// The WGSL declaration of a struct as `Parameters`, with those of the structs in it. Throws, naming the
/// field, for what WGSL has no type for.
std::string parameters_wgsl(const Type& type);

/// The value as that declaration lays it out. An entity becomes what `index_of` gives for it.
Bytes pack_parameters(const Value& value, FunctionRef<std::uint32_t(Entity)> index_of);

}  // namespace orrery::render
