#include "editor/ui/notices.hpp"

#include <format>
#include <ranges>

#include "editor/model/workspace.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr double seconds_between_looks = 1;
constexpr std::chrono::seconds life_of_a_message{12};
constexpr std::size_t most_mistakes = 5;

void banner(const char* id, ImU32 background, FunctionRef<void()> contents) {
  if (begin_panel(id, {0, 0}, ImGuiChildFlags_AutoResizeY, background)) contents();
  end_panel();
}

}  // namespace

void Notices::look_at_file(const Document& document) {
  const bool is_another = std::exchange(watched_, document.id()) != document.id();
  if (is_another) {
    has_changed_ = false;
    written_ = {};
  }
  if (!is_another && ImGui::GetTime() < next_look_) return;
  next_look_ = ImGui::GetTime() + seconds_between_looks;
  std::error_code ignored;
  const std::filesystem::file_time_type written = std::filesystem::last_write_time(document.file(), ignored);
  if (std::exchange(written_, written) != written || has_changed_)
    context_.attempt([&] { has_changed_ = context_.workspace.changed_on_disk(document); });
}

bool Notices::draw_banners(Document* document) {
  Workspace& workspace = context_.workspace;
  if (game_version_ != workspace.game_version()) {
    if (std::exchange(game_version_, workspace.game_version())) context_.say("Reloaded the game");
    for (const Script& script : scripts_of(workspace.game()))
      for (const Mistake& warning : script.warnings) context_.warn(to_string(warning));
  }
  constexpr ImU32 red = IM_COL32(78, 30, 32, 255);
  constexpr ImU32 amber = IM_COL32(74, 56, 20, 255);
  if (const std::vector<Mistake>& mistakes = workspace.mistakes(); !mistakes.empty()) {
    banner("mistakes", red, [&] {
      text("The game has mistakes, so its last good version is still in use.");
      for (Mistake mistake : mistakes | std::views::take(most_mistakes)) {
        if (!mistake.file.empty())
          mistake.file = std::filesystem::proximate(mistake.file, workspace.folder());
        paragraph(mistake.file.empty() ? mistake.message : to_string(mistake), IM_COL32(255, 190, 185, 255));
      }
      if (mistakes.size() > most_mistakes) text(std::format("and {} more", mistakes.size() - most_mistakes));
    });
  }
  if (const std::string error = workspace.recovery_error(); !error.empty()) {
    banner("recovery", red, [&] {
      paragraph("Unsaved work would not outlast a crash, so save often: " + error, IM_COL32_WHITE);
    });
  }
  if (document == nullptr || document->file().empty() || document->status() != Document::Status::ready)
    return false;
  look_at_file(*document);
  bool compares = false;
  if (!has_changed_) return false;
  banner("changed", amber, [&] {
    ImGui::AlignTextToFramePadding();
    text(document->title() + " has changed on disk.");
    ImGui::SameLine(0, em());
    if (toggle_button("Load it", false, "Undo brings back what the tab holds now"))
      has_changed_ = !context_.attempt([&] { workspace.revert(*document); });
    ImGui::SameLine();
    compares = ImGui::Button("Show the differences");
    ImGui::SameLine();
    if (toggle_button("Ignore", false, "Saving will still ask first")) has_changed_ = false;
  });
  return compares;
}

void Notices::draw_status(const Document* document) {
  std::string counts;
  if (document != nullptr && document->status() == Document::Status::ready) {
    counts = counted(document->world().size(), "entity", "entities");
    if (!document->selection().empty())
      counts += ", " + counted(document->selection().size(), "selected", "selected");
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2{em(0.5F), ImGui::GetStyle().FramePadding.y};
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  shows_messages ^= ImGui::InvisibleButton("status", {width, ImGui::GetFrameHeight()});
  tooltip("Click for all messages");
  const float counts_left = corner.x + width - em() - ImGui::CalcTextSize(counts.c_str()).x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText({counts_left, corner.y}, colours::dim, counts.c_str());

  std::string line = "Drag to orbit, with Shift or the middle button to pan. The wheel zooms.";
  ImU32 colour = colours::dim;
  if (const auto& all = context_.messages();
      !all.empty() && Context::Clock::now() - all.back().time < life_of_a_message) {
    line = all.back().text.substr(0, all.back().text.find('\n'));
    colour = all.back().is_error ? colours::error : ImGui::GetColorU32(ImGuiCol_Text);
  }
  const ImVec4 clip{corner.x, corner.y, counts_left - em(), corner.y + em(1.5F)};
  list.AddText(nullptr, 0, corner, colour, line.c_str(), nullptr, 0, &clip);
}

void Notices::draw_messages() {
  if (!shows_messages) return;
  ImGui::SetNextWindowSize({em(36), em(16)}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize / 2, ImGuiCond_FirstUseEver, {0.5F, 0.5F});
  if (ImGui::Begin("Messages", &shows_messages, ImGuiWindowFlags_NoCollapse)) {
    if (context_.messages().empty()) paragraph("None so far.");
    for (const Context::Message& message : context_.messages() | std::views::reverse)
      paragraph(message.text, message.is_error ? colours::error : ImGui::GetColorU32(ImGuiCol_Text));
  }
  ImGui::End();
}

}  // namespace orrery::editor
