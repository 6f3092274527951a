#pragma once

#include <gmock/gmock.h>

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

}  // namespace orrery::test
