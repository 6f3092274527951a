#pragma once

/// Lua files as editors save them.

#include <optional>
#include <string>

#include "script/source/syntax.hpp"

namespace orrery::script {

/// The same program on the same lines, with no byte-order mark, `#!` line or final Ctrl-Z, and with LF alone.
std::string cleaned(std::string_view saved);

/// Nothing if Lua's own compiler accepts the text.
std::optional<Complaint> syntax_error(const std::string& text);

/// For the first string in the source that is not UTF-8. A comment may be in any encoding.
std::optional<Complaint> encoding_error(const Syntax& syntax);

}  // namespace orrery::script
