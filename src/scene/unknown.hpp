#pragma once

/// Overrides of components that are known only as JSON. As for known ones, they go field by field.

#include <string>

#include "core/schema/json_document.hpp"

namespace orrery::scene {

std::string unknown_with_override(const std::string& base, const JsonValue& changes);
/// The changes that make `wanted` of `base`.
std::string unknown_override(const std::string& base, const std::string& wanted);

}  // namespace orrery::scene
