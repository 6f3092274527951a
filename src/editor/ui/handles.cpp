#include "editor/ui/handles.hpp"

#include <format>
#include <numbers>

#include <orrery/scene/transforms.hpp>

#include "editor/model/commands.hpp"
#include "editor/ui/context.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr float reach_in_ems = 0.55F;
constexpr float length_in_ems = 6;
constexpr float ring_radius = 0.85F;  // Of that length.
constexpr int pieces_of_a_ring = 48;
constexpr ImU32 axis_colours[] = {IM_COL32(240, 62, 62, 255), IM_COL32(64, 192, 72, 255),
                                  IM_COL32(56, 120, 250, 255)};
constexpr ImU32 lit_colour = IM_COL32(255, 214, 40, 255);
constexpr ImU32 edge_colour = IM_COL32(0, 0, 0, 150);

float cross(glm::vec2 first, glm::vec2 second) { return first.x * second.y - first.y * second.x; }

float snapped(float amount, float step) {
  return step > 0 ? std::round(amount / step) * step + 0.0F : amount;
}

/// In radians about an axis, for the pointer's way between two points of the screen. The pivot is in view.
float turn_between(const Lens& lens, glm::vec3 pivot, glm::vec3 axis, glm::vec2 from, glm::vec2 to) {
  const glm::vec2 middle = *lens.to_screen(pivot);
  const glm::vec3 sight = lens.ray(middle).direction;
  if (std::abs(glm::dot(axis, sight)) < 0.3F) {
    // A ring that is seen from its edge is rolled by its near side.
    const glm::vec3 tangent = glm::normalize(glm::cross(sight, axis)) * lens.pixel_size(pivot);
    return glm::dot(to - from, lens.to_screen(pivot + tangent).value_or(middle) - middle) /
           em(ring_radius * length_in_ems);
  }
  const std::optional<glm::vec3> start = lens.ray(from).meets(pivot, axis);
  const std::optional<glm::vec3> end = lens.ray(to).meets(pivot, axis);
  if (!start || !end) return 0;
  return std::atan2(glm::dot(axis, glm::cross(*start - pivot, *end - pivot)),
                    glm::dot(*start - pivot, *end - pivot));
}

}  // namespace

float Handles::Shape::distance(glm::vec2 point) const {
  if (grip.kind == Grip::Kind::centre) return std::max(glm::distance(point, points[0]) - em(0.4F), 0.0F);
  float least = FLT_MAX;
  std::size_t sides_passed = 0;
  for (std::size_t at = 1; at < points.size(); ++at) {
    const glm::vec2 way = points[at] - points[at - 1];
    const glm::vec2 offset = point - points[at - 1];
    const float share = std::clamp(glm::dot(offset, way) / std::max(glm::dot(way, way), 1e-6F), 0.0F, 1.0F);
    least = std::min(least, glm::distance(offset, share * way));
    sides_passed += cross(way, offset) > 0 ? 1 : 0;
  }
  return grip.kind == Grip::Kind::plane && sides_passed % 4 == 0 ? 0 : least;
}

std::optional<Handles::Pose> Handles::pose_of(const Document& document) {
  if (stamp_.renew(document)) pivot_ = pivot_of(document.world(), document.selection());
  if (!pivot_) return std::nullopt;
  Pose pose{*pivot_, glm::quat::wxyz(1, 0, 0, 0)};
  if (uses_own_axes || tool == Tool::scale) {
    const glm::quat own = to_transform(world_matrix(document.world(), document.selection().back())).rotation;
    if (std::isfinite(glm::length(own))) pose.axes = glm::normalize(own);
  }
  return pose;
}

