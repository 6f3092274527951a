#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

struct Row {
  SweepRun run;
  /// The last cell: short hashes of the sweep's traits, of the run and of its measures, as first written.
  std::string check;
  bool measures_changed = false;  ///< Since then.
};

/// The finished runs of a sweep, to and from CSV.
class Table {
 public:
  explicit Table(const Plan& plan);

  /// Adds the rows of a file, which may have been cut or saved by a spreadsheet. Throws `Code::bad_data`.
  void read(const std::filesystem::path& file, std::vector<std::string>& warnings);
  /// Takes the place of any row with its number. Returns its line.
  std::string add(SweepRun run);

  const std::map<std::uint64_t, Row>& rows() const { return rows_; }
  /// The whole file.
  std::string text() const;

 private:
  class Reader;

  std::string check_of(const SweepRun& run) const;
  std::string line_of(const Row& row) const;

  const Plan& plan_;
  std::vector<Trait> traits_;
  std::string identity_;  ///< The start of each check.
  std::vector<std::string> columns_;
  std::size_t first_measure_ = 0;  ///< Among the columns.
  std::map<std::uint64_t, Row> rows_;
};

}  // namespace orrery::sweeps
