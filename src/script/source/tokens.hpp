#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace orrery::script {

struct Token {
  enum class Sort : std::uint8_t { name, symbol, number, text, end };

  Sort sort;
  std::string_view text;  ///< As it is in the source. Keywords are symbols.
  int line;
};

/// The source must be one that Lua's own compiler has accepted. The last token is an `end`.
std::vector<Token> tokens_of(std::string_view source);

}  // namespace orrery::script
