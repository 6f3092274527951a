#include "editor/panels/world_inspector.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>

#include "editor/model/commands.hpp"
#include "editor/panels/agent_section.hpp"
#include "editor/panels/floating.hpp"
#include "editor/play/carry_edit.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/value_editor.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr const char* whole_world = "Parameters and resources";

/// By their names, or those of their components.
std::vector<Entity> entities_matching(const WorldView& world, const std::string& search) {
  const Game game = world.game();
  std::vector<Entity> entities = world.entities(game.query(QueryTerms{}));
  const bool has_names = game.knows(type_of<Name>());
  std::erase_if(entities, [&](Entity entity) {
    if (search.empty()) return false;
    const Name* name = has_names ? world.try_get<Name>(entity) : nullptr;
    return !(name && contains(name->text, search)) &&
           std::ranges::none_of(world.types_of(entity),
                                [&](const Type* type) { return contains(type->name, search); });
  });
  std::ranges::sort(entities, {}, &Entity::index);
  return entities;
}

/// The parameters come first among resources.
std::vector<const Type*> shown_types(const WorldView& world, Entity entity) {
  const Game game = world.game();
  std::vector<const Type*> types;
  if (entity) {
    for (const Type* type : world.types_of(entity)) {
      if (is_editable(game, *type)) types.push_back(type);
    }
    return types;
  }
  types = resources_of(world);
  const Type* parameters = parameter_type(game);
  std::erase_if(types, [&](const Type* type) { return type == parameters || type->is_tag(); });
  if (parameters && world.try_resource(*parameters)) types.insert(types.begin(), parameters);
  return types;
}

}  // namespace

void WorldInspector::choose_entity(const WorldView& world) {
  ImGui::SetNextItemWidth(-1);
  const bool is_open =
      ImGui::BeginCombo("##entity", nullptr, ImGuiComboFlags_CustomPreview | +ImGuiComboFlags_HeightLargest);
  if (is_open) {
    search_box(search_, "A name or a component");
    std::optional<Entity> chosen;
    if (ImGui::Selectable(whole_world, !entity)) chosen = Entity{};
    if (ImGui::BeginChild("entities", {0, em(14)})) {
      const std::vector<Entity> entities = entities_matching(world, search_);
      ImGuiListClipper clipper;
      for (clipper.Begin(static_cast<int>(entities.size())); clipper.Step();) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
          const Entity offered = entities[static_cast<std::size_t>(row)];
          ImGui::PushID(static_cast<int>(offered.index));
          if (selectable(name_and_id(world, offered), offered == entity)) chosen = offered;
          ImGui::PopID();
        }
      }
    }
    ImGui::EndChild();
    if (chosen) {
      entity = *chosen;
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndCombo();
  }
  if (!ImGui::BeginComboPreview()) return;
  text(entity ? name_and_id(world, entity) : whole_world);
  ImGui::EndComboPreview();
}

std::optional<WorldInspector::Change> WorldInspector::draw(Context& context, const WorldView& world,
                                                           bool only_reads) {
  choose_entity(world);
  if (entity && !world.alive(entity)) {
    paragraph("This entity is not in the world at this tick.");
    return std::nullopt;
  }
  show_agent(world, entity);
  const std::vector<const Type*> types = shown_types(world, entity);
  if (!entity && types.empty()) paragraph("This world has no parameters or resources. Choose an entity.");

  std::optional<Change> change;
  for (const Type* type : types) {
    const bool is_parameters = !entity && type == parameter_type(world.game());
    const bool is_look = !entity && (type == &type_of<Camera>() || type == &type_of<Light>());
    const ImGuiTreeNodeFlags opening = is_look ? ImGuiTreeNodeFlags_None : ImGuiTreeNodeFlags_DefaultOpen;
    if (!section(is_parameters ? "Parameters" : type->name,
                 type->is_tag() ? ImGuiTreeNodeFlags_Leaf : opening))
      continue;
    const void* record = entity ? world.get(entity, *type) : world.resource(*type);
    ImGui::PushItemFlag(ImGuiItemFlags_ReadOnly, only_reads);
    const std::optional<ValueEdit> edit = edit_values(context, world, *type, std::array{record});
    ImGui::PopItemFlag();
    if (!edit || only_reads) continue;
    change = {entity, Value{*type, record}, edit->field};
    edit->apply(change->value.data());
  }
  return change;
}

}  // namespace orrery::editor