std::vector<Handles::Shape> Handles::shapes_of(const Pose& pose, const Lens& lens) const {
  std::vector<Shape> shapes;
  const float length = em(length_in_ems) * lens.pixel_size(pose.pivot);
  const auto add = [&](Grip grip, const std::vector<glm::vec3>& offsets) {
    Shape shape{grip, {}};
    for (const glm::vec3 offset : offsets) {
      const std::optional<glm::vec2> point = lens.to_screen(pose.pivot + length * offset);
      if (!point) return;
      shape.points.push_back(*point);
    }
    shapes.push_back(std::move(shape));
  };
  const std::optional<glm::vec2> middle = lens.to_screen(pose.pivot);
  if (!middle) return shapes;
  const glm::vec3 sight = lens.ray(*middle).direction;
  const auto towards_eye = [&](glm::vec3 way) { return glm::dot(way, sight) > 0 ? -way : way; };
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 u = towards_eye(pose.axis(axis + 1));
    const glm::vec3 v = towards_eye(pose.axis(axis + 2));
    const float facing = std::abs(glm::dot(pose.axis(axis), sight));
    if (tool == Tool::rotate) {
      std::vector<glm::vec3> ring;
      for (int piece = 0; piece <= pieces_of_a_ring; ++piece) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(piece) / pieces_of_a_ring;
        ring.push_back(ring_radius * (std::cos(angle) * u + std::sin(angle) * v));
      }
      add({Grip::Kind::ring, axis}, ring);
      continue;
    }
    // An axis that points at the eye, or a plane that is seen from its edge, cannot be dragged along.
    if (tool == Tool::move && facing > 0.2F) {
      const glm::vec3 near = 0.22F * (u + v);
      add({Grip::Kind::plane, axis}, {near, near + 0.22F * u, 2.0F * near, near + 0.22F * v, near});
    }
    if (facing < 0.98F) add({Grip::Kind::axis, axis}, {0.14F * pose.axis(axis), pose.axis(axis)});
  }
  if (tool == Tool::scale) add({Grip::Kind::centre}, {glm::vec3{0}});
  return shapes;
}

void Handles::paint(const Shape& shape, bool is_lit) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_centre = shape.grip.kind == Grip::Kind::centre;
  const ImU32 colour = is_lit ? lit_colour : is_centre ? IM_COL32_WHITE : axis_colours[shape.grip.axis];
  const auto trace = [&] {
    for (const glm::vec2 point : shape.points) list.PathLineTo(to_imgui(point));
  };
  if (shape.grip.kind == Grip::Kind::plane) {
    list.AddQuadFilled(to_imgui(shape.points[0]), to_imgui(shape.points[1]), to_imgui(shape.points[2]),
                       to_imgui(shape.points[3]), ImGui::GetColorU32(colour, 0.45F));
    trace();
    return list.PathStroke(colour, em(0.1F));
  }
  for (const auto& [shade, grown] : {std::pair{edge_colour, em(0.09F)}, {colour, 0.0F}}) {
    trace();
    list.PathStroke(shade, em(0.2F) + 2 * grown);
    const glm::vec2 tip = shape.points.back();
    if (tool == Tool::scale) {
      const float half = em(0.38F) + grown;
      list.AddRectFilled(to_imgui(tip - half), to_imgui(tip + half), shade, em(0.1F));
    } else if (tool == Tool::move) {
      const glm::vec2 way = glm::normalize(tip - shape.points.front());
      const glm::vec2 base = tip - way * (em(0.7F) + grown);
      const glm::vec2 side = glm::vec2{-way.y, way.x} * (em(0.4F) + 1.5F * grown);
      list.AddTriangleFilled(to_imgui(tip + way * (em(0.45F) + 2.5F * grown)), to_imgui(base + side),
                             to_imgui(base - side), shade);
    }
  }
}

