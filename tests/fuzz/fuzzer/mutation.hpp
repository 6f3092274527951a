#pragma once

#include <string>
#include <string_view>

#include <orrery/core/random.hpp>

namespace orrery::fuzz {

/// Each makes one change, which may take a piece from `donor`.
void damage_bytes(std::string& bytes, std::string_view donor, Random& random);
/// The text mostly stays JSON, so that it gets past the parser.
void damage_json(std::string& text, std::string_view donor, Random& random);

}  // namespace orrery::fuzz
