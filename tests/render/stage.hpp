#pragma once

#include <gmock/gmock.h>

#include <map>
#include <orrery/orrery.hpp>
#include <orrery/render/renderer.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::test {

inline constexpr glm::vec4 red{1, 0, 0, 1};
inline constexpr glm::vec4 green{0, 1, 0, 1};
inline constexpr glm::vec4 blue{0, 0, 1, 1};

inline glm::ivec3 pixel(const Image& image, std::uint32_t x, std::uint32_t y) {
  const std::size_t at = 4 * (std::size_t{y} * image.width + x);
  return {image.rgba.at(at), image.rgba.at(at + 1), image.rgba.at(at + 2)};
}

/// The name of a lit pure colour, or else "other".
inline std::string hue(glm::ivec3 rgb) {
  const auto only = [](int strong, int a, int b) { return strong > 100 && 3 * std::max(a, b) < 2 * strong; };
  if (only(rgb.r, rgb.g, rgb.b)) return "red";
  if (only(rgb.g, rgb.r, rgb.b)) return "green";
  return only(rgb.b, rgb.r, rgb.g) ? "blue" : "other";
}

inline int largest_difference(const Image& a, const Image& b) {
  EXPECT_EQ(a.rgba.size(), b.rgba.size());
  int largest = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i)
    largest = std::max(largest, std::abs(a.rgba[i] - b.rgba.at(i)));
  return largest;
}

inline Transform at(glm::vec3 position, glm::vec3 scale = glm::vec3{1}) {
  return {.position = position, .scale = scale};
}

/// A renderer, and a world whose camera looks along -z. In its 162 by 122 picture the origin is in the
/// middle, and a metre of the plane z = 0 is 12 pixels.
class Stage : public testing::Test {
 public:
  static constexpr std::uint32_t width = 162;

  World new_world() const {
    World made{game};
    made.set_resource(Camera{.eye = {0, 0, 5}, .target = {0, 0, 0}, .fov_degrees = 90});
    return made;
  }

  Image draw() { return renderer.draw(std::vector{world.light_snapshot()}, width); }
  Image draw_afresh() const { return Renderer{assets}.draw(std::vector{world.light_snapshot()}, width); }

  static glm::ivec3 seen_at(const Image& picture, float x, float y) {
    return pixel(picture, static_cast<std::uint32_t>(81 + 12 * x), static_cast<std::uint32_t>(61 - 12 * y));
  }

  std::shared_ptr<Assets> assets = std::make_shared<Assets>();
  Game game;
  World world = new_world();
  Renderer renderer{assets};
};

/// The same, with the world given to the renderer, and one view that fills an image.
class ViewStage : public Stage {
 public:
  /// Draws a frame, and returns the image.
  Image show(float blend = 1) {
    renderer.update(id, world.light_snapshot(), blend);
    renderer.frame();
    return renderer.read(image);
  }

  void sync() {
    renderer.update(id, world.light_snapshot());
    renderer.sync();
  }

  /// What the GPU holds, by entity.
  std::map<Entity, Instance> records() { return records_of(id); }
  std::map<Entity, Instance> records_of(WorldId of) {
    const Readback copy = renderer.read_back(of);
    std::map<Entity, Instance> found;
    for (std::size_t i = 0; i < copy.records().size(); ++i) {
      EXPECT_EQ(copy.records()[i].look == no_look, !copy.entities()[i]) << "a ghost or a gap at " << i;
      if (copy.entities()[i]) found[copy.entities()[i]] = copy.records()[i];
    }
    return found;
  }

  void edit_view(const std::function<void(View&)>& edit) {
    View options = renderer.view(view);
    edit(options);
    renderer.set_view(view, options);
  }

  WorldId id = renderer.add_world();
  TargetId image = renderer.add_image(width, 122);
  ViewId view = renderer.add_view({id, image, Tile{1, 1, 160, 120}});
};

}  // namespace orrery::test
