#include "host/sweep/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/schema/binary.hpp"
#include "host/sweep/csv.hpp"
#include "host/sweep/output_file.hpp"
#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

/// Of each hash in a check.
constexpr int digits = 4;
/// As many as a spreadsheet has, and may save though they are empty.
constexpr std::size_t max_columns = 16'384;

std::string short_hash(const std::string& text) { return hex_text(hash_text(text), digits); }

template <class Range>
bool contains(const Range& range, std::string_view name) {
  return std::ranges::find(range, name) != std::end(range);
}

}  // namespace

/// Reads one file. A row is known by its number, so its seed and parameters are not read: a spreadsheet may
/// have respelled them.
class Table::Reader {
 public:
  Reader(Table& table, const std::filesystem::path& file, std::vector<std::string>& warnings)
      : table_(table), plan_(table.plan_), name_("'" + file.string() + "'"), warnings_(warnings) {}

  void read(std::string_view text) {
    // A file may have been cut anywhere, also in its header.
    if (Table{plan_}.text().starts_with(text)) return;
    while (!text.empty()) {
      if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
      const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
      ++line_;
      read_line(text.substr(0, end), end == text.size());
      text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    if (changed_ == 0) return;
    warnings_.push_back("the measures of " + counted(changed_, "row") + " in " + name_ +
                        " have changed since they were written, as when a spreadsheet rounds them. They are "
                        "used as they stand; delete a row to have it run again");
  }

 private:
  void read_line(std::string_view line, bool unfinished) {
    if (line.find_first_not_of(",;\t \"") == std::string_view::npos) return;
    if (header_.empty()) return read_header(line);
    cells_ = split_csv(line, separator_);
    if (cells_ == header_) return;  // Files that were joined end to end.

    const std::size_t whole_check = table_.identity_.size() + 2 * digits;
    if (unfinished && cell("check").size() < whole_check) {
      warnings_.push_back("the last line of " + name_ + " was cut short, and is left out");
      return;
    }
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      if (!cells_[at].empty() && (at >= header_.size() || header_[at].empty())) {
        refuse_row("it has a cell outside the table's columns, '" + cells_[at] + "'");
      }
    }
    if (cell("check").size() != whole_check) refuse_row("its check is missing or damaged");
    require_same_sweep();
    keep(read_row());
  }

  void read_header(std::string_view line) {
    for (const char separator : {',', ';', '\t'}) {
      header_ = split_csv(line, separator_ = separator);
      if (contains(header_, "check") && contains(header_, "run")) return check_columns();
    }
    refuse(
        " is not the table of a sweep in UTF-8: its first line does not name the columns 'run' and 'check'");
  }

  void check_columns() const {
    if (header_.size() > max_columns) refuse(" has over 16,384 columns");
    for (const std::string& column : table_.columns_) {
      if (!contains(header_, column)) refuse(" is from another sweep: it has no column '" + column + "'");
    }
    for (const std::string& column : header_) {
      if (column.empty() || (contains(table_.columns_, column) && std::ranges::count(header_, column) == 1))
        continue;
      refuse(" has a column '" + column + "' that this sweep does not write, and would lose");
    }
  }

  void require_same_sweep() const {
    std::vector<std::string> differences;
    for (std::size_t at = 0; at < table_.traits_.size(); ++at) {
      const std::size_t place = 1 + at * digits;
      if (cell("check").compare(place, digits, table_.identity_, place, digits) != 0) {
        differences.push_back(table_.traits_[at].difference);
      }
    }
    if (differences.empty()) return;
    refuse(" is from another sweep: line " + std::to_string(line_) + " was made with " +
           join(differences, " and "));
  }

  Row read_row() const {
    Row row{plan_.blank_run(whole_number("run")), cell("check")};
    SweepRun& run = row.run;
    run.tick = whole_number("tick");
    if (cell("state") != "ok") run.error = cell("error");
    for (const Ending& ending : plan_.endings) {
      if (as_read(ending.name) == cell("ending")) run.ending = ending.name;
    }
    if (const std::string& hash = cell("hash"); hash.starts_with("0x")) {
      std::from_chars(hash.data() + 2, hash.data() + hash.size(), run.hash, 16);
    }
    for (std::size_t at = 0; at < run.measures.size(); ++at) {
      if (!cell(measure_column(at)).empty()) run.measures[at] = number(measure_column(at));
    }

    const std::string check = table_.check_of(run);
    if (!row.check.starts_with(check.substr(0, check.size() - digits))) {
      refuse_row("its run, state, tick, ending or hash has changed since it was written");
    }
    row.measures_changed = row.check != check;
    if (row.measures_changed) require_plain_decimals();
    return row;
  }

