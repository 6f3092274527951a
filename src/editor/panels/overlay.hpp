#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <string_view>

namespace orrery::editor {

class Simulation;

/// Lines of text over a picture, each on a dark plate. They take no clicks.
class Overlay {
 public:
  enum class Corner : std::uint8_t { top_left, top_right, bottom_left, bottom_right };

  /// Lines go from that corner of the picture towards its middle, and wrap at `share` of its width.
  Overlay(glm::vec2 picture_corner, glm::vec2 picture_size, Corner corner, float share = 1);

  /// A line that does not fit is left out.
  void add(std::string_view words, ImU32 colour = IM_COL32_WHITE);

 private:
  glm::vec2 low_;
  glm::vec2 high_;
  float width_;
  Corner corner_;
  bool is_first_ = true;
};

/// Why it has stopped, and the agents that have just failed.
void add_troubles(Overlay& overlay, const Simulation& simulation);

}  // namespace orrery::editor
