#pragma once

#include <string>
#include <string_view>

namespace orrery::script {

struct KindSummary;

/// The text of `language.lua`.
extern const std::string_view language_words;

std::string annotations_of(const KindSummary& kind);

}  // namespace orrery::script
