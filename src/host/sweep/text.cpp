#include "host/sweep/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace orrery::sweeps {

std::string number_text(double number) {
  if (number == 0) return "0";
  const bool plain = std::abs(number) >= 1e-5 && std::abs(number) < 1e15;
  char digits[48];
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits, std::to_chars(digits, std::end(digits), number, format).ptr};
}

double round_to(double number, int places) {
  const double whole = std::round(number * std::pow(10.0, places));
  return read_number(number_text(whole) + "e" + std::to_string(-places)).value_or(number);
}

std::optional<double> read_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string hex_text(std::uint64_t number, int digits) {
  std::string text;
  while (digits-- > 0) text += "0123456789abcdef"[(number >> (4 * digits)) & 15];
  return text;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string one_line(std::string_view text) {
  std::string line{text};
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  return line;
}

std::string join(const std::vector<std::string>& words, std::string_view between) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : between).append(word);
  return text;
}

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace orrery::sweeps
