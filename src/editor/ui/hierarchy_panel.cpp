#include "editor/ui/hierarchy_panel.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <format>

#include <orrery/scene/assets.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "editor/model/commands.hpp"
#include "editor/ui/value_place.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr ImU32 prefab_colour = IM_COL32(140, 190, 255, 255);

float row_height() { return std::round(em(1.45F)); }

Entity last_selected(const Document& document) {
  return document.selection().empty() ? Entity{} : document.selection().back();
}

/// What an entity with no name is: the game's own components, or else its model, or else the engine's.
std::string kind_of(const WorldView& world, Entity entity) {
  std::string own;
  std::string built_in;
  for (const Type* type : world.types_of(entity)) {
    if (!is_editable(world.game(), *type) || type->name == "Transform" || type->name == "Parent") continue;
    std::string& names = type->cpp_name.starts_with("orrery::") ? built_in : own;
    names += (names.empty() ? "" : ", ") + type->name;
  }
  if (!own.empty()) return own;
  const auto* drawn = world.try_get<Drawn>(entity);
  if (drawn == nullptr) return built_in;
  const std::string model = world.game().service<Assets>()->reference(drawn->model);
  return model.starts_with("id:") ? built_in : model.substr(model.rfind('/') + 1);
}

}  // namespace

void HierarchyPanel::start_renaming(const Document& document) {
  renamed_ = last_selected(document);
  if (!renamed_) return;
  name_ = label_of(document.world(), renamed_);
  focuses_name_ = true;
  followed_ = {};
}

void HierarchyPanel::search_box(Document& document) {
  std::string search = document.outline().search();
  if (std::exchange(focuses_search_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::InputTextWithHint("##search", "Search entities", &search, ImGuiInputTextFlags_EscapeClearsAll))
    return;
  document.outline().search(search);
  followed_ = {};
}

void HierarchyPanel::follow_selection(Document& document) {
  const Entity last = last_selected(document);
  if (std::exchange(followed_, last) == last || !last) return;
  document.outline().reveal(last);
  const std::optional<std::size_t> index = document.outline().index_of(last);
  if (!index) return;
  const float top = static_cast<float>(*index) * row_height();
  const float lowest = top + row_height() - ImGui::GetWindowHeight();
  if (top < ImGui::GetScrollY() || lowest > ImGui::GetScrollY())
    ImGui::SetScrollY(top < ImGui::GetScrollY() ? top : lowest);
}

void HierarchyPanel::take_arrow_keys(Document& document) {
  Outline& outline = document.outline();
  if (!ImGui::IsWindowFocused() || ImGui::IsAnyItemActive() || outline.size() == 0) return;
  const Entity last = last_selected(document);
  const std::optional<std::size_t> index = last ? outline.index_of(last) : std::nullopt;
  const int step = int{ImGui::IsKeyPressed(ImGuiKey_DownArrow)} - int{ImGui::IsKeyPressed(ImGuiKey_UpArrow)};
  if (step != 0 && (!index || *index + step < outline.size()))
    return document.select(outline.row(index ? *index + step : 0).entity);
  if (!index) return;
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) outline.expand(last, true);
  if (!ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) return;
  if (outline.row(*index).expanded) return outline.expand(last, false);
  if (const Entity parent = parent_of(document.world(), last)) document.select(parent);
}

void HierarchyPanel::accept_drop(const Document& document, Entity parent) {
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload(entity_payload)) {
    const Entity dragged = *static_cast<const Entity*>(dropped->Data);
    wishes_.change = [parent, moved = document.is_selected(dragged)
                                          ? document.selection()
                                          : std::vector{dragged}](Document& edited) {
      reparent(edited, moved, parent);
      if (parent) edited.outline().expand(parent, true);
    };
  }
  ImGui::EndDragDropTarget();
}