void Handles::follow_mouse(Document& document, const Lens& lens, const Layout& layout) {
  Drag& drag = *drag_;
  const glm::vec2 mouse = to_glm(ImGui::GetMousePos());
  const glm::vec2 last = std::exchange(drag.last, mouse);
  const std::optional<glm::vec2> middle = lens.to_screen(drag.pose.pivot);
  if (mouse == last || !middle) return;
  const float snaps = layout.snaps != ImGui::GetIO().KeyCtrl ? 1 : 0;
  const std::vector<Entity> entities = document.selection();
  const glm::vec3 axis = drag.pose.axis(drag.grip.axis);
  const glm::vec3 sight = lens.ray(*middle).direction;

  if (drag.tool == Tool::rotate) {
    drag.degrees += glm::degrees(turn_between(lens, drag.pose.pivot, axis, last, mouse));
    drag.amount = std::format("{:.1f}°", snapped(drag.degrees, snaps * layout.snap_degrees));
    return rotate(document, entities, axis, drag.degrees, snaps * layout.snap_degrees);
  }

  const bool is_plane = drag.grip.kind == Grip::Kind::plane;
  const glm::vec3 normal = is_plane ? axis : glm::normalize(sight - glm::dot(sight, axis) * axis);
  const std::optional<glm::vec3> from = lens.ray(drag.start).meets(drag.pose.pivot, normal);
  const std::optional<glm::vec3> to = lens.ray(mouse).meets(drag.pose.pivot, normal);
  if (drag.tool == Tool::scale) {
    const bool is_even = drag.grip.kind == Grip::Kind::centre;
    if (!is_even && !(from && to)) return;
    const glm::vec2 way = (mouse - drag.start) / em(length_in_ems);
    const float factor =
        is_even ? std::exp2(way.x - way.y)
                : glm::dot(*to - drag.pose.pivot, axis) / glm::dot(*from - drag.pose.pivot, axis);
    if (!std::isfinite(factor)) return;
    const float step = snaps * layout.snap_factor;
    const float kept =
        std::max(1 + snapped(factor - 1, step), std::max(std::fmod(1.0F, step > 0 ? step : 1), 0.01F));
    glm::vec3 factors{is_even ? kept : 1};
    factors[drag.grip.axis] = kept;
    drag.amount = std::format("× {:.2f}", kept);
    return scale(document, entities, factors, 0, drag.pose.axes);
  }

  if (!from || !to) return;
  glm::vec3 offset = glm::inverse(drag.pose.axes) * (*to - *from);
  const float step = snaps * layout.snap_metres;
  drag.amount.clear();
  for (int part = 0; part < 3; ++part) {
    if ((part == drag.grip.axis) == is_plane) {
      offset[part] = 0;
    } else {
      drag.amount += std::format("{}{} {:+.2f} m", drag.amount.empty() ? "" : "   ", "xyz"[part],
                                 snapped(offset[part], step));
    }
  }
  move(document, entities, offset, step, drag.pose.axes);
}

void Handles::draw(Context& context, Document& document, const Lens& lens, const Layout& layout) {
  if (drag_ && document.in_gesture()) {
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
      document.cancel_gesture();
    } else if (ImGui::IsMousePosValid() && !context.attempt([&] { follow_mouse(document, lens, layout); })) {
      document.end_gesture();
    }
  }
  if (drag_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    document.end_gesture();
    drag_.reset();
  }

  const std::optional<Pose> pose = pose_of(document);
  if (!pose) return;
  const std::vector<Shape> shapes = shapes_of(*pose, lens);
  const glm::vec2 mouse = to_glm(ImGui::GetMousePos());
  std::optional<Grip> lit;
  if (drag_) {
    lit = drag_->grip;
  } else if (ImGui::IsItemHovered() && (!ImGui::IsItemActive() || ImGui::IsItemActivated())) {
    float nearest = em(reach_in_ems);
    for (const Shape& shape : shapes) {
      if (shape.distance(mouse) > nearest) continue;
      nearest = shape.distance(mouse);
      lit = shape.grip;
    }
    if (lit && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      document.begin_gesture();
      drag_ = Drag{*lit, tool, *pose, mouse, mouse};
    }
  }
  for (const Shape& shape : shapes) paint(shape, shape.grip == lit);
  if (drag_ && document.in_gesture() && !drag_->amount.empty()) badge(mouse + em(1.2F), drag_->amount);
}

}  // namespace orrery::editor
