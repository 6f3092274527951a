#include <algorithm>
#include <sstream>
#include <tuple>
#include <utility>

#include "host/sweep_game.hpp"

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Sheet = std::vector<std::vector<std::string>>;

/// The columns of `small()`.
enum Column : std::uint8_t { run, speed, seed, state, tick, ending, distance, luck };

class SweepTable : public SweepTest {
 protected:
  SweepTable() {
    sweep(game, options);
    whole = table();
    std::istringstream lines{whole};
    for (std::string line; std::getline(lines, line);) {
      std::istringstream cells{line};
      sheet.emplace_back();
      for (std::string cell; std::getline(cells, cell, ',');) sheet.back().push_back(cell);
    }
  }

  std::string table() const { return read_file(options.table); }

  void save(const std::string& start = "", char separator = ',', const std::string& line_end = "\n") const {
    std::string text = start;
    for (const auto& row : sheet) {
      for (const std::string& cell : row) text += cell + separator;
      text.pop_back();
      text += line_end;
    }
    write_file(options.table, text);
  }

  SweepOptions options = small();
  std::string whole;
  Sheet sheet;
};

TEST_F(SweepTable, HasARowForEachRun) {
  ASSERT_EQ(sheet.size(), 13U);
  EXPECT_THAT(sheet[0], ElementsAre("run", "speed", "seed", "state", "tick", "ending", "distance", "luck",
                                    "error", "hash", "check"));
  EXPECT_THAT(whole, HasSubstr("\n5,2,1,ok,10,,20,"));
}

TEST_F(SweepTable, RowsAreThereAsTheyFinishAndAStoppedSweepResumes) {
  options.table = folder / "stopped.csv";
  options.threads = 1;
  options.on_progress = [&](const SweepProgress& progress) {
    EXPECT_EQ(std::ranges::count(table(), '\n'), progress.finished + 1);
    return progress.finished < 5;
  };
  EXPECT_EQ(sweep(game, options).missing, 7U);

  options.on_progress = {};
  counts->starts = 0;
  EXPECT_EQ(sweep(game, options).resumed, 5U);
  EXPECT_EQ(counts->starts, 7 + 1) << "one run is played again, to check the rules";
  EXPECT_EQ(table(), whole);
}

TEST_F(SweepTable, ResumesWhereverItWasCut) {
  std::size_t end = 0;
  for (int lines = 0; lines < 3; ++lines) end = whole.find('\n', end) + 1;
  for (std::size_t size = 0; size <= end; size += size + 8 < end ? 5 : 1) {
    write_file(options.table, whole.substr(0, size));
    const auto complete_lines = std::ranges::count(whole.substr(0, size + 1), '\n');
    EXPECT_EQ(sweep(game, options).resumed, std::max<std::ptrdiff_t>(complete_lines - 1, 0)) << size;
    ASSERT_EQ(table(), whole) << size;
  }
}

TEST_F(SweepTable, TakesMoreSeedsButNotFewer) {
  options.seeds = 6;
  EXPECT_EQ(sweep(game, options).resumed, 12U);
  EXPECT_THAT(table(), AllOf(testing::StartsWith(whole), HasSubstr("\n17,2,5,ok")));
  EXPECT_THAT(refusal(small()), HasSubstr("more seeds than the 4"));
}

TEST_F(SweepTable, ResumesAfterASpreadsheetHasSortedAndRespelledIt) {
  std::reverse(sheet.begin() + 1, sheet.end());
  sheet.erase(sheet.begin() + 3);
  for (auto& row : sheet) {
    for (std::string& cell : row) std::ranges::replace(cell, '.', ',');
    if (row[seed] == "3") row[seed] = "3,00E+00";
    row[state] = '"' + row[state] + '"';
    std::swap(row[run], row[luck]);
    row.emplace_back();
  }
  sheet.emplace_back(12);
  save("\xEF\xBB\xBF", ';', "\r\n");
  const SweepResult result = sweep(game, options);
  EXPECT_EQ(result.resumed, 11U);
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_EQ(table(), whole);
}

TEST_F(SweepTable, RoundedMeasuresAreKeptWithAWarningEachTime) {
  sheet[1][luck] = "4.5";
  save();
  for (int times = 0; times < 2; ++times) {
    const SweepResult result = sweep(game, options);
    EXPECT_EQ(result.runs[0].measures[1], 4.5);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("the measures of 1 row")));
  }
}

TEST_F(SweepTable, ACellThatCannotBeTrustedIsRefusedWithItsLine) {
  const std::tuple<Column, const char*, const char*> cases[] = {
      {luck, "45%", "its luck, '45%', is not a plain number"},
      {luck, "\"1,234\"", "the mark in '1,234'"},
      {run, "7", "its run, state, tick, ending or hash has changed"},
      {distance, "1,2", "it has a cell outside"}};
  for (const auto& [column, cell, why] : cases) {
    const std::string former = std::exchange(sheet[2][column], cell);
    save("", ',', "\r\n");
    EXPECT_THAT(refusal(options), HasSubstr(std::string{"table.csv', line 3: "} + why));
    sheet[2][column] = former;
  }
  sheet[2].resize(4);
  save();
  EXPECT_THAT(refusal(options), HasSubstr("line 3: its check is missing"));
}

