#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery::sweeps {

/// In pixels, from the top left corner.
struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
};

struct TextStyle {
  double size = 12;
  std::string_view anchor = "start";
  std::string_view colour = "#333333";
  bool bold = false;
  double angle = 0;  ///< Degrees, clockwise.
};

/// An estimate, since the reader's machine chooses the font.
double text_width(std::string_view text, double size);
/// Ends with an ellipsis if it had to be cut to fit.
std::string shortened(std::string_view text, double size, double width);

/// A picture on white. What is added later lies on top.
class Svg {
 public:
  /// `at` is on the baseline. Markup in `words` stays text.
  void text(Point at, std::string_view words, const TextStyle& style = {});
  void line(const std::vector<Point>& points, std::string_view colour, double width);
  void area(const std::vector<Point>& points, std::string_view colour, double opacity);
  void box(const Box& box, std::string_view colour, double opacity = 1);
  /// Shapes 0 to 5 differ, so that series can be told apart without colour.
  void marker(Point at, std::size_t shape, std::string_view colour);

  std::string document(double width, double height, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace orrery::sweeps
