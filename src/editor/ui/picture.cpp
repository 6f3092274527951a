#include "editor/ui/picture.hpp"

#include <algorithm>
#include <utility>

#include "editor/ui/widgets.hpp"
#include "render/orbiting.hpp"

namespace orrery::editor {
namespace {

constexpr float nearest = 0.01F;
constexpr float farthest = 1e5F;

}  // namespace

Picture::~Picture() {
  std::erase(context_.pictures_, this);
  if (target_) context_.renderer.remove(*target_);
  if (world_) context_.renderer.remove(*world_);
}

void Picture::show(const Snapshot& world, const std::optional<Camera>& camera,
                   const PictureOptions& options) {
  const glm::vec2 rest = to_glm(ImGui::GetContentRegionAvail());
  corner_ = glm::floor(to_glm(ImGui::GetCursorScreenPos()));
  size_ = glm::max(glm::floor(glm::mix(options.size, rest, glm::equal(options.size, glm::vec2{0}))), 1.0F);
  ImGui::PushID(this);
  ImGui::InvisibleButton("picture", to_imgui(size_),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ImGui::PopID();
  if (!ImGui::IsItemVisible()) return;
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);

  Renderer& renderer = context_.renderer;
  pixels_ = glm::max(size_ * options.resolution, 1.0F);
  context_.attempt([&] {
    if (!world_) world_ = renderer.add_world({}, "the picture");
    renderer.update(*world_, world, options.blend);
    if (!target_) {
      target_ = renderer.add_image(pixels_.x, pixels_.y);
      context_.pictures_.push_back(this);
      view_ = renderer.add_view({.world = *world_, .target = *target_});
    }
    is_shown_ = true;
    renderer.resize(*target_, pixels_.x, pixels_.y);
    ImGui::GetWindowDrawList()->AddImage(target_texture_bit | static_cast<std::uint64_t>(*target_),
                                         to_imgui(corner_), to_imgui(corner_ + size_));
    renderer.set_view(view_, {.world = *world_,
                              .target = *target_,
                              .camera = camera,
                              .rate = options.rate,
                              .shadows = options.shadows});
  });
}

Entity Picture::pick(glm::vec2 point) {
  const glm::uvec2 pixel = glm::max(point - corner_, 0.0F) / size_ * glm::vec2{pixels_};
  return target_ ? context_.renderer.pick(*target_, pixel.x, pixel.y).entity : Entity{};
}

bool Picture::end_frame() {
  if (std::exchange(is_shown_, false)) return true;
  if (target_) context_.renderer.remove(*target_);
  target_.reset();
  return false;
}

bool steer(Camera& camera, bool left_too) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto drags = [](ImGuiMouseButton button) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(button);
  };
  const bool turns = drags(ImGuiMouseButton_Right) || (left_too && drags(ImGuiMouseButton_Left));
  const bool pans = drags(ImGuiMouseButton_Middle) || (turns && io.KeyShift);
  const glm::vec2 way = turns || pans ? to_glm(io.MouseDelta) / ImGui::GetItemRectSize().y : glm::vec2{0};
  const float notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
  if (way == glm::vec2{0} && notches == 0) return false;

  move_camera(camera, pans ? glm::vec2{0} : way, pans ? way : glm::vec2{0}, notches);
  return true;
}

void move_camera(Camera& camera, glm::vec2 turn, glm::vec2 pan, float notches) {
  const float distance = glm::distance(camera.eye, camera.target);
  const float wanted = std::clamp(distance * render::zoom_factor(notches), nearest, farthest);
  camera = render::orbited(camera, turn, pan, wanted / distance);
}

}  // namespace orrery::editor
