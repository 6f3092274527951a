#include "host/sweep/csv.hpp"

#include <algorithm>
#include <cmath>

#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

bool needs_guard(std::string text) {
  if (text.empty()) return false;
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  if (text[0] < 'a' || text[0] > 'z' || text == "true" || text == "false") return true;
  // "March 3" and "sep2" would become dates.
  const std::string word = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  constexpr std::string_view months =
      " january february march april may june july august september october november december";
  return word.size() >= 3 && months.find(" " + word) != std::string_view::npos &&
         text.find_first_of("0123456789") != std::string::npos;
}

}  // namespace

CsvLine& CsvLine::cell(std::string_view value) {
  std::string& added = cells_.emplace_back();
  // A spreadsheet in another language splits at semicolons.
  const bool quoted = value.find_first_of(",;\"") != std::string_view::npos;
  for (const char letter : value) added.append(letter == '"' ? 2 : 1, letter);
  if (quoted) added = '"' + added + '"';
  return *this;
}

CsvLine& CsvLine::text(std::string_view value) {
  const std::string line = as_read(value);
  return cell(needs_guard(line) ? "'" + line : line);
}

CsvLine& CsvLine::number(double value) { return cell(std::isfinite(value) ? number_text(value) : ""); }
CsvLine& CsvLine::count(std::uint64_t value) { return cell(std::to_string(value)); }
CsvLine& CsvLine::hash(std::uint64_t value) { return cell("0x" + hex_text(value, 16)); }
CsvLine& CsvLine::level(const Level& value) { return value.is_text ? text(value.text) : cell(value.text); }
std::string CsvLine::str() const { return join(cells_, ",") + "\n"; }

std::vector<std::string> split_csv(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == separator && !quoted) {
      cells.emplace_back();
    } else if (line[at] != '"') {
      cells.back() += line[at];
    } else if (quoted && line.substr(at).starts_with("\"\"")) {
      cells.back() += line[at++];
    } else {
      quoted = !quoted;
    }
  }
  for (std::string& cell : cells) {
    cell = as_read(cell);
    if (cell.starts_with('\'')) cell.erase(0, 1);
  }
  return cells;
}

std::string as_read(std::string_view text) { return std::string{trimmed(one_line(text))}; }

}  // namespace orrery::sweeps
