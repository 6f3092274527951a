#include "host/sweep/chart.hpp"

#include <algorithm>
#include <cmath>

#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

/// From Okabe and Ito's palette, which readers with colour blindness can tell apart.
constexpr std::string_view series_colours[max_series] = {"#0072b2", "#d55e00", "#009e73",
                                                         "#cc79a7", "#e69f00", "#555555"};
constexpr double band_opacity = 0.16;
constexpr std::string_view side_colour = "#666666";
constexpr double mark_size = 11;
constexpr double max_label_width = 96;

/// From pale to dark, so that it also reads in grey.
std::string ramp_colour(double fraction) {
  constexpr double stops[][3] = {
      {252, 248, 212}, {168, 218, 170}, {62, 172, 184}, {38, 100, 168}, {22, 32, 88}};
  const double place = std::clamp(fraction, 0.0, 1.0) * 4;
  const int below = std::min(static_cast<int>(place), 3);
  std::string colour = "#";
  for (int channel = 0; channel < 3; ++channel) {
    colour +=
        hex_text(std::lround(std::lerp(stops[below][channel], stops[below + 1][channel], place - below)), 2);
  }
  return colour;
}

std::string label_of(const Mark& mark) { return shortened(mark.label, mark_size, max_label_width); }

double widest_label(const Scale& scale) {
  double width = 0;
  for (const Mark& mark : scale.marks) width = std::max(width, text_width(label_of(mark), mark_size));
  return width;
}

}  // namespace

std::pair<double, double> band_of(const Spread& spread) {
  const double reach = spread.count > 1 ? spread.deviation : 0;
  return {std::max(spread.mean - reach, spread.min), std::min(spread.mean + reach, spread.max)};
}

void draw_key(Svg& svg, Point at, std::size_t series) {
  svg.box({at.x - 13, at.y - 6, 26, 12}, series_colours[series], band_opacity);
  svg.line({{at.x - 13, at.y}, {at.x + 13, at.y}}, series_colours[series], 1.8);
  svg.marker(at, series, series_colours[series]);
}

Chart::Chart(Svg& svg, const Box& space, const std::string& title, Scale across, Scale up,
             const Scale* colours)
    : svg_(svg), space_(space), across_(std::move(across)), up_(std::move(up)), colours_(colours) {
  const double left = 30 + std::max(widest_label(up_), 26.0);
  const double width = space.width - left - (colours ? 50 + std::max(widest_label(*colours), 26.0) : 20);
  const bool slanted = (widest_label(across_) + 6) * static_cast<double>(across_.marks.size()) > width;
  const double bottom = 58 + (slanted ? widest_label(across_) * 0.55 : 0);
  inside_ = {space.left + left, space.top + 30, width, space.height - 30 - bottom};

  svg.text({inside_.left, space.top + 16}, shortened(title, 13, space.width - left),
           {.size = 13, .bold = true});
  draw_up();
  draw_across(slanted);
  if (colours) draw_colour_key();
}

Point Chart::point(double across, double up) const {
  return {inside_.left + inside_.width * across_.fraction(across),
          inside_.bottom() - inside_.height * up_.fraction(up)};
}

void Chart::draw_across(bool slanted) {
  const double y = inside_.bottom();
  svg_.line({{inside_.left, inside_.top}, {inside_.left, y}, {inside_.right(), y}}, side_colour, 1);
  for (const Mark& mark : across_.marks) {
    const double x = point(mark.place, 0).x;
    svg_.line({{x, y}, {x, y + 4}}, side_colour, 1);
    svg_.text({x, y + 17}, label_of(mark),
              {.size = mark_size, .anchor = slanted ? "end" : "middle", .angle = slanted ? -35.0 : 0.0});
  }
  svg_.text({inside_.left + inside_.width / 2, space_.bottom() - 22},
            shortened(across_.title, 12, inside_.width), {.anchor = "middle"});
}

void Chart::draw_up() {
  for (const Mark& mark : up_.marks) {
    const double y = point(0, mark.place).y;
    if (!colours_) svg_.line({{inside_.left, y}, {inside_.right(), y}}, "#e6e6e6", 1);
    svg_.line({{inside_.left - 4, y}, {inside_.left, y}}, side_colour, 1);
    svg_.text({inside_.left - 7, y + 4}, label_of(mark), {.size = mark_size, .anchor = "end"});
  }
  svg_.text({space_.left + 12, inside_.top + inside_.height / 2},
            shortened(up_.title, 12, inside_.height + 40), {.anchor = "middle", .angle = -90});
}

void Chart::draw_colour_key() {
  constexpr int shades = 48;
  const double left = inside_.right() + 10;
  const double shade_height = inside_.height / shades;
  for (int shade = 0; shade < shades; ++shade) {
    svg_.box({left, inside_.bottom() - (shade + 1) * shade_height, 12, shade_height + 0.1},
             ramp_colour((shade + 0.5) / shades));
  }
  for (const Mark& mark : colours_->marks) {
    const double y = inside_.bottom() - inside_.height * colours_->fraction(mark.place);
    svg_.line({{left + 12, y}, {left + 16, y}}, side_colour, 1);
    svg_.text({left + 19, y + 4}, label_of(mark), {.size = mark_size});
  }
}

void Chart::curve(std::span<const Sample> samples, std::size_t series, bool with_markers) {
  const auto empty = [](const Sample& sample) { return !std::isfinite(sample.spread.mean); };
  for (auto first = samples.begin();
       (first = std::find_if_not(first, samples.end(), empty)) != samples.end();) {
    const std::span stretch{first, std::find_if(first, samples.end(), empty)};
    first += std::ssize(stretch);
    if (stretch.size() == 1) {
      whiskers(stretch, series);
      continue;
    }
    std::vector<Point> means;
    std::vector<Point> band(2 * stretch.size());
    for (const Sample& sample : stretch) {
      const auto [low, high] = band_of(sample.spread);
      band[means.size()] = point(sample.place, high);
      band[band.size() - 1 - means.size()] = point(sample.place, low);
      means.push_back(point(sample.place, sample.spread.mean));
    }
    svg_.area(band, series_colours[series], band_opacity);
    svg_.line(means, series_colours[series], 1.8);
    if (!with_markers) continue;
    for (const Point& mean : means) svg_.marker(mean, series, series_colours[series]);
  }
}

void Chart::whiskers(std::span<const Sample> samples, std::size_t series) {
  for (const Sample& sample : samples) {
    if (!std::isfinite(sample.spread.mean)) continue;
    const auto [low, high] = band_of(sample.spread);
    const Point bottom = point(sample.place, low);
    const Point top = point(sample.place, high);
    svg_.line({bottom, top}, series_colours[series], 1.5);
    for (const Point& end : {bottom, top}) {
      svg_.line({{end.x - 4, end.y}, {end.x + 4, end.y}}, series_colours[series], 1.5);
    }
    svg_.marker(point(sample.place, sample.spread.mean), series, series_colours[series]);
  }
}

void Chart::dot(double across, double up) { svg_.marker(point(across, up), 0, series_colours[0]); }

void Chart::cell(const LevelScale::Stop& across, const LevelScale::Stop& up, double value) {
  const Point corner = point(across.from, up.to);
  const Point opposite = point(across.to, up.from);
  svg_.box({corner.x, corner.y, opposite.x - corner.x + 0.1, opposite.y - corner.y + 0.1},
           std::isfinite(value) ? ramp_colour(colours_->fraction(value)) : "#bbbbbb");
}

}  // namespace orrery::sweeps
