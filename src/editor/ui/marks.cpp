#include "editor/ui/marks.hpp"

#include <orrery/scene/transforms.hpp>

#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr std::size_t most_marks = 300;
constexpr std::size_t most_dots = 3000;
constexpr ImU32 selected_colour = IM_COL32(255, 132, 16, 255);
constexpr ImU32 backing = IM_COL32(18, 20, 24, 225);

/// The part of it that is in front of the camera.
void draw_edge(const Lens& lens, glm::vec3 from, glm::vec3 to) {
  if (!lens.to_screen(from)) std::swap(from, to);
  const std::optional<glm::vec2> start = lens.to_screen(from);
  if (!start) return;
  if (!lens.to_screen(to)) {
    glm::vec3 seen = from;
    for (int halving = 0; halving < 12; ++halving) {
      const glm::vec3 middle = (seen + to) / 2.0F;
      (lens.to_screen(middle) ? seen : to) = middle;
    }
    to = seen;
  }
  ImGui::GetWindowDrawList()->AddLine(to_imgui(*start), to_imgui(*lens.to_screen(to)), selected_colour,
                                      em(0.12F));
}

void sprinkle(const WorldView& world, std::span<const Entity> entities, const Lens& lens) {
  for (std::size_t at = 0; at < entities.size(); at += 1 + entities.size() / most_dots) {
    if (!world.alive(entities[at]) || !world.has<Transform>(entities[at])) continue;
    if (const std::optional<glm::vec2> point = lens.to_screen(world_matrix(world, entities[at])[3]))
      ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(*point - em(0.1F)), to_imgui(*point + em(0.1F)),
                                                selected_colour);
  }
}

template <class Unseen>
void mark_each(const WorldView& world, const Lens& lens, const char* letter, Entity& under_pointer) {
  // A game may have a type of its own by that name.
  if (!world.game().knows(type_of<Unseen>())) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::size_t marked = 0;
  world.each([&](Entity entity, const Unseen&, const Transform&, Without<Drawn>) {
    if (++marked > most_marks) return;
    const std::optional<glm::vec2> point = lens.to_screen(world_matrix(world, entity)[3]);
    if (!point) return;
    list.AddCircleFilled(to_imgui(*point), em(0.7F), backing);
    list.AddText(to_imgui(*point) - ImGui::CalcTextSize(letter) / 2, colours::warning, letter);
    if (glm::distance(*point, to_glm(ImGui::GetMousePos())) < em(0.7F)) under_pointer = entity;
  });
}

}  // namespace

void outline(const WorldView& world, std::span<const Entity> entities, const Lens& lens) {
  std::vector<Extent> extents;
  outline(world, entities, lens, extents);
}

void outline(const WorldView& world, std::span<const Entity> entities, const Lens& lens,
             std::vector<Extent>& extents) {
  if (entities.size() > most_marks) return sprinkle(world, entities, lens);
  for (std::size_t at = 0; at < entities.size(); ++at) {
    const Entity entity = entities[at];
    if (at == extents.size()) extents.push_back(world.alive(entity) ? extent_of(world, entity) : Extent{});
    if (!world.alive(entity)) continue;
    const Extent& extent = extents[at];
    if (extent.bounds.size() == glm::vec3{0}) {
      if (const std::optional<glm::vec2> point = lens.to_screen(extent.corner(0));
          point && world.has<Transform>(entity))
        ImGui::GetWindowDrawList()->AddCircle(to_imgui(*point), em(0.8F), selected_colour, 0, em(0.14F));
      continue;
    }
    for (int corner = 0; corner < 8; ++corner) {
      for (const int side : {1, 2, 4})
        if ((corner & side) == 0) draw_edge(lens, extent.corner(corner), extent.corner(corner | side));
    }
  }
}

Entity mark_unseen(const WorldView& world, const Lens& lens) {
  Entity under_pointer;
  mark_each<Light>(world, lens, "L", under_pointer);
  mark_each<Camera>(world, lens, "C", under_pointer);
  return under_pointer;
}

void draw_compass(const Camera& camera, glm::vec2 centre) {
  const Lens lens{{.eye = 2.0F * glm::normalize(camera.eye - camera.target), .orthographic_height = 2},
                  centre - em(1.5F),
                  glm::vec2{em(3)}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(to_imgui(centre), em(2.2F), backing);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec2 tip = lens.to_screen(glm::mat3{1}[axis]).value_or(centre);
    const char* name = &"xyz"[axis];
    const ImU32 colour = std::array{colours::error, colours::good, colours::accent}[axis];
    list.AddLine(to_imgui(centre), to_imgui(glm::mix(centre, tip, 0.68F)), colour, em(0.12F));
    list.AddText(to_imgui(tip) - ImGui::CalcTextSize(name, name + 1) / 2, colour, name, name + 1);
  }
}

}  // namespace orrery::editor
