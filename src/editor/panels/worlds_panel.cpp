#include "editor/panels/worlds_panel.hpp"

#include <algorithm>
#include <format>

#include "editor/panels/floating.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr Seconds refresh_every{0.25};
constexpr ImGuiTableFlags table_flags =
    ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;

struct Column {
  const char* name;
  float width = 0;  ///< In ems. With none it takes a share of the rest.
  bool is_number = true;
};

void to_the_right(const std::string& words) {
  ImGui::SetCursorPosX(
      ImGui::GetCursorPosX() +
      std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x, 0.0F));
}

void number_cell(const std::string& words) {
  ImGui::TableNextColumn();
  to_the_right(words);
  text(words);
}

bool begin_table(const char* id, float height, std::initializer_list<Column> columns) {
  if (!ImGui::BeginTable(id, static_cast<int>(columns.size()), table_flags, {0, height})) return false;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const Column& column : columns) {
    ImGui::TableSetupColumn(
        column.name, column.width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
        em(column.width));
  }
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (const Column& column : columns) {
    ImGui::TableNextColumn();
    if (column.is_number) to_the_right(column.name);
    text(column.name, colours::dim);
  }
  ImGui::TableNextRow();
  return true;
}

ImU32 colour_of(const WorldReport& report) {
  if (!report.errors.empty()) return colours::error;
  return report.state == "running" ? colours::good : colours::dim;
}

void show_systems(const WorldUsage& usage) {
  if (usage.systems.empty()) return paragraph("No system has run in this world. Play it, or run a preview.");
  if (usage.tick_time == Seconds{}) return paragraph("No tick has been timed since its start or its reload.");
  Seconds total{};
  for (const WorldUsage::System& system : usage.systems) total += system.tick_time;
  // A system that has the whole world, as each of a script's does, has no entities or memory of its own.
  const bool has_sizes = std::ranges::any_of(
      usage.systems, [](const WorldUsage::System& system) { return system.entities > 0; });
  if (!begin_table("systems", 0,
                   {{"System", 0, false},
                    {has_sizes ? "Entities" : "", 4.5F},
                    {has_sizes ? "Memory" : "", 5},
                    {"A tick", 5},
                    {"Share", 0, false}}))
    return;
  for (const WorldUsage::System& system : usage.systems) {
    ImGui::TableNextColumn();
    text(system.name);
    number_cell(system.entities > 0 ? count_in_words(system.entities) : "");
    number_cell(system.entities > 0 ? bytes_in_words(system.memory.total()) : "");
    number_cell(time_in_words(system.tick_time));
    ImGui::TableNextColumn();
    const double share = total > Seconds{} ? system.tick_time / total : 0;
    ImGui::ProgressBar(static_cast<float>(share), {-1, em()}, std::format("{:.0f}%", 100 * share).c_str());
  }
  ImGui::EndTable();
}

}  // namespace

void WorldsPanel::draw(Context& context, Seconds elapsed, FunctionRef<std::vector<WorldReport>()> gather) {
  if (!is_open) return reports_.clear();
  if (begin_floating("Worlds", "worlds", is_open, {.size = {50, 31}})) {
    age_ += elapsed;
    if (age_ >= refresh_every || reports_.empty()) {
      reports_ = gather();
      age_ = {};
    }
    // Until the user chooses, it is the first world that has something to say.
    auto shown = std::ranges::find(reports_, selected_, &WorldReport::id);
    if (shown == reports_.end()) {
      shown = std::ranges::find_if(reports_, [](const WorldReport& report) {
        return !report.errors.empty() || !report.usage.systems.empty();
      });
    }
    if (shown == reports_.end()) shown = reports_.begin();
    if (shown != reports_.end()) {
      list(*shown);
      details(context, *shown);
    }
  } else {
    reports_.clear();
  }
  ImGui::End();
}

void WorldsPanel::list(const WorldReport& shown) {
  const float row = em() + 2 * ImGui::GetStyle().CellPadding.y;
  const float height =
      std::min(row * (static_cast<float>(reports_.size()) + 1.3F), ImGui::GetContentRegionAvail().y / 2);
  if (!begin_table("worlds", height,
                   {{"World", 0, false},
                    {"State", 4, false},
                    {"Tick", 4},
                    {"Entities", 4},
                    {"Memory", 4.6F},
                    {"History", 4.6F},
                    {"A tick", 4.4F},
                    {"Errors", 3}}))
    return;
  for (const WorldReport& report : reports_) {
    ImGui::TableNextColumn();
    ImGui::PushID(report.id.c_str());
    if (ImGui::Selectable("##world", &report == &shown, ImGuiSelectableFlags_SpanAllColumns)) {
      selected_ = report.id;
      inspector_.entity = {};
    }
    ImGui::PopID();
    ImGui::SameLine(0, 0);
    text(report.name);
    ImGui::TableNextColumn();
    text(report.state, colour_of(report));
    const WorldUsage& usage = report.usage;
    number_cell(report.world && report.world->tick() > 0 ? count_in_words(report.world->tick()) : "");
    number_cell(report.world ? count_in_words(usage.entities) : "");
    number_cell(report.world ? bytes_in_words(usage.memory.total()) : "");
    number_cell(report.past_bytes > 0 ? bytes_in_words(report.past_bytes) : "");
    number_cell(usage.tick_time > Seconds{} ? time_in_words(usage.tick_time) : "");
    const std::size_t troubles = report.errors.size() + report.warnings.size();
    ImGui::PushStyleColor(ImGuiCol_Text, report.errors.empty() ? colours::warning : colours::error);
    number_cell(troubles > 0 ? count_in_words(troubles) : "");
    ImGui::PopStyleColor();
  }
  ImGui::EndTable();
}

void WorldsPanel::details(Context& context, const WorldReport& report) {
  for (const std::string& error : report.errors) paragraph(error, colours::error);
  if (!ImGui::BeginTabBar("details", ImGuiTabBarFlags_DrawSelectedOverline)) return;
  if (ImGui::BeginTabItem("Systems")) {
    show_systems(report.usage);
    ImGui::EndTabItem();
  }
  if (report.world && ImGui::BeginTabItem("Values")) {
    if (ImGui::BeginChild("values")) inspector_.draw(context, *report.world, true);
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  if (!report.warnings.empty() &&
      ImGui::BeginTabItem(std::format("Other errors ({})###warnings", report.warnings.size()).c_str())) {
    if (ImGui::BeginChild("warnings")) {
      for (const std::string& warning : report.warnings) paragraph(warning, colours::warning);
    }
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace orrery::editor
