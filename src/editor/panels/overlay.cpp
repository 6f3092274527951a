#include "editor/panels/overlay.hpp"

#include <algorithm>
#include <utility>

#include "editor/play/simulation.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {

namespace {

constexpr std::size_t most_letters = 2000;

/// At spaces. ImGui would also break at the dot of "game.lua:12".
std::string wrapped(std::string words, float width) {
  std::size_t line = 0;
  for (std::size_t space = words.find(' '); space != std::string::npos; space = words.find(' ', space + 1)) {
    const std::size_t end = std::min(words.find(' ', space + 1), words.size());
    if (ImGui::CalcTextSize(&words[line], &words[end]).x <= width) continue;
    words[space] = '\n';
    line = space + 1;
  }
  return words;
}

}  // namespace

Overlay::Overlay(glm::vec2 picture_corner, glm::vec2 picture_size, Corner corner, float share)
    : low_{picture_corner + em(0.5F)},
      high_{picture_corner + picture_size - em(0.5F)},
      width_{(high_.x - low_.x) * share},
      corner_{corner} {}

void Overlay::add(std::string_view words, ImU32 colour) {
  const glm::vec2 padding{em(0.5F), em(0.2F)};
  const float wrap = std::max(width_ - 2 * padding.x, em(2));
  const std::string lines = wrapped(std::string{words.substr(0, most_letters)}, wrap);
  const glm::vec2 size = to_glm(ImGui::CalcTextSize(lines.c_str(), nullptr, false, wrap)) + 2.0F * padding;
  if (!std::exchange(is_first_, false) && size.y > high_.y - low_.y) return;

  const bool is_left = corner_ == Corner::top_left || corner_ == Corner::bottom_left;
  const bool is_top = corner_ == Corner::top_left || corner_ == Corner::top_right;
  const glm::vec2 plate =
      glm::floor(glm::vec2{is_left ? low_.x : high_.x - size.x, is_top ? low_.y : high_.y - size.y});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(to_imgui(low_ - 1.0F), to_imgui(high_), true);
  list.AddRectFilled(to_imgui(plate), to_imgui(plate + size), IM_COL32(16, 18, 22, 220), em(0.25F));
  list.AddText(nullptr, 0, to_imgui(plate + padding), colour, lines.c_str(), nullptr, wrap);
  list.PopClipRect();
  if (is_top) {
    low_.y += size.y + em(0.15F);
  } else {
    high_.y -= size.y + em(0.15F);
  }
}

void add_troubles(Overlay& overlay, const Simulation& simulation) {
  if (!simulation.error().empty()) overlay.add(simulation.error(), colours::error);
  for (const Notice& failure : simulation.agent_failures().recent(simulation.world(), 1))
    overlay.add(failure.text, colours::warning);
}

}  // namespace orrery::editor
