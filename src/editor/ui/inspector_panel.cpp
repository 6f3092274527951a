#include "editor/ui/inspector_panel.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <format>

#include <orrery/core/notes.hpp>
#include <orrery/physics/components.hpp>

#include "editor/model/start.hpp"
#include "editor/model/workspace.hpp"
#include "editor/ui/value_editor.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// Of a larger selection, only these are read for their values. All are written.
constexpr std::size_t most_read = 500;

std::vector<const Type*> common_components(const WorldView& world, Entities entities) {
  std::span<const Type* const> last = world.types_of(entities.front());
  std::vector<const Type*> types{last.begin(), last.end()};
  for (const Entity entity : entities) {
    const std::span<const Type* const> own = world.types_of(entity);
    if (own.data() == std::exchange(last, own).data()) continue;
    std::erase_if(types, [&](const Type* type) { return std::ranges::count(own, type) == 0; });
  }
  // The title has the name, and the hierarchy the parent.
  std::erase_if(types, [&](const Type* type) {
    return !is_editable(world.game(), *type) || type->name == "Name" || type->name == "Parent";
  });
  std::ranges::stable_partition(types, [](const Type* type) { return type->name == "Transform"; });
  return types;
}

std::string_view description_of(const Game& game, const Type& type) {
  const TypeNotes* notes = notes_of(game, type);
  return notes != nullptr ? std::string_view{notes->doc} : "";
}

/// True if it is open. Its cross, where it has one, clears `stays`.
bool header(const std::string& name, bool* stays) {
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_TitleBgActive));
  const bool is_open = ImGui::CollapsingHeader(as_label(name).c_str(), stays, ImGuiTreeNodeFlags_DefaultOpen);
  ImGui::PopStyleColor();
  return is_open;
}

}  // namespace

void InspectorPanel::finish_gesture() {
  if (gesture_document_ == 0 || ImGui::GetActiveID() == gesture_widget_) return;
  if (Document* document = context_.workspace.find(std::exchange(gesture_document_, 0)))
    document->end_gesture();
}

void InspectorPanel::change(const Subject& subject, FunctionRef<void()> command) {
  if (subject.is_played)
    return context_.warn("These are the values in play. Choose \"Edited\" to change the scene");
  const ImGuiID widget = ImGui::GetActiveID();
  if (widget != 0 && (widget != gesture_widget_ || !subject.document.in_gesture())) {
    subject.document.begin_gesture();
    gesture_document_ = subject.document.id();
    gesture_widget_ = widget;
  }
  context_.attempt(command);
}

void InspectorPanel::title(const Subject& subject) {
  if (subject.is_scene()) {
    paragraph("Nothing is selected. These are the scene's resources.");
    for (const std::string& warning : subject.document.warnings()) paragraph(warning, colours::warning);
    if (subject.is_played || !detail::is_already_started(subject.world)) return;
    paragraph(
        "This scene holds what the game's start made, so its on_start hooks and its scenes in Lua are "
        "skipped.");
    if (!ImGui::Button("Run the hooks too")) return;
    context_.attempt([&] {
      subject.document.edit("Run the hooks too",
                            [](Draft& draft) { draft.world.remove_resource(type_of<AlreadyStarted>()); });
    });
    return;
  }
  if (subject.entities.size() > 1) {
    text(counted(subject.entities.size(), "entity", "entities"));
    paragraph(subject.entities.size() > most_read
                  ? std::format("A change goes to all. The values are those of the first {}.", most_read)
                  : "A change goes to all. A dash stands for values that differ.");
    return;
  }
  const Entity entity = subject.entities.front();
  const auto* own = subject.world.try_get<Name>(entity);
  std::string name = own != nullptr ? own->text : "";
  ImGui::SetNextItemWidth(-1);
  ImGui::PushID(static_cast<int>(entity.index));
  if (ImGui::InputTextWithHint("##name", label_of(subject.world, entity).c_str(), &name))
    change(subject, [&] { rename(subject.document, entity, name); });
  ImGui::PopID();
  if (const auto* instance = subject.world.try_get<PrefabInstance>(entity))
    paragraph("An instance of " + instance->prefab);
}

