#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include <orrery/host/controls.hpp>

#include "core/schema/names.hpp"
#include "host/key_codes.hpp"

namespace orrery {
namespace {

/// "Right click", "right_click" and "RightClick" are one name.
std::string folded(std::string_view name) {
  std::string plain;
  for (const char letter : name) {
    if (name.size() > 1 && (letter == ' ' || letter == '_' || letter == '-')) continue;
    plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return plain;
}

/// Each line is a code, and then its other names.
constexpr std::string_view named_keys = R"(Mouse0 click left_click
Mouse1 middle_click
Mouse2 right_click
Pointer mouse
ArrowLeft left
ArrowRight right
ArrowUp up
ArrowDown down
Space spacebar
Enter return
Escape esc
Tab
Backspace
Delete del
Insert
Home
End
PageUp
PageDown
CapsLock
ShiftLeft shift left_shift
ShiftRight right_shift
ControlLeft control ctrl left_ctrl
ControlRight right_ctrl
AltLeft alt left_alt
AltRight right_alt
MetaLeft
MetaRight
Minus -
Equal =
BracketLeft [
BracketRight ]
Backslash \
IntlBackslash
Semicolon ;
Quote '
Backquote `
Comma ,
Period .
Slash /
NumpadAdd
NumpadSubtract
NumpadMultiply
NumpadDivide
NumpadDecimal
NumpadEnter)";

/// From every name of a key to its code.
std::map<std::string, std::string> all_keys() {
  std::map<std::string, std::string> codes{{" ", "Space"}};
  const auto add = [&](const std::string& code, const std::string& name) {
    codes[code] = codes[name] = code;
  };
  for (char letter = 'A'; letter <= 'Z'; ++letter) add(std::string{"Key"} + letter, folded({&letter, 1}));
  for (char digit = '0'; digit <= '9'; ++digit) {
    add(std::string{"Digit"} + digit, {digit});
    add(std::string{"Numpad"} + digit, std::string{"numpad_"} + digit);
  }
  for (int number = 1; number <= 12; ++number)
    add('F' + std::to_string(number), 'f' + std::to_string(number));
  std::istringstream lines{std::string{named_keys}};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words{line};
    std::string code;
    words >> code;
    codes[code] = code;
    for (std::string name; words >> name;) add(code, name);
  }
  return codes;
}

}  // namespace

std::string key_code(std::string_view name) {
  static const std::map<std::string, std::string> codes = all_keys();
  const std::string wanted = folded(name);
  std::vector<std::string_view> names;
  for (const auto& [known, code] : codes) {
    if (folded(known) == wanted) return code;
    if (known.size() > 1) names.push_back(known);
  }
  throw Error{Code::invalid_argument,
              "there is no key named " + detail::quote(name) + "; " + detail::suggest(name, names)};
}

}  // namespace orrery
