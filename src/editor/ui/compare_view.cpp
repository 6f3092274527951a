#include "editor/ui/compare_view.hpp"

#include <algorithm>
#include <format>

#include "editor/model/workspace.hpp"
#include "editor/ui/extent.hpp"
#include "editor/ui/marks.hpp"
#include "editor/ui/viewport.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

using Side = Comparison::Side;

constexpr std::size_t longest_value = 600;

Side other(Side side) { return side == Side::left ? Side::right : Side::left; }

std::string owner_of(const Difference& difference) {
  const std::string& entity = difference.name.empty() ? difference.entity : difference.name;
  if (!difference.prefab.empty()) return std::format("prefab {}: {}", difference.prefab, entity);
  return entity.empty() ? "the scene" : entity;
}

std::string part_of(const Difference& difference) {
  if (difference.component.empty()) return "the whole entity";
  return difference.field.empty() ? difference.component : difference.component + "." + difference.field;
}

}  // namespace

CompareView::CompareView(Context& context, const Document* left, Document& right)
    : context_{context},
      left_{left != nullptr ? left->id() : 0},
      right_{right.id()},
      camera_{camera_of(right)},
      left_picture_{context},
      right_picture_{context} {}

Document* CompareView::document(Side side) const {
  return context_.workspace.find(side == Side::left ? left_ : right_);
}

bool CompareView::shows(const Document& document) const {
  return document.id() == left_ || document.id() == right_;
}

bool CompareView::is_open() const {
  return !is_closed_ && document(Side::right) != nullptr && (left_ == 0 || document(Side::left) != nullptr);
}

std::string CompareView::title(Side side) const {
  return document(side) != nullptr ? document(side)->title() : document(Side::right)->title() + " on disk";
}

void CompareView::refresh() {
  const Document* left = document(Side::left);
  const Document& right = *document(Side::right);
  const std::vector<std::uint64_t> versions{left != nullptr ? left->revision() : 0, right.revision(),
                                            right.unsaved()};
  if (std::exchange(versions_, versions) == versions) return;
  comparison_.reset();
  chosen_.reset();
  try {
    comparison_.emplace(left != nullptr ? Comparison{*left, right} : Comparison::with_saved(right));
  } catch (const Error& error) {
    error_ = error.what();
  }
}

void CompareView::draw_side(Side side, Picture& picture, float width) {
  ImGui::BeginChild(side == Side::left ? "left" : "right", {width, 0});
  ImGui::AlignTextToFramePadding();
  text(title(side), colours::accent);
  if (document(other(side)) != nullptr && !comparison_->differences().empty()) {
    ImGui::SameLine(0, em());
    if (toggle_button("Take all", false, "Makes " + title(other(side)) + " the same as this"))
      taken_.emplace(side, comparison_->differences());
  }
  const Snapshot& world = comparison_->world(side);
  picture.show(world, camera_);
  if (chosen_) {
    const Entity entity = comparison_->entity(side, comparison_->differences()[*chosen_]);
    outline(world, {&entity, 1}, {camera_, picture.corner(), picture.size()});
  }
  steer(camera_);
  ImGui::EndChild();
}

void CompareView::draw_value(const Difference& difference, Side side) {
  ImGui::TableNextColumn();
  if (document(other(side)) != nullptr) {
    ImGui::PushID(static_cast<int>(side));
    if (ImGui::SmallButton("Take this one")) taken_.emplace(side, std::vector{difference});
    tooltip("Changes " + title(other(side)));
    ImGui::PopID();
    ImGui::SameLine();
  }
  const std::optional<std::string>& json = side == Side::left ? difference.before : difference.after;
  if (!json) return text("absent", colours::dim);
  std::string shown = json->substr(0, longest_value);
  std::ranges::replace(shown, '\n', ' ');
  text(difference.field.empty() && !(difference.before && difference.after) ? "present" : shown);
  tooltip(shown);
}

void CompareView::draw_differences() {
  const std::vector<Difference>& differences = comparison_->differences();
  if (differences.empty()) return paragraph("The two are the same.");
  if (!ImGui::BeginTable("differences", 4,
                         ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Resizable))
    return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn("Entity", ImGuiTableColumnFlags_WidthStretch, 1);
  ImGui::TableSetupColumn("Field", ImGuiTableColumnFlags_WidthStretch, 1);
  for (const Side side : {Side::left, Side::right})
    ImGui::TableSetupColumn(as_label(title(side)).c_str(), ImGuiTableColumnFlags_WidthStretch, 2);
  ImGui::TableHeadersRow();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(differences.size()));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const Difference& difference = differences[index];
      ImGui::TableNextRow();
      ImGui::TableNextColumn();
      ImGui::PushID(index);
      if (selectable(owner_of(difference), chosen_ == static_cast<std::size_t>(index),
                     ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowOverlap))
        chosen_ = index;
      if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        const Side side = difference.after ? Side::right : Side::left;
        if (const Entity entity = comparison_->entity(side, difference))
          camera_ = framed(camera_, comparison_->world(side), {&entity, 1});
      }
      ImGui::TableNextColumn();
      text(part_of(difference));
      draw_value(difference, Side::left);
      draw_value(difference, Side::right);
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
}

void CompareView::draw(Layout& layout) {
  refresh();
  const float room = ImGui::GetContentRegionAvail().y;
  const float height = std::min(em(layout.differences_height), room * 0.7F);
  if (begin_panel("pictures", {0, room - height - splitter_width()})) {
    if (comparison_) {
      const float width =
          std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
      draw_side(Side::left, left_picture_, width);
      ImGui::SameLine();
      draw_side(Side::right, right_picture_, width);
    } else {
      paragraph(error_, colours::error);
    }
  }
  end_panel();
  splitter("split", Splits::rows, layout.differences_height, -1, room * 0.7F);
  if (begin_panel("list", {0, 0})) {
    is_closed_ |= ImGui::Button("Stop comparing");
    if (comparison_) {
      ImGui::SameLine(0, em());
      text(counted(comparison_->differences().size(), "difference", "differences"));
      draw_differences();
    }
  }
  end_panel();

  if (const auto taken = std::exchange(taken_, std::nullopt)) {
    Document& into = *document(other(taken->first));
    context_.attempt([&] { comparison_->take(taken->second, taken->first, into); });
    context_.workspace.activate(into);  // So that undo takes it back.
  }
}

}  // namespace orrery::editor