void InspectorPanel::section(const Subject& subject, const Type& type) {
  bool stays = true;
  const bool is_open = header(type.name, subject.is_played ? nullptr : &stays);
  if (!stays) context_.attempt([&] { remove_component(subject.document, subject.entities, type); });
  if (!is_open) return;
  if (const std::string_view about = description_of(subject.world.game(), type); !about.empty())
    paragraph(about);
  std::vector<const void*> records;
  for (const Entity entity : std::span{subject.entities}.first(std::min(subject.entities.size(), most_read)))
    records.push_back(entity ? subject.world.get(entity, type) : subject.world.resource(type));
  // What is being typed must not follow the selection to another entity.
  ImGui::PushID(static_cast<int>(subject.entities.back().index + (subject.entities.size() << 22U)));
  const std::optional<ValueEdit> edit = edit_values(context_, subject.world, type, records);
  ImGui::PopID();
  if (!edit) return;
  change(subject, [&] {
    edit_field(subject.document, subject.entities, type, "",
               [&](const Type&, void* record) { edit->apply(record); });
  });
}

void InspectorPanel::unknown_sections(const Subject& subject) {
  const Entity entity = subject.entities.front();
  const auto* unknown = entity ? subject.world.try_get<UnknownComponents>(entity)
                               : subject.world.try_resource<UnknownComponents>();
  if (unknown == nullptr || subject.entities.size() > 1) return;
  for (const UnknownComponent& component : unknown->components) {
    bool stays = true;
    if (header(component.name + " (unknown)", subject.is_played ? nullptr : &stays)) {
      paragraph("This game does not know it. It is kept, and saved as it is.", colours::warning);
      paragraph(component.json);
    }
    if (!stays)
      context_.attempt([&] { remove_unknown_component(subject.document, subject.entities, component.name); });
  }
}

void InspectorPanel::add_menu(const Subject& subject, std::span<const Type* const> present) {
  ImGui::Spacing();
  if (ImGui::Button(subject.is_scene() ? "Add a resource" : "Add a component", {-1, 0}))
    ImGui::OpenPopup("add");
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(22)});
  if (!ImGui::BeginPopup("add")) return;
  bool takes_first = search_box(context_.search, "Search");
  const Game game = subject.world.game();
  bool is_empty = true;
  for (const Type* type : subject.is_scene() ? addable_resources(game) : addable_components(game)) {
    if (std::ranges::count(present, type) > 0 || !contains(type->name, context_.search)) continue;
    if (type->name == "Name" || type->name == "Parent") continue;
    is_empty = false;
    ImGui::PushID(type);
    if (selectable(type->name) || std::exchange(takes_first, false)) {
      context_.attempt([&] { add_component(subject.document, subject.entities, *type); });
      ImGui::CloseCurrentPopup();
    }
    tooltip(description_of(game, *type));
    ImGui::PopID();
  }
  if (is_empty) paragraph("The game has nothing of that name to add.");
  if (is_empty && !game.knows(type_of<Body>()))
    paragraph("For bodies, give it physics {} in Lua, or add_physics in C++.");
  ImGui::EndPopup();
}

void InspectorPanel::draw(Document& document, const std::optional<Played>& played,
                          std::vector<Entity> in_play) {
  heading("Inspector");
  if (played) {
    const float half = (ImGui::GetContentRegionAvail().x - em(0.1F)) / 2;
    if (toggle_button("In play", shows_played_, "The values as they are now, to read", half))
      shows_played_ = true;
    ImGui::SameLine(0, em(0.1F));
    if (toggle_button("Edited", !shows_played_, "The scene's own values, to change", half))
      shows_played_ = false;
  }
  const bool is_played = played && shows_played_;
  Subject subject{document, is_played ? played->world : document.world(), document.selection(), is_played};
  if (is_played) subject.entities = std::move(in_play);
  if (is_played &&
      std::erase_if(subject.entities, [&](Entity entity) { return !subject.world.alive(entity); }) > 0 &&
      subject.entities.empty())
    return paragraph("The world in play does not have this entity now.");
  if (subject.entities.empty()) subject.entities = {Entity{}};

  ImGui::PushID(static_cast<int>(document.id()));
  title(subject);
  if (ImGui::BeginChild("components")) {
    if (const Entity first = subject.entities.front(); first && subject.entities.size() == 1)
      panels_.agent_section(is_played ? first : panels_.in_play(first));
    const std::vector<const Type*> types =
        subject.is_scene() ? resources_of(subject.world) : common_components(subject.world, subject.entities);
    for (const Type* type : types) section(subject, *type);
    unknown_sections(subject);
    if (!is_played) add_menu(subject, types);
  }
  ImGui::EndChild();
  ImGui::PopID();
}

}  // namespace orrery::editor