  /// Where the check cannot vouch for a number, the mark that this kind of file groups thousands with is
  /// unsafe.
  void require_plain_decimals() const {
    for (std::size_t at = 0; at < plan_.measures.size(); ++at) {
      const std::string& text = cell(measure_column(at));
      if (text.find(separator_ == ';' ? '.' : ',') == std::string::npos) continue;
      refuse_row("the mark in '" + text + "' may stand for decimals or for thousands");
    }
  }

  void keep(Row row) {
    if (row.run.number >= plan_.runs()) {
      refuse(" holds more seeds than the " + std::to_string(plan_.options.seeds) + " of this sweep",
             "Ask for as many as it was made with");
    }
    if (row.measures_changed) ++changed_;
    const auto [place, added] = table_.rows_.try_emplace(row.run.number, row);
    Row& known = place->second;
    if (added || (row.run.error && !known.run.error)) return;
    if (!known.run.error && known.check != row.check) {
      refuse_row("run " + std::to_string(row.run.number) + " is there twice, with different results");
    }
    if (known.run.error || known.measures_changed) known = std::move(row);
  }

  const std::string& measure_column(std::size_t at) const {
    return table_.columns_[table_.first_measure_ + at];
  }

  const std::string& cell(std::string_view column) const {
    static const std::string absent;
    const std::size_t place = std::ranges::find(header_, column) - header_.begin();
    return place < cells_.size() ? cells_[place] : absent;
  }

  double number(const std::string& column) const {
    std::string text = cell(column);
    std::ranges::replace(text, ',', '.');
    const std::optional<double> value = read_number(text);
    if (!value) refuse_row("its " + column + ", '" + cell(column) + "', is not a plain number");
    return *value;
  }

  std::uint64_t whole_number(const std::string& column) const {
    return static_cast<std::uint64_t>(std::clamp(number(column), 0.0, 0x1p63));
  }

  [[noreturn]] void refuse_row(const std::string& why) const {
    refuse(", line " + std::to_string(line_) + ": " + why,
           "Mend the line, or delete it to have it run again");
  }

  [[noreturn]] void refuse(const std::string& why,
                           const std::string& remedy = "Name another file, or move this one away") const {
    throw Error{Code::bad_data, name_ + why + ". " + remedy};
  }

  Table& table_;
  const Plan& plan_;
  std::string name_;
  std::vector<std::string>& warnings_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
  std::uint64_t line_ = 0;
  std::uint64_t changed_ = 0;
};

Table::Table(const Plan& plan) : plan_(plan), traits_(plan.traits()), identity_("s"), columns_{"run"} {
  for (const Trait& trait : traits_) identity_ += short_hash(trait.value);
  identity_ += '-';

  const auto add_column = [&](const std::string& kind, std::string name) {
    constexpr std::string_view own[] = {"seed", "state", "tick", "ending", "error", "hash", "check"};
    while (contains(own, name) || contains(columns_, name)) name = kind + " " + name;
    columns_.push_back(name);
  };
  for (const Dimension& dimension : plan.dimensions) add_column("parameter", as_read(dimension.name));
  columns_.insert(columns_.end(), {"seed", "state", "tick", "ending"});
  first_measure_ = columns_.size();
  for (const Measure& measure : plan.measures) add_column("measure", as_read(measure.name));
  columns_.insert(columns_.end(), {"error", "hash", "check"});
}

void Table::read(const std::filesystem::path& file, std::vector<std::string>& warnings) {
  Reader{*this, file, warnings}.read(read_text(file));
}

std::string Table::add(SweepRun run) {
  Row& row = rows_[run.number];
  row = {.run = std::move(run), .check = {}};
  row.check = check_of(row.run);
  return line_of(row);
}

std::string Table::text() const {
  CsvLine header;
  for (const std::string& column : columns_) header.text(column);
  std::string text = header.str();
  for (const auto& [number, row] : rows_) text += line_of(row);
  return text;
}

std::string Table::check_of(const SweepRun& run) const {
  CsvLine facts;
  facts.count(run.number).count(run.error ? 1 : 0).count(run.tick).text(run.ending).count(run.hash);
  CsvLine measures;
  for (const double value : run.measures) measures.number(value);
  return identity_ + short_hash(facts.str()) + short_hash(measures.str());
}

std::string Table::line_of(const Row& row) const {
  const SweepRun& run = row.run;
  CsvLine line;
  line.count(run.number);
  for (const Dimension& dimension : plan_.dimensions) line.level(dimension.level_of(run.variant));
  line.count(run.seed).text(run.error ? "failed" : "ok").count(run.tick).text(run.ending);
  for (const double value : run.measures) line.number(value);
  return line.text(run.error.value_or("")).hash(run.hash).text(row.check).str();
}

}  // namespace orrery::sweeps
