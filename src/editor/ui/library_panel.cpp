#include "editor/ui/library_panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "editor/model/workspace.hpp"
#include "editor/ui/viewport.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

/// In the order of `LibraryItem::Kind`.
constexpr const char* kind_names[] = {"shape", "prefab", "scene file", "model"};

const char* kind_of(const LibraryItem& item) { return kind_names[static_cast<std::size_t>(item.kind)]; }

}  // namespace

bool LibraryPanel::draw_row(const LibraryItem& item) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float kind_left =
      corner.x + ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(kind_of(item)).x - em(0.3F);
  ImGui::PushID(item.name.c_str());
  ImGui::PushID(kind_of(item));
  ImGui::Selectable("##item");
  const bool is_chosen = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (ImGui::BeginDragDropSource()) {
    dragged_ = item;
    const LibraryItem* payload = &dragged_;
    ImGui::SetDragDropPayload(item_payload, &payload, sizeof(const LibraryItem*));
    text(item.name);
    ImGui::EndDragDropSource();
  } else {
    tooltip(item.name + "\nDrag it into the viewport, or double-click");
  }
  ImGui::PopID();
  ImGui::PopID();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec4 clip{corner.x, corner.y, kind_left - em(0.5F), corner.y + em(1.5F)};
  const bool fits = item.name.find('/') == std::string::npos || item.file.empty() ||
                    ImGui::CalcTextSize(item.name.c_str()).x < clip.z - clip.x - em(0.3F);
  const std::string name = fits ? item.name : "…/" + item.file.filename().string();
  list.AddText(nullptr, 0, corner + ImVec2{em(0.3F), 0}, ImGui::GetColorU32(ImGuiCol_Text), name.c_str(),
               nullptr, 0, &clip);
  list.AddText({kind_left, corner.y}, colours::dim, kind_of(item));
  return is_chosen;
}

std::optional<LibraryItem> LibraryPanel::draw(const Document& document) {
  heading("Library");
  const float button = ImGui::CalcTextSize("Refresh").x + 2 * ImGui::GetStyle().FramePadding.x;
  ImGui::SetNextItemWidth(-button - ImGui::GetStyle().ItemSpacing.x);
  ImGui::InputTextWithHint("##search", "Search the library", &search_, ImGuiInputTextFlags_EscapeClearsAll);
  ImGui::SameLine();
  if (toggle_button("Refresh", false, "Looks in the game's folder again"))
    context_.workspace.refresh_library();

  const std::vector<LibraryItem> own = own_prefabs(document);
  std::vector<const LibraryItem*> items;
  for (const std::vector<LibraryItem>* source : {&context_.workspace.library(), &own}) {
    for (const LibraryItem& item : *source) {
      const bool is_itself = !item.file.empty() && item.file.native() == document.file().native();
      if (!is_itself && (contains(item.name, search_) || search_ == kind_of(item))) items.push_back(&item);
    }
  }
  std::ranges::stable_sort(items, {}, &LibraryItem::kind);

  std::optional<LibraryItem> chosen;
  if (ImGui::BeginChild("items")) {
    ImGui::Spacing();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(items.size()));
    while (clipper.Step()) {
      for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index)
        if (draw_row(*items[index])) chosen = *items[index];
    }
  }
  ImGui::EndChild();
  return chosen;
}

}  // namespace orrery::editor