TEST_F(SweepTable, AColumnOfTheUsersOwnIsNotLost) {
  sheet[0].emplace_back("notes");
  save();
  EXPECT_THAT(refusal(options), HasSubstr("a column 'notes'"));
}

TEST_F(SweepTable, OneFromAnotherSweepIsRefusedWithTheDifference) {
  const auto refusal_with = [&](auto change) {
    SweepOptions other = options;
    change(other);
    return refusal(other);
  };
  EXPECT_THAT(refusal_with([](auto& other) { other.grid[0].values[2] = "3"; }),
              HasSubstr("with another grid."));
  EXPECT_THAT(refusal_with([](auto& other) { other.grid[0].parameter = "goal"; }),
              HasSubstr("no column 'goal'"));
  EXPECT_THAT(refusal_with([](auto& other) { other.seed = 1; }), HasSubstr("another first seed"));
  EXPECT_THAT(refusal_with([](auto& other) { other.warm_up = 1; }), HasSubstr("last tick or warm-up"));
  EXPECT_THAT(refusal_with([](auto& other) { other.game_identity = "b"; }), HasSubstr("another game"));
  EXPECT_THAT(refusal_with([](auto& other) { other.parameters = {{"goal", "5"}}; }),
              HasSubstr("other fixed parameters"));
  game = make_game(0.25);
  EXPECT_THAT(refusal(options), HasSubstr("from other rules: run 0 now ends differently"));
  write_file(options.table, "name,price\ntea,3");
  EXPECT_THAT(refusal(options), HasSubstr("not the table of a sweep"));
}

TEST_F(SweepTable, ASecondSweepOnItIsRefused) {
  options.seeds = 5;
  std::string second;
  options.on_progress = [&](const SweepProgress&) { return second = refusal(small()), false; };
  sweep(game, options);
  EXPECT_THAT(second, HasSubstr("another sweep is writing"));
}

TEST_F(SweepTable, ShardsShareTheRunsEvenlyAndMergeIntoTheSameTable) {
  for (const std::uint64_t first : {0, 1}) {
    const TempDir own;
    SweepOptions merging = options;
    merging.table = own / "merged.csv";
    std::string joined;
    for (std::uint64_t index = first; index < first + 3; ++index) {
      SweepOptions part = options;
      part.shard = {index, 3};
      part.table = merging.merge.emplace_back(own / std::to_string(index));
      const SweepResult result = sweep(game, part);
      EXPECT_EQ(result.runs.size(), 4U);
      EXPECT_GT(result.variants[0].runs, 0U) << "each shard sees each part of the grid";
      joined += read_file(part.table);

      counts->starts = 0;
      EXPECT_EQ(sweep(game, merging).missing, 12 - 4 * merging.merge.size());
      EXPECT_EQ(counts->starts, 0);
    }
    EXPECT_EQ(read_file(merging.table), whole);
    write_file(options.table, joined);
    EXPECT_EQ(sweep(game, options).resumed, 12U);
  }
}

TEST_F(SweepTable, PartsFromDifferentRulesDoNotMerge) {
  SweepOptions other = options;
  other.table = folder / "other.csv";
  sweep(make_game(0.25), other);
  options.merge = {other.table};
  EXPECT_THAT(refusal(options), HasSubstr("run 0 is there twice, with different results"));
  options.merge = {folder / "absent.csv"};
  EXPECT_THAT(refusal(options), HasSubstr("cannot read"));
}

TEST_F(SweepTable, AFailedRunKeepsItsErrorInAMergeAndIsTriedAgainOnResuming) {
  options.table = folder / "failing.csv";
  options.parameters = {{"trips", "true"}};
  sweep(game, options);
  EXPECT_EQ(std::ranges::count(table(), '\n'), 13);
  EXPECT_EQ(sweep(game, options).resumed, 9U);

  options.merge = {std::exchange(options.table, folder / "merged.csv")};
  const SweepResult merged = sweep(game, options);
  EXPECT_EQ(merged.missing, 0U);
  EXPECT_THAT(merged.runs[3].error, testing::Optional(HasSubstr("=1+1, a \"stone\" in the way")));
  EXPECT_EQ(table(), read_file(options.merge[0]));
}

TEST_F(SweepTable, TextStaysTextAndNumbersStayNumbers) {
  options = {.grid = {{"label",
                       {"=SUM(A1)", "+1", "-2", "@x", " =1", "007", "TRUE", "March 3", "a;=b", "say \"hi\"",
                        "mark 2"}},
                      {"speed", {"-1"}},
                      {"tick", {"4"}}},
             .seeds = 1,
             .ticks = 1,
             .table = folder / "text.csv",
             .summary = folder / "summary.csv"};
  sweep(game, options);
  for (const std::string cell : {"'=SUM(A1)", "'+1", "'-2", "'@x", "'=1", "'007", "'TRUE", "'March 3",
                                 R"("a;=b")", R"("say ""hi""")", "mark 2"}) {
    EXPECT_THAT(table(), HasSubstr("," + cell + ",-1,4,0,ok,"));
    EXPECT_THAT(read_file(options.summary), HasSubstr("\n" + cell + ",-1,"));
  }
  EXPECT_THAT(table(), testing::StartsWith("run,label,speed,parameter tick,seed,state,tick,"));
  EXPECT_EQ(sweep(game, options).resumed, 11U);
}

}  // namespace
}  // namespace orrery::test
