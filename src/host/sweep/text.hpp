#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::sweeps {

/// The shortest text that reads back as the same number, with an exponent only if it is huge or tiny.
std::string number_text(double number);
/// To this many places after the point, or before it if negative.
double round_to(double number, int places);
/// Empty unless the whole text is a finite number.
std::optional<double> read_number(std::string_view text);
/// The last `digits` digits.
std::string hex_text(std::uint64_t number, int digits);

std::string_view trimmed(std::string_view text);
/// With spaces for its control characters.
std::string one_line(std::string_view text);
std::string join(const std::vector<std::string>& words, std::string_view between);
/// "1 run", "2 runs".
std::string counted(std::uint64_t count, const std::string& noun);

}  // namespace orrery::sweeps
