#include "editor/ui/value_editor.hpp"

#include <algorithm>
#include <format>
#include <orrery/scene/asset_id.hpp>

#include "editor/model/values.hpp"
#include "editor/ui/value_place.hpp"
#include "editor/ui/widgets.hpp"
#include "scene/asset_fields.hpp"

namespace orrery::editor {
namespace {

/// A longer list is shown in ranges that open.
constexpr std::size_t longest_run = 100;

std::byte* element_of(const Type& list, const void* value, std::size_t index) {
  return static_cast<std::byte*>(list.sequence.data(value)) + index * list.element->size;
}

std::string help_for(const ValuePlace& place, std::string_view label) {
  std::string help = std::format("{}: {}", label, place.type->name);
  const FieldNotes* notes = place.notes;
  if (notes == nullptr) return help;
  if (notes->min) help += std::format(", at least {}", *notes->min);
  if (notes->max) help += std::format(", at most {}", *notes->max);
  return notes->doc.empty() ? help : help + "\n" + notes->doc;
}

/// Leaves the cursor in the second column. True for a branch that is open, which `ImGui::TreePop` ends.
bool begin_row(const ValuePlace& place, const std::string& label, bool is_branch) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  const bool is_open = is_branch && ImGui::TreeNodeEx("branch", ImGuiTreeNodeFlags_None, "%s", label.c_str());
  if (!is_branch) text(label, colours::dim);
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) tooltip(help_for(place, label));
  ImGui::TableNextColumn();
  return is_open;
}

void edit_row(const ValuePlace& place, const std::string& label, FunctionRef<void()> before);

void edit_fields(const ValuePlace& record) {
  const TypeNotes* notes = notes_of(record.world->game(), *record.type);
  for (const Field& field : record.type->fields) {
    ValuePlace place = record.part(*field.type, field.offset);
    if (place.field.empty()) place.field = field.name;
    place.notes = notes != nullptr ? notes->field(field.name) : nullptr;
    place.is_colour = contains(field.name, "colo") || field.name == "tint" || field.name == "ambient";
    ImGui::PushID(field.name.c_str());
    edit_row(place, field.name, [] {});
    ImGui::PopID();
  }
}

void remove_button(const ValuePlace& list, std::size_t index) {
  if (ImGui::Button("×")) {
    list.change([&type = *list.type, index](void* value) {
      const std::size_t size = type.sequence.size(value);
      if (index >= size) return;
      for (std::size_t at = index; at + 1 < size; ++at)
        assign(*type.element, element_of(type, value, at), element_of(type, value, at + 1));
      type.sequence.resize(type, value, size - 1);
    });
  }
  tooltip("Remove this item");
  ImGui::SameLine();
}

void edit_elements(const ValuePlace& place, std::size_t first, std::size_t end) {
  std::size_t step = 1;
  while (end - first > step * longest_run) step *= longest_run;
  const Type& element = *place.type->element;
  for (std::size_t at = first; at < end; at += step) {
    ImGui::PushID(static_cast<int>(at));
    if (step > 1) {
      const std::size_t last = std::min(at + step, end) - 1;
      if (begin_row(place, std::format("{} to {}", at, last), true)) {
        edit_elements(place, at, last + 1);
        ImGui::TreePop();
      }
    } else if (place.type->kind == Kind::array) {
      edit_row(place.part(element, at * element.size), std::to_string(at), [] {});
    } else {
      edit_row(place.element(at), std::to_string(at), [&] { remove_button(place, at); });
    }
    ImGui::PopID();
  }
}

/// The least and the most.
std::pair<std::size_t, std::size_t> lengths_of(const ValuePlace& place) {
  if (place.type->kind == Kind::array) return {place.type->length, place.type->length};
  std::pair<std::size_t, std::size_t> lengths{SIZE_MAX, 0};
  for (const void* value : place.values) {
    const std::size_t size = place.type->sequence.size(value);
    lengths = {std::min(lengths.first, size), std::max(lengths.second, size)};
  }
  return lengths;
}

