#include "editor/panels/transport.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "editor/play/simulation.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// The font has none of these.
void draw_icon(Icon icon, ImVec2 centre) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text);
  const auto at = [&](float x, float y) {
    return ImVec2{std::round(centre.x + em(0.36F * x)), std::round(centre.y + em(0.36F * y))};
  };
  const auto bar = [&](float left, float right) { list.AddRectFilled(at(left, -1), at(right, 1), colour); };
  switch (icon) {
    case Icon::play:
      return list.AddTriangleFilled(at(-0.7F, -1), at(1, 0), at(-0.7F, 1), colour);
    case Icon::pause:
      bar(-0.9F, -0.25F);
      return bar(0.25F, 0.9F);
    case Icon::stop:
      return bar(-1, 1);
    case Icon::step:
      bar(0.5F, 1);
      return list.AddTriangleFilled(at(-1, -1), at(0.5F, 0), at(-1, 1), colour);
    case Icon::step_back:
      bar(-1, -0.5F);
      return list.AddTriangleFilled(at(1, -1), at(1, 1), at(-0.5F, 0), colour);
    case Icon::restart:
      list.PathArcTo(at(0, 0.1F), em(0.36F), -1.6F, 3.5F);
      list.PathStroke(colour, em(0.12F));
      return list.AddTriangleFilled(at(0.2F, -1.6F), at(0.2F, -0.2F), at(-0.8F, -0.9F), colour);
  }
}

std::string speed_in_words(double speed) {
  return speed < 1 ? std::format("1/{:g}×", 1 / speed) : std::format("{:g}×", speed);
}

void choose_speed(Simulation* simulation) {
  const double speed = simulation ? simulation->speed() : 1;
  ImGui::SetNextItemWidth(em(3.6F));
  if (!ImGui::BeginCombo("##speed", speed_in_words(speed).c_str(),
                         ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton))
    return tooltip("Speed");
  for (int power = std::ilogb(Simulation::slowest); power <= std::ilogb(Simulation::fastest); ++power) {
    const double offered = std::ldexp(1.0, power);
    if (ImGui::Selectable(speed_in_words(offered).c_str(), offered == speed) && simulation)
      simulation->set_speed(offered);
  }
  ImGui::EndCombo();
}

void scrub(Simulation& simulation) {
  const Timeline& timeline = simulation.timeline();
  const std::uint64_t tick = timeline.now().tick();
  std::string caption = "Tick " + count_in_words(tick);
  if (!timeline.is_at_end()) caption += " of " + count_in_words(timeline.last_tick());
  caption += std::format("  ·  {:.1f} s", static_cast<double>(tick) / simulation.world().tick_rate());
  if (const auto wanted = scrubber(tick, timeline.first_tick(), timeline.last_tick(), caption))
    simulation.seek(*wanted);
  if (!ImGui::IsItemActive())
    tooltip("Drag to go back. Play goes on from there, and forgets what came later");
}

}  // namespace

bool icon_button(const char* id, Icon icon, std::string_view tip, std::string_view label, bool is_lit) {
  const float side = ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (is_lit) ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
  const bool clicked = ImGui::Button(id, {side + (label.empty() ? 0 : em(2.5F)), side});
  if (is_lit) ImGui::PopStyleColor();
  if (!ImGui::IsItemVisible()) return clicked;
  draw_icon(icon, corner + ImVec2{side / 2, side / 2});
  if (!label.empty()) {
    ImGui::GetWindowDrawList()->AddText(corner + ImVec2{side, ImGui::GetStyle().FramePadding.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), label.data(),
                                        label.data() + label.size());
  }
  tooltip(tip);
  return clicked;
}

std::optional<std::uint64_t> scrubber(std::uint64_t place, std::uint64_t first, std::uint64_t last,
                                      const std::string& caption, std::span<const std::uint64_t> marks) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, em(2)), ImGui::GetFrameHeight()};
  ImGui::InvisibleButton("##timeline", size, ImGuiButtonFlags_EnableNav);
  const float grip = std::round(em(0.15F));
  const float left = corner.x + grip;
  const float width = size.x - 2 * grip;
  const auto length = static_cast<double>(last - first);
  const auto x_of = [&](std::uint64_t at) {
    return std::round(
        left + (length > 0 ? static_cast<float>(static_cast<double>(at - first) / length) * width : 0));
  };

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  const float bottom = corner.y + size.y;
  list.AddRectFilled(corner, corner + size, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
  list.AddRectFilled(corner, {x_of(place), bottom}, ImGui::GetColorU32(ImGuiCol_Header, 0.7F), rounding);
  for (const std::uint64_t mark : marks)
    list.AddRectFilled({x_of(mark), corner.y}, {x_of(mark) + grip, bottom},
                       ImGui::GetColorU32(colours::warning, 0.6F));
  if (!caption.empty()) {
    list.AddRectFilled({x_of(place) - grip, corner.y}, {x_of(place) + grip, bottom},
                       ImGui::GetColorU32(ImGuiCol_SliderGrab), rounding);
  }
  const ImVec2 words = ImGui::CalcTextSize(caption.c_str());
  list.PushClipRect(corner, corner + size, true);
  list.AddText(corner + ImVec2{std::max(size.x - words.x, 0.0F), size.y - words.y} / 2,
               ImGui::GetColorU32(ImGuiCol_Text), caption.c_str());
  list.PopClipRect();

  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return std::nullopt;
  const double share = std::clamp((ImGui::GetMousePos().x - left) / width, 0.0F, 1.0F);
  return first + static_cast<std::uint64_t>(std::llround(share * length));
}

void transport(Simulation* simulation, bool names_shortcuts) {
  const auto button = [&](const char* id, Icon icon, const std::string& tip, const char* key = nullptr) {
    const bool clicked = icon_button(id, icon, key && names_shortcuts ? tip + " (" + key + ")" : tip);
    ImGui::SameLine(0, em(0.2F));
    return clicked && simulation;
  };
  ImGui::BeginDisabled(!simulation);
  const bool is_paused = simulation && simulation->is_paused();
  if (button("##pause", is_paused ? Icon::play : Icon::pause, is_paused ? "Go on" : "Pause", "F6"))
    simulation->set_paused(!is_paused);
  if (button("##step", Icon::step, "Run one tick", "F7")) simulation->step();
  if (button("##restart", Icon::restart, "Start again from the scene")) simulation->restart();
  choose_speed(simulation);
  ImGui::SameLine();
  if (simulation) {
    scrub(*simulation);
  } else {
    scrubber(0, 0, 0, "");
  }
  ImGui::EndDisabled();
}

}  // namespace orrery::editor
