#pragma once

#include <string>
#include <string_view>

#include "editor/model/commands.hpp"

namespace orrery::editor {

/// Scene JSON of the entities and their descendants. Its paths start from the root folder, so it means the
/// same in every document and process. References to other entities become null.
std::string copy_text(const Document& document, Entities entities);
/// That, and a command that removes them.
std::string cut_text(Document& document, Entities entities);
/// A command, which selects and returns the new roots. They have the poses in the world that they had, and
/// their ids where those are free. The text's resources are not used.
std::vector<Entity> paste_text(Document& document, std::string_view text, Entity parent = {});

}  // namespace orrery::editor
