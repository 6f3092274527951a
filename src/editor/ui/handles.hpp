#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/ui/layout.hpp"
#include "editor/ui/lens.hpp"
#include "editor/ui/selection_stamp.hpp"

namespace orrery::editor {

class Context;

enum class Tool : std::uint8_t { move, rotate, scale };

/// The arrows, rings and blocks that move, rotate and scale the selection. A drag is one gesture.
class Handles {
 public:
  /// Right after the picture, whose item gives it the mouse.
  void draw(Context& context, Document& document, const Lens& lens, const Layout& layout);
  /// From the press on a handle to the release of the button, also if Escape has cancelled the drag.
  [[nodiscard]] bool has_mouse() const { return drag_.has_value(); }
  /// Once the picture is no longer shown.
  void let_go() { drag_.reset(); }

  Tool tool = Tool::move;
  bool uses_own_axes = false;  ///< Scaling always does.

 private:
  struct Grip {
    enum class Kind : std::uint8_t { axis, plane, ring, centre };
    Kind kind = Kind::axis;
    int axis = 0;  ///< A plane's or a ring's is its normal.

    friend bool operator==(const Grip&, const Grip&) = default;
  };
  struct Pose {
    glm::vec3 pivot;
    glm::quat axes;
    [[nodiscard]] glm::vec3 axis(int number) const { return glm::mat3_cast(axes)[number % 3]; }
  };
  /// A grip on the screen.
  struct Shape {
    Grip grip;
    std::vector<glm::vec2> points;
    [[nodiscard]] float distance(glm::vec2 point) const;
  };
  struct Drag {
    Grip grip;
    Tool tool;
    Pose pose;
    glm::vec2 start;
    glm::vec2 last;
    float degrees = 0;
    std::string amount = {};
  };

  std::optional<Pose> pose_of(const Document& document);
  [[nodiscard]] std::vector<Shape> shapes_of(const Pose& pose, const Lens& lens) const;
  void paint(const Shape& shape, bool is_lit) const;
  void follow_mouse(Document& document, const Lens& lens, const Layout& layout);

  std::optional<Drag> drag_;
  SelectionStamp stamp_;
  std::optional<glm::vec3> pivot_;
};

}  // namespace orrery::editor