void edit_optional(const ValuePlace& place, const std::string& label, FunctionRef<void()> before) {
  const std::pair lengths = lengths_of(place);
  const auto switch_it = [&] {
    before();
    bool is_set = lengths.first > 0;
    if (checkbox("##set", is_set, lengths.first != lengths.second))
      place.change([&type = *place.type, is_set](void* value) { type.sequence.resize(type, value, is_set); });
    ImGui::SameLine();
  };
  ImGui::PushID("optional");
  if (lengths.first > 0) {
    edit_row(place.element(0), label, switch_it);
  } else {
    begin_row(place, label, false);
    switch_it();
    text(lengths.second > 0 ? "set in some" : "not set", colours::dim);
  }
  ImGui::PopID();
}

/// `before` puts widgets at the start of the value's column.
void edit_row(const ValuePlace& place, const std::string& label, FunctionRef<void()> before) {
  const Type& type = *place.type;
  if (type.kind == Kind::optional) return edit_optional(place, label, before);
  const bool is_record = type.kind == Kind::record && !is_asset_id(type);
  const bool is_branch = is_record || type.kind == Kind::array || type.kind == Kind::list;
  const bool is_open = begin_row(place, label, is_branch);
  before();
  if (!is_branch) return edit_leaf(place);
  if (is_record) {
    text(type.name, colours::dim);
    if (is_open) edit_fields(place);
  } else {
    const auto [least, most] = lengths_of(place);
    if (type.kind == Kind::list) {
      if (ImGui::Button("Add"))
        place.change(
            [&type](void* value) { type.sequence.resize(type, value, type.sequence.size(value) + 1); });
      ImGui::SameLine();
    }
    text(least == most ? std::format("{} item{}", most, most == 1 ? "" : "s")
                       : std::format("{} to {} items", least, most),
         colours::dim);
    if (is_open) edit_elements(place, 0, least);
  }
  if (is_open) ImGui::TreePop();
}

}  // namespace

bool ValuePlace::is_mixed() const {
  return std::ranges::any_of(values, [&](const void* value) { return !equal_values(*type, first(), value); });
}

ValuePlace ValuePlace::part(const Type& part_type, std::size_t offset) const {
  ValuePlace inner = *this;
  inner.type = &part_type;
  for (const void*& value : inner.values) value = static_cast<const std::byte*>(value) + offset;
  inner.reach = [outer = reach, offset](void* record) -> void* {
    auto* whole = static_cast<std::byte*>(outer(record));
    return whole != nullptr ? whole + offset : nullptr;
  };
  return inner;
}

ValuePlace ValuePlace::element(std::size_t index) const {
  ValuePlace inner = *this;
  inner.type = type->element;
  for (const void*& value : inner.values) value = element_of(*type, value, index);
  inner.reach = [outer = reach, &list = *type, index](void* record) -> void* {
    void* whole = outer(record);
    return whole != nullptr && index < list.sequence.size(whole) ? element_of(list, whole, index) : nullptr;
  };
  return inner;
}

void ValuePlace::change(std::function<void(void*)> how) const {
  *edit = ValueEdit{field, [find = reach, how = std::move(how)](void* record) {
                      if (void* value = find(record)) how(value);
                    }};
}

void ValuePlace::set(Value value) const {
  change([&own = *type, value = std::move(value)](void* to) { assign(own, to, value.data()); });
}

std::optional<ValueEdit> edit_values(Context& context, const WorldView& world, const Type& type,
                                     std::span<const void* const> records) {
  std::optional<ValueEdit> edit;
  if (records.empty() || type.fields.empty()) return edit;
  ImGui::PushID(type.name.c_str());
  if (ImGui::BeginTable("fields", 2)) {
    ImGui::TableSetupColumn("field", ImGuiTableColumnFlags_WidthStretch, 0.35F);
    ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.65F);
    edit_fields({&context, &world, &edit, &type, {records.begin(), records.end()}, [](void* record) {
                   return record;
                 }});
    ImGui::EndTable();
  }
  ImGui::PopID();
  return edit;
}

}  // namespace orrery::editor
