#include "host/sweep/svg.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

/// Of an average letter, as a share of the font's size.
constexpr double letter_width = 0.58;

bool starts_letter(char byte) { return (byte & 0xC0) != 0x80; }

std::string escaped(std::string_view words) {
  std::string text;
  for (const char letter : one_line(words)) {
    text += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string{letter};
  }
  return text;
}

std::string rounded(double number) { return number_text(round_to(number, 2)); }

std::string attribute(const char* name, std::string_view value) {
  return std::string{" "} + name + "=\"" + std::string{value} + "\"";
}
std::string attribute(const char* name, double value) { return attribute(name, rounded(value)); }

std::string points_attribute(const std::vector<Point>& points) {
  std::vector<std::string> pairs;
  pairs.reserve(points.size());
  for (const Point& point : points) pairs.push_back(rounded(point.x) + "," + rounded(point.y));
  return attribute("points", join(pairs, " "));
}

std::string fill_attributes(std::string_view colour, double opacity) {
  return attribute("fill", colour) + (opacity < 1 ? attribute("fill-opacity", opacity) : "");
}

}  // namespace

double text_width(std::string_view text, double size) {
  return static_cast<double>(std::ranges::count_if(text, starts_letter)) * size * letter_width;
}

std::string shortened(std::string_view text, double size, double width) {
  if (text_width(text, size) <= width) return std::string{text};
  std::size_t end = 0;
  for (double used = 0; end < text.size(); ++end) {
    if (starts_letter(text[end])) used += size * letter_width;
    if (used + size * letter_width > width) break;
  }
  return std::string{text.substr(0, end)} + "…";
}

void Svg::text(Point at, std::string_view words, const TextStyle& style) {
  body_ += "<text" + attribute("x", at.x) + attribute("y", at.y) + attribute("font-size", style.size) +
           attribute("text-anchor", style.anchor) + attribute("fill", style.colour);
  if (style.bold) body_ += attribute("font-weight", "bold");
  if (style.angle != 0) {
    body_ += attribute("transform",
                       "rotate(" + join({rounded(style.angle), rounded(at.x), rounded(at.y)}, " ") + ")");
  }
  body_ += ">" + escaped(words) + "</text>\n";
}

void Svg::line(const std::vector<Point>& points, std::string_view colour, double width) {
  body_ += "<polyline" + points_attribute(points) + attribute("fill", "none") + attribute("stroke", colour) +
           attribute("stroke-width", width) + "/>\n";
}

void Svg::area(const std::vector<Point>& points, std::string_view colour, double opacity) {
  body_ += "<polygon" + points_attribute(points) + fill_attributes(colour, opacity) + "/>\n";
}

void Svg::box(const Box& box, std::string_view colour, double opacity) {
  body_ += "<rect" + attribute("x", box.left) + attribute("y", box.top) + attribute("width", box.width) +
           attribute("height", box.height) + fill_attributes(colour, opacity) +
           attribute("shape-rendering", "crispEdges") + "/>\n";
}

void Svg::marker(Point at, std::size_t shape, std::string_view colour) {
  if (shape == 0) {
    body_ += "<circle" + attribute("cx", at.x) + attribute("cy", at.y) + attribute("r", 3.2) +
             attribute("fill", colour) + "/>\n";
    return;
  }
  // Regular polygons: how many corners, and how far the first is from the top, in turns.
  constexpr std::pair<int, double> polygons[] = {{4, 0.125}, {3, 0}, {4, 0}, {3, 0.5}, {3, 0.25}};
  const auto [corners, turn] = polygons[(shape - 1) % std::size(polygons)];
  const double radius = corners == 3 ? 4.6 : 4.1;
  std::vector<Point> points;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(corner) / corners);
    points.push_back({at.x + radius * std::sin(angle), at.y - radius * std::cos(angle)});
  }
  area(points, colour, 1);
}

std::string Svg::document(double width, double height, std::string_view title) const {
  return "<svg" + attribute("xmlns", "http://www.w3.org/2000/svg") + attribute("width", width) +
         attribute("height", height) + attribute("viewBox", "0 0 " + rounded(width) + " " + rounded(height)) +
         attribute("font-family", "Helvetica, Arial, sans-serif") + attribute("stroke-linejoin", "round") +
         ">\n<title>" + escaped(title) + "</title>\n" +
         R"(<rect width="100%" height="100%" fill="#ffffff"/>)" + "\n" + body_ + "</svg>\n";
}

}  // namespace orrery::sweeps
