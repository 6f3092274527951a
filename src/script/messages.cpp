#include "script/messages.hpp"

#include <charconv>
#include <cmath>

namespace orrery::script {

std::string number_text(double number) {
  if (std::isnan(number)) return "nan";
  char letters[32];
  const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
  return {letters, whole ? std::to_chars(letters, std::end(letters), number, std::chars_format::fixed).ptr
                         : std::to_chars(letters, std::end(letters), number).ptr};
}

}  // namespace orrery::script
