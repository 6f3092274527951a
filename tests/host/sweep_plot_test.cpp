#include <algorithm>
#include <cmath>

#include "host/sweep/chart.hpp"
#include "host/sweep_game.hpp"

namespace orrery::test {
namespace {

using namespace sweeps;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> labels(const Scale& scale) {
  std::vector<std::string> found;
  found.reserve(scale.marks.size());
  for (const Mark& mark : scale.marks) found.push_back(mark.label);
  return found;
}

Scale scale_for(std::initializer_list<double> values) {
  Dimension dimension{"x", {}};
  for (const double value : values) dimension.levels.push_back({"", "", value});
  return LevelScale{dimension}.scale;
}

int occurrences(const std::string& text, const std::string& word) {
  int count = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(SweepScale, MarksAreRoundAndHoldTheValues) {
  EXPECT_THAT(labels(value_scale("", 3, 187)), ElementsAre("0", "50", "100", "150", "200"));
  EXPECT_THAT(labels(value_scale("", -0.13, 0.3)), ElementsAre("-0.2", "-0.1", "0.0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(labels(value_scale("", 1000.2, 1000.5)).front(), "1000.20");
  EXPECT_THAT(labels(value_scale("", 3, 3)), ElementsAre("0.0", "0.5", "1.0", "1.5", "2.0", "2.5", "3.0"));
  EXPECT_THAT(labels(scale_for({3, 1, 2})), ElementsAre("1", "2", "3"));
  EXPECT_THAT(labels(scale_for({0.01, 1, 100})),
              ElementsAre("0.001", "0.01", "0.1", "1", "10", "100", "1000"));
}

TEST(SweepScale, AnyRangeGetsAFewMarksThatDiffer) {
  Random random{1};
  for (int trial = 0; trial < 2000; ++trial) {
    const double low = random.uniform(-1, 1) * std::pow(10, random.uniform(-30, 30));
    const double high = low + std::abs(low) * std::pow(10, random.uniform(-18, 3));
    const Scale scale = value_scale("", low, high);
    SCOPED_TRACE(testing::PrintToString(labels(scale)));
    ASSERT_THAT(scale.marks.size(), AllOf(testing::Ge(3U), testing::Le(9U)));
    ASSERT_EQ(std::ranges::adjacent_find(scale.marks, {}, &Mark::label), scale.marks.end());
    ASSERT_GT(scale.fraction(low), -0.01);
    ASSERT_LT(scale.fraction(high), 1.01);
  }
}

TEST(SweepChart, DrawsAMeanAndItsBandWhereItsScalesSay) {
  Svg svg;
  // The inside is 200 wide and 100 high, from (56, 30).
  Chart chart{svg, {0, 0, 276, 188}, "", {"", 0, 2}, {"", 0, 100}};
  const Chart::Sample samples[] = {{0, {5, 50, 10, 0, 100}}, {2, {5, 10, 20, 0, 100}}};
  chart.curve(samples, 0, false);
  EXPECT_THAT(svg.document(1, 1, ""), AllOf(HasSubstr(R"(<polyline points="56,80 256,120")"),
                                            HasSubstr(R"(<polygon points="56,70 256,100 256,130 56,90")")));
}

class SweepPlot : public SweepTest {
 protected:
  std::string plot(std::initializer_list<const char*> axes, std::vector<Parameter> fixed = {}) const {
    SweepOptions options{.parameters = std::move(fixed), .seeds = 3, .ticks = 4, .plot = folder / "plot.svg"};
    for (const char* axis : axes) options.grid.push_back(parse_axis(axis));
    sweep(game, options);
    std::string svg = read_file(options.plot);
    EXPECT_THAT(svg, Not(testing::ContainsRegex("nan|inf")));
    return svg;
  }
};

TEST_F(SweepPlot, WithNothingVariedShowsEachRun) { EXPECT_EQ(occurrences(plot({}), "<circle"), 3 * 3); }

TEST_F(SweepPlot, HasAChartForEachMeasureAndOneForTheLength) {
  const std::string svg = plot({"speed=1:5", "label=x"});
  EXPECT_THAT(svg, AllOf(HasSubstr(">The effect of speed<"), HasSubstr(">How far &lt;&amp;&gt;<"),
                         HasSubstr(">luck<"), HasSubstr(">last tick<"), HasSubstr("mean of 3 seeds"),
                         HasSubstr("label = x")));
  EXPECT_EQ(occurrences(svg, ">speed<"), 3);
  EXPECT_EQ(occurrences(svg, "<circle"), 3 * 5);
}

TEST_F(SweepPlot, ASecondParameterGivesALegendOrAHeatMap) {
  EXPECT_THAT(plot({"label=<b>,calm", "speed=1:8"}),
              AllOf(HasSubstr(">label<"), HasSubstr(">&lt;b&gt;<"), HasSubstr(">calm<")));
  const std::string heat = plot({"speed=1:7", "walkers=1:7"});
  EXPECT_EQ(occurrences(heat, ": standard deviation<"), 3);
  EXPECT_EQ(occurrences(heat, ">walkers<"), 6);
}

TEST_F(SweepPlot, FurtherParametersGiveAChartEachUpToALimit) {
  EXPECT_EQ(occurrences(plot({"speed=1,2", "walkers=1,2", "label=a,b", "goal=5,6"}), ">label = b, goal = 5<"),
            3);
  EXPECT_THAT(plot({"speed=1,2", "walkers=1,2", "goal=1:25"}), HasSubstr("Left out: 1 of 25 combinations"));
}

TEST_F(SweepPlot, FailedRunsLeaveGapsAndAreCounted) {
  const std::string svg = plot({"walkers=0:2"});
  EXPECT_EQ(occurrences(svg, "<circle"), 3 * 2);
  EXPECT_THAT(svg, HasSubstr("3 of 9 runs"));
  EXPECT_EQ(occurrences(plot({"speed=1,2"}, {{"walkers", "0"}}), "<circle"), 0);
}

}  // namespace
}  // namespace orrery::test
