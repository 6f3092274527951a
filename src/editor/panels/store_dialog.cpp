#include "editor/panels/store_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <set>
#include <utility>

#include "editor/play/store_reader.hpp"
#include "editor/ui/widgets.hpp"
#include "store/location.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;

constexpr const char* title = "Open a stored world";
constexpr std::size_t most_offered = 8;

std::vector<std::string> stores_in(const fs::path& game_folder) {
  std::set<std::string> found;
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  for (const fs::path& folder : {fs::canonical(game_folder, ignored), here}) {
    for (fs::directory_iterator file{folder, ignored}; file != fs::directory_iterator{};
         file.increment(ignored)) {
      const fs::path extension = file->path().extension();
      if ((extension == ".db" || extension == ".sqlite") && found.size() < most_offered)
        found.insert(folder == here ? file->path().filename() : file->path());
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

void StoreDialog::open(const fs::path& game_folder) {
  folder_ = game_folder;
  offered_ = stores_in(game_folder);
  opens_ = true;
}

bool StoreDialog::edit_location() {
  // A field is drawn in the call that takes a paste, which is too late to mask it. So that frame has no ink.
  const auto hide_secret = [](ImGuiInputTextCallbackData* edit) {
    if (may_hold_password(edit->Buf)) ImGui::GetStyle().Colors[ImGuiCol_Text].w = 0;
    return 0;
  };
  const bool is_secret = may_hold_password(location_);
  const ImGuiInputTextFlags masking =
      is_secret ? ImGuiInputTextFlags_Password : ImGuiInputTextFlags_CallbackEdit;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(30));
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  const bool is_entered =
      ImGui::InputTextWithHint("##location", "game.db, or postgres://USER@HOST/DATABASE", &location_,
                               ImGuiInputTextFlags_EnterReturnsTrue | masking, hide_secret);
  ImGui::PopStyleColor();
  if (is_secret) {
    const bool has_user = location_.find('@') != std::string::npos;
    paragraph("It is hidden, since it may hold a password." +
              (has_user ? "\n" + shown_location(location_) : ""));
  }
  return is_entered;
}

std::optional<std::string> StoreDialog::draw() {
  if (std::exchange(opens_, false)) ImGui::OpenPopup(title);
  if (!ImGui::IsPopupOpen(title)) return std::nullopt;
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title, nullptr,
                              ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings))
    return std::nullopt;
  text("A SQLite file or a Postgres URL. The store is only read.", colours::dim);
  bool accepts = edit_location();
  for (const std::string& file : offered_) {
    ImGui::PushID(&file);
    if (selectable(file, file == location_, ImGuiSelectableFlags_NoAutoClosePopups)) location_ = file;
    ImGui::PopID();
  }
  ImGui::BeginDisabled(location_.empty());
  accepts = (ImGui::Button("Open", {em(6), 0}) || accepts) && !location_.empty();
  ImGui::EndDisabled();
  ImGui::SameLine();
  const bool cancels = ImGui::Button("Cancel", {em(6), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (accepts || cancels) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (!accepts && !cancels) return std::nullopt;

  std::string location = std::exchange(location_, {});
  std::error_code ignored;
  if (!fs::exists(location, ignored) && fs::exists(folder_ / location, ignored))
    location = folder_ / location;
  return accepts ? std::optional{location} : std::nullopt;
}

}  // namespace orrery::editor
