#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <glm/gtc/color_space.hpp>
#include <limits>
#include <orrery/scene/components.hpp>

#include "editor/model/workspace.hpp"
#include "editor/ui/value_place.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr const char* mixed = "—";
constexpr std::size_t most_choices = 200;

template <class T>
const T& first_as(const ValuePlace& place) {
  return *static_cast<const T*>(place.first());
}

template <class T>
T limited(std::optional<double> bound, T otherwise) {
  if (!bound) return otherwise;
  if (*bound <= static_cast<double>(std::numeric_limits<T>::lowest()))
    return std::numeric_limits<T>::lowest();
  if (*bound >= static_cast<double>(std::numeric_limits<T>::max())) return std::numeric_limits<T>::max();
  return static_cast<T>(*bound);
}

template <class T>
void drag_number(const ValuePlace& place, ImGuiDataType kind) {
  const FieldNotes notes = place.notes != nullptr ? *place.notes : FieldNotes{};
  const T least = limited(notes.min, std::numeric_limits<T>::lowest());
  const T most = limited(notes.max, std::numeric_limits<T>::max());
  float speed = std::is_integral_v<T> ? 0.2F : 0.01F;
  if (notes.min && notes.max) speed = static_cast<float>((*notes.max - *notes.min) / 200);
  const char* format = std::is_integral_v<T> ? nullptr : sizeof(T) == 4 ? "%g" : "%.12g";
  T number = first_as<T>(place);
  if (!ImGui::DragScalar("##number", kind, &number, speed, nullptr, nullptr,
                         place.is_mixed() ? mixed : format))
    return;
  number = std::clamp(number, least, most);
  if (std::isfinite(static_cast<double>(number))) place.set({*place.type, &number});
}

void edit_number(const ValuePlace& place) {
  switch (place.type->kind) {
    case Kind::i8:
      return drag_number<std::int8_t>(place, ImGuiDataType_S8);
    case Kind::i16:
      return drag_number<std::int16_t>(place, ImGuiDataType_S16);
    case Kind::i32:
      return drag_number<std::int32_t>(place, ImGuiDataType_S32);
    case Kind::i64:
      return drag_number<std::int64_t>(place, ImGuiDataType_S64);
    case Kind::u8:
      return drag_number<std::uint8_t>(place, ImGuiDataType_U8);
    case Kind::u16:
      return drag_number<std::uint16_t>(place, ImGuiDataType_U16);
    case Kind::u32:
      return drag_number<std::uint32_t>(place, ImGuiDataType_U32);
    case Kind::u64:
      return drag_number<std::uint64_t>(place, ImGuiDataType_U64);
    case Kind::f32:
      return drag_number<float>(place, ImGuiDataType_Float);
    case Kind::f64:
      return drag_number<double>(place, ImGuiDataType_Double);
    default:
      break;
  }
  bool is_on = first_as<bool>(place);
  if (checkbox("##flag", is_on, place.is_mixed())) place.set({*place.type, &is_on});
}

/// Shares the rest of the line.
void side_by_side(std::uint32_t count, FunctionRef<void(std::uint32_t)> item) {
  const float gap = em(0.2F);
  const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetNextItemWidth(width);
    item(index);
    ImGui::PopID();
  }
}

void colour_button(const ValuePlace& place) {
  glm::vec4 linear{1};
  std::memcpy(&linear[0], place.first(), place.type->length * sizeof(float));
  glm::vec4 shown = glm::convertLinearToSRGB(linear);
  ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoLabel;
  flags |= place.type->length == 3 ? ImGuiColorEditFlags_NoAlpha : ImGuiColorEditFlags_AlphaBar;
  if (ImGui::ColorEdit4("##colour", &shown[0], flags)) {
    linear = glm::round(glm::convertSRGBToLinear(shown) * 1000.0F) / 1000.0F;
    place.set({*place.type, &linear});
  }
  ImGui::SameLine(0, em(0.2F));
}

void edit_vector(const ValuePlace& place) {
  const Type& element = *place.type->element;
  if (place.is_colour && element.kind == Kind::f32 && place.type->length >= 3) colour_button(place);
  side_by_side(place.type->length,
               [&](std::size_t axis) { edit_number(place.part(element, axis * element.size)); });
}

/// Degrees about x, y and z, applied in the order z, x, y: so a turn about the vertical is y alone.
glm::vec3 angles_of(const void* rotation) {
  const glm::mat3 axes = glm::mat3_cast(glm::normalize(*static_cast<const glm::quat*>(rotation)));
  const float level = std::hypot(axes[2].x, axes[2].z);
  glm::vec3 radians{std::atan2(-axes[2].y, level), std::atan2(-axes[0].z, axes[0].x), 0};
  if (level > 1e-4F)
    radians = {radians.x, std::atan2(axes[2].x, axes[2].z), std::atan2(axes[0].y, axes[1].y)};
  return glm::round(glm::degrees(radians) * 100.0F) / 100.0F + 0.0F;
}

