#pragma once

#include "editor/model/document.hpp"

namespace orrery::editor {

/// What a component starts as when it is added to an entity or, for a null one, as a resource. That is its
/// default, except that a `Body` fits what the entity draws, and the scene's `Camera` is the viewport's.
Value first_value(const Document& document, Entity entity, const Type& type);

}  // namespace orrery::editor
