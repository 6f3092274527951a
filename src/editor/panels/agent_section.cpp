#include "editor/panels/agent_section.hpp"

#include <algorithm>
#include <format>

#include <orrery/agents/agents.hpp>

#include "editor/panels/floating.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

constexpr std::size_t most_lines = 12;

/// Leaves the cursor in the second column.
void begin_row(const char* label) {
  ImGui::TableNextColumn();
  text(label, colours::dim);
  ImGui::TableNextColumn();
}

void line(std::string_view words) { paragraph(words, ImGui::GetColorU32(ImGuiCol_Text)); }

std::string with_content(const std::string& name, const std::string& json) {
  return json.empty() || json == "{}" ? name : name + " " + json;
}

void show_plan(const PlanView& plan) {
  using Phase = PlanView::Phase;
  begin_row("goal");
  if (plan.goal.empty()) {
    paragraph("none");
  } else {
    line(plan.goal);
  }
  begin_row("plan");
  if (plan.phase == Phase::searching) paragraph(std::format("searching, {} states so far", plan.visited));
  if (plan.phase == Phase::undoing) paragraph("undoing, since a step failed", colours::warning);
  if (plan.phase != Phase::searching && plan.steps.empty()) paragraph("none");
  for (std::size_t at = 0; at < plan.steps.size(); ++at) {
    const PlanView::PlannedStep& step = plan.steps[at];
    const bool is_current = at == plan.step && plan.phase != Phase::idle;
    const ImU32 colour = at < plan.step ? colours::dim : ImGui::GetColorU32(ImGuiCol_Text);
    paragraph(std::format("{}. {}{}", at + 1, with_content(step.action, step.parameters),
                          is_current ? " (now)" : ""),
              is_current ? colours::accent : colour);
    tooltip(std::format("It costs {:.3g}, of {:.3g} in all", step.cost, plan.cost));
  }
}

void show_waiting(const char* label, const std::vector<AgentView::Waiting>& list,
                  FunctionRef<std::string(const AgentView::Waiting&)> detail) {
  begin_row(label);
  if (list.empty()) paragraph("empty");
  for (const AgentView::Waiting& waiting : std::span{list}.first(std::min(list.size(), most_lines)))
    line(with_content(waiting.signal, waiting.content) + detail(waiting));
  if (list.size() > most_lines) paragraph(std::format("and {} more", list.size() - most_lines));
}

}  // namespace

void show_agent(const WorldView& world, Entity entity) {
  const std::optional<AgentView> agent = world.alive(entity) ? inspect_agent(world, entity) : std::nullopt;
  if (!agent) return;
  ImGui::PushID("behaviour");  // The game may have a component named so.
  const bool is_open = section("Agent");
  ImGui::PopID();
  if (!is_open || !ImGui::BeginTable("agent", 2)) return;
  ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthStretch, 0.35F);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.65F);
  begin_row("behaviour");
  line(agent->behaviour);
  if (agent->parent) {
    begin_row("parent");
    line(name_and_id(world, agent->parent));
  }
  if (agent->restarts > 0 || agent->backing_off) {
    begin_row("restarts");
    paragraph(std::format("{}{}", agent->restarts, agent->backing_off ? ", and waits to start" : ""),
              colours::warning);
  }
  show_plan(agent->plan);

  const auto sender = [&](const AgentView::Waiting& signal) {
    return signal.from ? " from " + name_and_id(world, signal.from) : "";
  };
  const auto due = [&](const AgentView::Waiting& waiting) {
    if (waiting.tick < world.tick()) return std::string{};
    return std::format(" in {:.1f} s", static_cast<double>(waiting.tick - world.tick()) / world.tick_rate());
  };
  show_waiting("mailbox", agent->mailbox, sender);
  if (!agent->timers.empty()) show_waiting("timers", agent->timers, due);
  if (!agent->requests.empty()) {
    show_waiting("requests", agent->requests, [&](const AgentView::Waiting& request) {
      return due(request).empty() ? "" : ", times out" + due(request);
    });
  }
  if (!agent->topics.empty()) begin_row("topics");
  for (const std::string& topic : agent->topics) line(topic);
  ImGui::EndTable();
}

}  // namespace orrery::editor