void edit_rotation(const ValuePlace& place) {
  // A rotation has more than one set of angles, so a drag keeps the set that it began with.
  ImGuiStorage& kept = *ImGui::GetStateStorage();
  const std::array keys{ImGui::GetID("x"), ImGui::GetID("y"), ImGui::GetID("z")};
  const ImGuiID dragging = ImGui::GetID("dragging");
  glm::vec3 angles = angles_of(place.first());
  if (kept.GetBool(dragging))
    angles = {kept.GetFloat(keys[0]), kept.GetFloat(keys[1]), kept.GetFloat(keys[2])};
  const bool is_mixed = place.is_mixed();
  bool is_active = false;
  side_by_side(3, [&](std::uint32_t index) {
    const auto axis = static_cast<int>(index);
    const bool differs = is_mixed && std::ranges::any_of(place.values, [&](const void* value) {
                           return angles_of(value)[axis] != angles_of(place.first())[axis];
                         });
    if (ImGui::DragFloat("##angle", &angles[axis], 0.5F, 0, 0, differs ? mixed : "%g°") &&
        std::isfinite(angles[axis])) {
      place.change([angles, axis, is_mixed](void* value) {
        glm::vec3 own = is_mixed ? angles_of(value) : angles;
        own[axis] = angles[axis];
        own = glm::radians(own);
        *static_cast<glm::quat*>(value) = glm::angleAxis(own.y, glm::vec3{0, 1, 0}) *
                                          glm::angleAxis(own.x, glm::vec3{1, 0, 0}) *
                                          glm::angleAxis(own.z, glm::vec3{0, 0, 1});
      });
    }
    is_active |= ImGui::IsItemActive();
    kept.SetFloat(keys[index], angles[axis]);
  });
  kept.SetBool(dragging, is_active);
}

void edit_text(const ValuePlace& place) {
  const bool is_mixed = place.is_mixed();
  std::string words = is_mixed ? "" : first_as<std::string>(place);
  if (ImGui::InputTextWithHint("##text", is_mixed ? mixed : "", &words)) place.set({*place.type, &words});
}

void edit_enumeration(const ValuePlace& place) {
  const auto& all = place.type->enumerators;
  const auto current = std::ranges::find_if(all, [&](const Enumerator& one) {
    return std::memcmp(&one.value, place.first(), place.type->size) == 0;
  });
  const std::string shown = current != all.end() ? current->name : to_json(*place.type, place.first());
  if (!ImGui::BeginCombo("##choice", place.is_mixed() ? mixed : shown.c_str())) return;
  for (const Enumerator& one : all)
    if (ImGui::Selectable(one.name.c_str(), one.name == shown)) place.set({*place.type, &one.value});
  ImGui::EndCombo();
}

void edit_entity(const ValuePlace& place) {
  const WorldView& world = *place.world;
  const Entity current = first_as<Entity>(place);
  const std::string shown = !current ? "none" : world.alive(current) ? label_of(world, current) : "deleted";
  if (!ImGui::BeginCombo("##entity", place.is_mixed() ? mixed : shown.c_str(), ImGuiComboFlags_HeightLarge)) {
    if (!ImGui::BeginDragDropTarget()) return;
    if (const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload(entity_payload))
      place.set({*place.type, dropped->Data});
    return ImGui::EndDragDropTarget();
  }
  std::string& search = place.context->search;
  search_box(search, "Search by name");
  if (ImGui::Selectable("none", !current)) place.set(Value{*place.type});
  std::size_t listed = 0;
  world.each([&](Entity entity, const Name& name) {
    if (listed == most_choices || !contains(name.text, search)) return;
    ImGui::PushID(static_cast<int>(++listed));
    if (selectable(name.text, entity == current)) place.set({*place.type, &entity});
    ImGui::PopID();
  });
  ImGui::EndCombo();
}

void edit_asset(const ValuePlace& place) {
  Context& context = *place.context;
  const std::shared_ptr<Assets> assets = place.world->game().service<Assets>();
  if (!assets) return text(to_json(*place.type, place.first()), colours::dim);
  const std::filesystem::path& folder = context.workspace.folder();
  const std::string current = assets->reference(first_as<AssetId>(place), folder);
  const char* shown = current.empty() ? "none" : current.c_str();
  if (!ImGui::BeginCombo("##asset", place.is_mixed() ? mixed : shown, ImGuiComboFlags_HeightLarge)) return;
  const auto choose = [&](const std::string& reference) {
    context.attempt([&] { place.set(Value::of(assets->load(reference, folder))); });
    ImGui::CloseCurrentPopup();
  };
  if (search_box(context.search, "Search, or a path and Enter")) choose(context.search);
  if (ImGui::Selectable("none", current.empty())) choose("");
  for (const LibraryItem& item : context.workspace.library()) {
    const bool is_asset = item.kind == LibraryItem::Kind::shape || item.kind == LibraryItem::Kind::model;
    if (!is_asset || place.field == "material" || !contains(item.name, context.search)) continue;
    ImGui::PushID(&item);
    if (selectable(item.name, item.name == current)) choose(item.name);
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

}  // namespace

void edit_leaf(const ValuePlace& place) {
  ImGui::SetNextItemWidth(-1);
  switch (place.type->kind) {
    case Kind::text:
      return edit_text(place);
    case Kind::entity:
      return edit_entity(place);
    case Kind::enumeration:
      return edit_enumeration(place);
    case Kind::vector:
      return edit_vector(place);
    case Kind::quaternion:
      return place.type->element->kind == Kind::f32 ? edit_rotation(place) : edit_vector(place);
    case Kind::record:
      return edit_asset(place);
    case Kind::opaque:
      return text("cannot be shown", colours::dim);
    default:
      return edit_number(place);
  }
}

}  // namespace orrery::editor
