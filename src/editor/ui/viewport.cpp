#include "editor/ui/viewport.hpp"

#include <format>

#include <orrery/scene/transforms.hpp>

#include "editor/ui/extent.hpp"
#include "editor/ui/marks.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// Far from the origin, the eye and the target may round to one point.
bool is_usable(const Camera& camera) {
  return std::isnormal(glm::distance(camera.eye, camera.target)) && camera.fov_degrees > 0 &&
         camera.fov_degrees < 180 && camera.orthographic_height >= 0 &&
         std::isfinite(camera.orthographic_height);
}

}  // namespace

Camera& camera_of(Document& document) {
  if (document.camera && is_usable(*document.camera)) return *document.camera;
  const Camera usual;
  Camera camera = document.world().game().knows(type_of<Camera>()) ? active_camera(document.world()) : usual;
  if (!is_usable(camera) || equal_values(type_of<Camera>(), &camera, &usual))
    camera = framed(usual, document.world(), {});
  return document.camera.emplace(is_usable(camera) ? camera : usual);
}

void Viewport::frame(Document& document) {
  document.camera = framed(camera_of(document), document.world(), document.selection());
}

void Viewport::snap_settings() {
  if (ImGui::ArrowButton("steps", ImGuiDir_Down)) ImGui::OpenPopup("steps");
  tooltip("The steps of snapping");
  if (!ImGui::BeginPopup("steps")) return;
  ImGui::PushItemWidth(em(6));
  constexpr ImGuiSliderFlags clamps = ImGuiSliderFlags_AlwaysClamp;
  ImGui::DragFloat("Move", &layout_.snap_metres, 0.01F, 0.001F, 1000, "%g m", clamps);
  ImGui::DragFloat("Rotate", &layout_.snap_degrees, 0.5F, 0.1F, 180, "%g°", clamps);
  ImGui::DragFloat("Scale", &layout_.snap_factor, 0.01F, 0.001F, 10, "%g", clamps);
  ImGui::PopItemWidth();
  ImGui::EndPopup();
}

void Viewport::toolbar(Document& document) {
  const auto tool_button = [&](const char* label, Tool tool, const char* tip) {
    if (toggle_button(label, handles.tool == tool, tip)) handles.tool = tool;
    if (tool != Tool::scale) ImGui::SameLine(0, em(0.1F));
  };
  const auto next_group = [](float ems) {
    ImGui::SameLine(0, em(0.8F));
    if (ImGui::GetContentRegionAvail().x < em(ems)) ImGui::NewLine();
  };
  tool_button("Move", Tool::move, "Arrows and squares move the selection (W)");
  tool_button("Rotate", Tool::rotate, "Rings rotate the selection (E)");
  tool_button("Scale", Tool::scale, "Blocks scale the selection, and the middle one does so evenly (R)");
  next_group(10);
  handles.uses_own_axes ^=
      toggle_button("Own axes", handles.uses_own_axes, "Moves and rotates along the entity's axes (X)");
  ImGui::SameLine();
  layout_.snaps ^= toggle_button("Snap", layout_.snaps, "Drags go in steps. Hold Ctrl for the opposite");
  ImGui::SameLine(0, em(0.1F));
  snap_settings();
  next_group(6.5F);
  layout_.shows_grid ^= toggle_button("Grid", layout_.shows_grid, "Shows lines on the ground (G)");
  ImGui::SameLine();
  if (toggle_button("Frame", false, "Looks at the selection, or at everything (F)")) frame(document);
}

bool Viewport::is_clicked() {
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         ImGui::GetMouseDragDelta(ImGuiMouseButton_Left) == ImVec2{0, 0};
}

Entity Viewport::pick(glm::vec2 point) {
  // A line of the grid is thin, so what is behind it is also beside it.
  for (const glm::vec2 aside : {glm::vec2{0, 0}, {2, 1}, {-1, 2}, {-2, -1}, {1, -2}}) {
    const Entity entity = picture_.pick(point + aside);
    if (!layout_.shows_grid || entity != grid_.entity()) return entity;
  }
  return {};
}

void Viewport::select_clicked(Document& document, Entity entity) {
  const Snapshot& world = document.world();
  const bool adds = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
  if (!world.alive(entity)) return adds ? void() : document.select(Entity{});
  // The first click takes a prefab's whole instance, and the next the part.
  if (const auto* part = world.try_get<PrefabPart>(entity); part != nullptr && world.alive(part->instance)) {
    if (adds ? !document.is_selected(entity) : !document.is_selected(part->instance)) entity = part->instance;
  }
  document.select(entity, adds ? Pick::toggle : Pick::only);
}

/// Many models are not in metres, and would be all around the camera or less than a pixel.
void Viewport::show_if_out_of_scale(Document& document, const LibraryItem& item, glm::vec3 size) {
  const Camera& camera = camera_of(document);
  const float length = std::max({size.x, size.y, size.z});
  const float share = length / glm::distance(camera.eye, camera.target);
  if (share > 0.01F && share < 1) return;
  frame(document);
  context_.say(std::format("{} is {:.3g} m long, so the view has moved to it. Press R to scale it", item.name,
                           length));
}