void HierarchyPanel::rename_box(Document& document) {
  if (std::exchange(focuses_name_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, (row_height() - em()) / 2);
  ImGui::InputText("##name", &name_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (!ImGui::IsItemDeactivated()) return;
  const Entity entity = std::exchange(renamed_, {});
  if (name_ != label_of(document.world(), entity))
    wishes_.change = [entity, name = name_](Document& edited) { rename(edited, entity, name); };
}

void HierarchyPanel::draw_row(Document& document, const Outline::Row& row) {
  const Entity entity = row.entity;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float indent =
      std::min(em(0.9F) * static_cast<float>(row.depth), ImGui::GetContentRegionAvail().x / 2);
  const float text_left = corner.x + indent + em(1.3F);
  if (entity == renamed_) {
    ImGui::SetCursorScreenPos({text_left - ImGui::GetStyle().FramePadding.x, corner.y});
    return rename_box(document);
  }

  const ImGuiIO& io = ImGui::GetIO();
  const bool is_on_arrow = row.has_children && io.MousePos.x < text_left && io.MousePos.x > corner.x + indent;
  const bool is_selected = document.is_selected(entity);
  ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                        ImGui::GetColorU32(is_selected ? ImGuiCol_HeaderHovered : ImGuiCol_FrameBgHovered));
  const bool is_clicked = ImGui::Selectable("##row", is_selected, 0, {0, row_height()});
  ImGui::PopStyleColor();
  if (is_clicked) {
    const Pick how = io.KeyShift ? Pick::range : io.KeyCtrl ? Pick::toggle : Pick::only;
    wishes_.change = [this, row, how, is_on_arrow](Document& edited) {
      if (is_on_arrow) return edited.outline().expand(row.entity, !row.expanded);
      edited.select(row.entity, how);
      followed_ = last_selected(edited);
    };
  }
  wishes_.frames |=
      ImGui::IsItemHovered() && !is_on_arrow && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
    if (!is_selected) wishes_.change = [entity](Document& edited) { edited.select(entity); };
    wishes_.opens_menu = true;
  }
  const Snapshot& world = document.world();
  const std::string label = label_of(world, entity);
  if (ImGui::BeginDragDropSource(ImGuiDragDropFlags_SourceNoHoldToOpenOthers)) {
    ImGui::SetDragDropPayload(entity_payload, &entity, sizeof entity);
    const std::size_t count = is_selected ? document.selection().size() : 1;
    text(count == 1 ? label : counted(count, "entity", "entities"));
    ImGui::EndDragDropSource();
  }
  accept_drop(document, entity);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float top = corner.y + std::floor((row_height() - em()) / 2);
  if (row.has_children) {
    ImGui::RenderArrow(&list, {corner.x + indent + em(0.15F), top + em(0.15F)}, colours::dim,
                       row.expanded ? ImGuiDir_Down : ImGuiDir_Right, 0.7F);
  }
  const bool is_prefab = world.has<PrefabInstance>(entity) || world.has<PrefabPart>(entity);
  const std::string_view line = std::string_view{label}.substr(0, label.find('\n'));
  list.AddText({text_left, top}, is_prefab ? prefab_colour : ImGui::GetColorU32(ImGuiCol_Text), line.data(),
               line.data() + line.size());
  if (world.has<Name>(entity) || is_prefab) return;
  const float width = std::max(ImGui::CalcTextSize(label.c_str()).x, em(2.2F));
  list.AddText({text_left + width + em(0.6F), top}, colours::dim, kind_of(world, entity).c_str());
}

void HierarchyPanel::draw_rows(Document& document) {
  const Outline& outline = document.outline();
  const std::optional<std::size_t> renamed_row = renamed_ ? outline.index_of(renamed_) : std::nullopt;
  if (!renamed_row) renamed_ = {};
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(outline.size()), row_height());
  if (renamed_row) clipper.IncludeItemByIndex(static_cast<int>(*renamed_row));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const Outline::Row row = outline.row(static_cast<std::size_t>(index));
      ImGui::PushID(static_cast<int>(row.entity.index));
      draw_row(document, row);
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
  if (outline.size() == 0)
    paragraph(outline.search().empty() ? "Drag something from the library into the viewport."
                                       : "Nothing has that name.");

  // The room below the rows stands for the scene itself.
  const ImVec2 rest = ImMax(ImGui::GetContentRegionAvail(), {1, row_height()});
  if (ImGui::InvisibleButton("scene", rest)) document.select(Entity{});
  wishes_.opens_menu |= ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right);
  accept_drop(document, {});
}

bool HierarchyPanel::draw(Document& document, FunctionRef<void()> menu) {
  if (std::exchange(shown_, document.id()) != document.id()) {
    renamed_ = {};
    followed_ = last_selected(document);
  }
  wishes_ = {};
  heading("Hierarchy");
  accept_drop(document, {});
  ImGui::PushID(static_cast<int>(document.id()));
  search_box(document);
  if (ImGui::BeginChild("rows")) {
    take_arrow_keys(document);
    follow_selection(document);
    draw_rows(document);
    // A drag scrolls the list from its edges.
    if (ImGui::IsDragDropActive() && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
      const float y = ImGui::GetMousePos().y - ImGui::GetWindowPos().y;
      const int way = int{y > ImGui::GetWindowHeight() - em(0.7F)} - int{y < em(0.7F)};
      if (way != 0) ImGui::SetScrollY(ImGui::GetScrollY() + static_cast<float>(way) * em(0.4F));
      context_.keep_awake();
    }
  }
  ImGui::EndChild();
  ImGui::PopID();
  if (wishes_.change) context_.attempt([&] { wishes_.change(document); });
  if (wishes_.opens_menu) ImGui::OpenPopup("menu");
  if (ImGui::BeginPopup("menu")) {
    menu();
    ImGui::EndPopup();
  }
  return wishes_.frames;
}

}  // namespace orrery::editor
