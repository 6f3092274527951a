#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/model/comparison.hpp"
#include "editor/ui/layout.hpp"
#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// Two scenes side by side under one camera, and the list of their differences. It follows their edits.
class CompareView {
 public:
  /// With no `left`, the right one's saved file stands there.
  CompareView(Context& context, const Document* left, Document& right);

  /// Whether it stands in for that tab's panels.
  [[nodiscard]] bool shows(const Document& document) const;
  /// False once it has been closed, or one of its tabs has.
  [[nodiscard]] bool is_open() const;
  void draw(Layout& layout);

 private:
  using Side = Comparison::Side;

  /// Null for the saved file.
  [[nodiscard]] Document* document(Side side) const;
  [[nodiscard]] std::string title(Side side) const;
  void refresh();
  void draw_side(Side side, Picture& picture, float width);
  void draw_value(const Difference& difference, Side side);
  void draw_differences();

  Context& context_;
  DocumentId left_;
  DocumentId right_;
  Camera camera_;
  Picture left_picture_;
  Picture right_picture_;
  bool is_closed_ = false;

  std::vector<std::uint64_t> versions_;  ///< Of what the comparison was made from.
  std::optional<Comparison> comparison_;
  std::string error_;
  std::optional<std::size_t> chosen_;
  std::optional<std::pair<Side, std::vector<Difference>>> taken_;  ///< Waits for the end of the frame.
};

}  // namespace orrery::editor
