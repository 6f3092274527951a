#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

/// Builds one line of CSV. No cell holds a line break, so a file that was cut is whole up to its last line.
class CsvLine {
 public:
  /// Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front.
  CsvLine& text(std::string_view value);
  /// The cell is empty for a number that is not finite.
  CsvLine& number(double value);
  CsvLine& count(std::uint64_t value);
  /// After "0x", without which a spreadsheet would take some for numbers.
  CsvLine& hash(std::uint64_t value);
  CsvLine& level(const Level& value);
  /// With its line break.
  std::string str() const;

 private:
  CsvLine& cell(std::string_view value);

  std::vector<std::string> cells_;
};

/// The cells of a line, without their quotes, the spaces around them and the apostrophe that guards text.
std::vector<std::string> split_csv(std::string_view line, char separator);

/// What `split_csv` gives for a cell that `CsvLine::text` wrote.
std::string as_read(std::string_view text);

}  // namespace orrery::sweeps
