#include "editor/ui/dialogs.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "editor/model/library.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;

/// A height of 0 fits what it holds.
bool begin_dialog(const std::string& title, ImVec2 size) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(size.x, screen.x * 0.95F), std::min(size.y, screen.y * 0.95F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(), em(0.8F)});
  const bool is_open = ImGui::BeginPopupModal(
      title.c_str(), nullptr,
      ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings);
  ImGui::PopStyleVar();
  return is_open;
}

/// At the right edge, with the first one lit. Returns the place of the one that was clicked, or their number.
std::size_t buttons(const std::vector<std::string>& labels) {
  const auto width_of = [](const std::string& label) {
    return std::max(ImGui::CalcTextSize(label.c_str()).x + em(1.4F), em(5.5F));
  };
  float width = -ImGui::GetStyle().ItemSpacing.x;
  for (const std::string& label : labels) width += width_of(label) + ImGui::GetStyle().ItemSpacing.x;
  ImGui::Dummy({0, em(0.2F)});
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
  std::size_t clicked = labels.size();
  for (std::size_t at = 0; at < labels.size(); ++at) {
    if (at > 0) ImGui::SameLine();
    if (toggle_button(labels[at].c_str(), at == 0, {}, width_of(labels[at]))) clicked = at;
  }
  return clicked;
}

/// Not the press that opened the dialog.
bool is_pressed(ImGuiKey key) { return !ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(key, false); }

bool names_scene(const fs::path& file) {
  return strcasecmp(file.extension().c_str(), ".json") == 0 ||
         strcasecmp(file.extension().c_str(), ".scene") == 0;
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "/";
}

}  // namespace

const Question::Answer* Question::ask() const {
  if (!begin_dialog(title, {em(32), 0})) return nullptr;
  paragraph(text, ImGui::GetColorU32(ImGuiCol_Text));
  std::vector<std::string> labels(answers.size());
  std::ranges::transform(answers, labels.begin(), &Answer::label);
  std::size_t chosen = buttons(labels);
  if (enter_gives_first && is_pressed(ImGuiKey_Enter)) chosen = 0;
  if (is_pressed(ImGuiKey_Escape)) chosen = answers.size() - 1;
  if (chosen < answers.size()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen < answers.size() ? &answers[chosen] : nullptr;
}

FileDialog::FileDialog(std::string title, Purpose purpose, fs::path game_folder, const fs::path& folder,
                       std::string name)
    : title_{std::move(title)},
      purpose_{purpose},
      game_folder_{std::move(game_folder)},
      name_{std::move(name)} {
  enter(folder);
}

fs::path FileDialog::file() const {
  return (name_.starts_with("~/") ? home_folder() / name_.substr(2) : folder_ / name_).lexically_normal();
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::absolute(folder / ".", error).lexically_normal().parent_path();
  entries_.clear();
  for (fs::directory_iterator next{folder_, error}; !error && next != fs::directory_iterator{};
       next.increment(error)) {
    std::error_code ignored;
    const Entry entry{!next->is_directory(ignored), next->path().filename()};
    const bool suits = names_scene(entry.name) || (purpose_ == Purpose::open && names_model(entry.name));
    if (!entry.name.starts_with('.') && (!entry.is_file || suits)) entries_.push_back(entry);
  }
  std::ranges::sort(entries_);
  error_ = error ? "This folder cannot be read: " + error.message() : "";
  focuses_name_ = true;
}

void FileDialog::draw_places() {
  if (toggle_button("Up", false, "The folder that holds this one")) enter(folder_.parent_path());
  ImGui::SameLine();
  if (toggle_button("Game", false, "The game's folder")) enter(game_folder_);
  ImGui::SameLine();
  if (ImGui::Button("Home")) enter(home_folder());
  ImGui::SameLine(0, em(0.8F));
  // The end of a long path says the most.
  std::string shown = folder_;
  while (ImGui::CalcTextSize(shown.c_str()).x > ImGui::GetContentRegionAvail().x) {
    const std::size_t slash = shown.find('/', shown.find('/') + 1);
    if (slash == std::string::npos) break;
    shown = "…" + shown.substr(slash);
  }
  text(shown, colours::dim);
}

bool FileDialog::draw_entries() {
  bool is_chosen = false;
  std::string entered;
  const float below =
      2 * ImGui::GetFrameHeightWithSpacing() + ImGui::GetTextLineHeightWithSpacing() + em(0.6F);
  if (ImGui::BeginChild("entries", {0, -below}, ImGuiChildFlags_FrameStyle)) {
    if (entries_.empty()) text("No scene files here", colours::dim);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
      for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
        const Entry& entry = entries_[index];
        ImGui::PushID(index);
        ImGui::PushStyleColor(ImGuiCol_Text,
                              entry.is_file ? ImGui::GetColorU32(ImGuiCol_Text) : colours::accent);
        if (selectable(entry.is_file ? entry.name : entry.name + "/", entry.name == name_,
                       ImGuiSelectableFlags_AllowDoubleClick)) {
          const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
          if (entry.is_file) name_ = entry.name;
          if (!entry.is_file && is_double) entered = entry.name;
          is_chosen = entry.is_file && is_double;
        }
        ImGui::PopStyleColor();
        ImGui::PopID();
      }
    }
  }
  ImGui::EndChild();
  if (!entered.empty()) enter(folder_ / entered);
  return is_chosen;
}

bool FileDialog::accept() {
  std::error_code ignored;
  focuses_name_ = true;
  if (fs::is_directory(file(), ignored)) {
    enter(file());
    name_.clear();
    return false;
  }
  if (purpose_ == Purpose::save ? file().has_filename() : fs::exists(file(), ignored)) return true;
  error_ = purpose_ == Purpose::save ? "Give the file a name too" : "There is no file of that name";
  return false;
}

FileDialog::Outcome FileDialog::ask() {
  if (!begin_dialog(title_, {em(40), em(28)})) return Outcome::waits;
  draw_places();
  bool is_chosen = draw_entries();
  if (std::exchange(focuses_name_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##name", "A name, or a path", &name_, ImGuiInputTextFlags_AutoSelectAll);
  text(error_, colours::error);
  const std::size_t clicked = buttons({purpose_ == Purpose::open ? "Open" : "Save", "Cancel"});
  is_chosen |= clicked == 0 || is_pressed(ImGuiKey_Enter) || is_pressed(ImGuiKey_KeypadEnter);
  Outcome outcome = is_chosen && accept() ? Outcome::chosen : Outcome::waits;
  if (clicked == 1 || is_pressed(ImGuiKey_Escape)) outcome = Outcome::cancelled;
  if (outcome != Outcome::waits) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return outcome;
}

}  // namespace orrery::editor