void Viewport::place_on(Document& document, const LibraryItem& item, glm::vec3 ground) {
  const float step = layout_.snaps ? layout_.snap_metres : 0.01F;
  ground = {std::round(ground.x / step) * step, std::round(ground.y * 1000) / 1000,
            std::round(ground.z / step) * step};
  context_.attempt([&] {
    // A trial shows how far it reaches below its origin. Its snapshot keeps the models loaded.
    document.begin_gesture();
    const Entity entity = place(document, item);
    const Snapshot trial = document.world();
    document.cancel_gesture();
    const Extent extent = extent_of(trial, entity);
    float lowest = 0;
    for (int corner = 0; corner < 8; ++corner) lowest = std::min(lowest, extent.corner(corner).y);
    place(document, item, ground + glm::vec3{0, -lowest, 0});
    if (item.kind == LibraryItem::Kind::model) show_if_out_of_scale(document, item, extent.bounds.size());
  });
  document.cancel_gesture();
}

void Viewport::place_in_view(Document& document, const LibraryItem& item) {
  const Camera& camera = camera_of(document);
  place_on(document, item, {camera.target.x, 0, camera.target.z});
}

void Viewport::accept_drop(Document& document, const Lens& lens) {
  if (!ImGui::BeginDragDropTarget()) return;
  const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload(item_payload);
  const LibraryItem* item =
      dropped != nullptr ? *static_cast<const LibraryItem* const*>(dropped->Data) : nullptr;
  ImGui::EndDragDropTarget();
  if (item == nullptr) return;
  const glm::vec2 mouse = to_glm(ImGui::GetMousePos());
  const Lens::Ray ray = lens.ray(mouse);
  const Entity under = pick(mouse);
  std::optional<glm::vec3> point;
  if (document.world().alive(under)) point = extent_of(document.world(), under).entry(ray);
  if (!point) point = ray.meets({0, 0, 0}, {0, 1, 0});
  if (!point) point = ray.meets(document.camera->target, lens.ahead());
  place_on(document, *item, point.value_or(glm::vec3{0}));
}

void Viewport::show_scene(Document& document, glm::vec2 size) {
  const Camera camera = camera_of(document);
  picture_.show(layout_.shows_grid ? grid_.added_to(document.world(), document.revision(), camera, size)
                                   : document.world(),
                camera, {.size = size});
  const Lens lens{camera, picture_.corner(), picture_.size()};
  const glm::vec2 end = picture_.corner() + picture_.size();
  ImGui::GetWindowDrawList()->PushClipRect(to_imgui(picture_.corner()), to_imgui(end), true);
  const Entity unseen = mark_unseen(document.world(), lens);
  if (outlined_.renew(document)) extents_.clear();
  outline(document.world(), document.selection(), lens, extents_);
  const bool had_mouse = handles.has_mouse();
  handles.draw(context_, document, lens, layout_);
  draw_compass(camera, {end.x - em(2.8F), picture_.corner().y + em(2.8F)});
  if (layout_.shows_grid)
    badge({picture_.corner().x + em(0.5F), end.y - em(2)}, std::format("Squares of {:g} m", grid_.spacing()));
  ImGui::GetWindowDrawList()->PopClipRect();
  if (had_mouse || handles.has_mouse()) return;
  if (is_clicked()) select_clicked(document, unseen ? unseen : pick(to_glm(ImGui::GetMousePos())));
  steer(*document.camera);
  accept_drop(document, lens);
}

std::vector<Entity> Viewport::played_selection(const Document& document) const {
  if (played_pick_) return {played_pick_};
  std::vector<Entity> entities = document.selection();
  for (Entity& entity : entities) entity = panels_.in_play(entity);
  return entities;
}

void Viewport::show_played(Document& document, const Played& played, glm::vec2 size) {
  const Camera camera = played.camera.value_or(camera_of(document));
  picture_.show(played.world, camera, {.size = size, .blend = played.blend});
  const bool is_hovered = ImGui::IsItemHovered();
  const bool takes_left = panels_.takes_mouse_button(ImGuiMouseButton_Left);
  if (!takes_left && is_clicked()) {
    const Entity entity = picture_.pick(to_glm(ImGui::GetMousePos()));
    const Entity own = panels_.in_scene(entity);
    select_clicked(document, own);
    played_pick_ = document.world().alive(own) ? Entity{} : entity;
  }
  if (!played.camera) steer(camera_of(document), !takes_left);
  if (!document.selection().empty()) played_pick_ = {};

  const ImVec2 corner = to_imgui(picture_.corner());
  const ImVec2 end = corner + to_imgui(picture_.size());
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner, end, true);
  outline(played.world, played_selection(document), {camera, picture_.corner(), picture_.size()});
  list.AddRect(corner, end, colours::good, 0.0F, em(0.25F));
  list.PopClipRect();
  panels_.over_viewport({picture_.corner(), picture_.size(), camera, is_hovered, &picture_});
}

void Viewport::draw(Document& document, const std::optional<Played>& played, glm::vec2 size) {
  const bool is_another = std::exchange(shown_, document.id()) != document.id();
  if (is_another) grid_ = {};
  if (is_another || !played) played_pick_ = {};
  if (handles.has_mouse() && (is_another || played)) {
    handles.let_go();
    document.end_gesture();
  }
  size = glm::max(glm::floor(size), 1.0F);
  if (played) return show_played(document, *played, size);
  show_scene(document, size);
}

}  // namespace orrery::editor
