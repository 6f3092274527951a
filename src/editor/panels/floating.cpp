#include "editor/panels/floating.hpp"

#include <algorithm>

#include <orrery/scene/transforms.hpp>

#include "editor/ui/widgets.hpp"
#include "scene/framing.hpp"

namespace orrery::editor {
namespace {

glm::vec2 pixels_of(glm::vec2 size) {
  const glm::vec2 display = to_glm(ImGui::GetIO().DisplaySize);
  return glm::min(size * std::clamp(display.y / 48, em(), em(1.35F)), display);
}

}  // namespace

bool begin_floating(const std::string& title, const std::string& id, bool& is_open,
                    const FloatingOptions& options) {
  const glm::vec2 display = to_glm(ImGui::GetIO().DisplaySize);
  const glm::vec2 size = pixels_of(options.size);
  const float step = em(2) * static_cast<float>((options.number - 1) % 6);
  ImGui::SetNextWindowSize(to_imgui(size), ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowPos(to_imgui((display - size) * options.place - step), ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSizeConstraints({em(22), em(7)}, to_imgui(glm::max(display, em(22))));
  ImGui::PushStyleColor(ImGuiCol_Border, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  const bool is_shown = ImGui::Begin((as_label(title) + " ###" + id).c_str(), &is_open,
                                     options.has_menus ? ImGuiWindowFlags_MenuBar : ImGuiWindowFlags_None);
  ImGui::PopStyleColor();
  const glm::vec2 place = to_glm(ImGui::GetWindowPos());
  const glm::vec2 inside = glm::max(glm::min(place, display - to_glm(ImGui::GetWindowSize())), 0.0F);
  if (inside != place && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetWindowPos(to_imgui(inside));
  return is_shown;
}

void grow_window(glm::vec2 size) {
  const glm::vec2 now = to_glm(ImGui::GetWindowSize());
  const glm::vec2 wanted = glm::max(now, pixels_of(size));
  const glm::vec2 display = to_glm(ImGui::GetIO().DisplaySize);
  const glm::vec2 share = to_glm(ImGui::GetWindowPos()) / glm::max(display - now, 1.0F);
  ImGui::SetWindowSize(to_imgui(wanted));
  ImGui::SetWindowPos(to_imgui(share * (display - wanted)));
}

bool section(const std::string& label, ImGuiTreeNodeFlags flags) {
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_TitleBgActive));
  const bool is_open = ImGui::CollapsingHeader(as_label(label).c_str(), flags);
  ImGui::PopStyleColor();
  return is_open;
}

Camera camera_for(const WorldView& world) try {
  if (scene::has_camera(world)) return active_camera(world);
  return world.game().service<Assets>() ? scene::missing_camera(world).value_or(Camera{}) : Camera{};
} catch (const Error&) {
  return {};  // The renderer reports what is wrong with the world.
}

std::optional<Entity> clicked_in(Picture& picture) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_click = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                        io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
  return is_click ? std::optional{picture.pick(to_glm(io.MouseClickedPos[0]))} : std::nullopt;
}

}  // namespace orrery::editor
