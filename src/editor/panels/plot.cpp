#include "editor/panels/plot.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "editor/play/simulation.hpp"
#include "editor/play/wording.hpp"
#include "editor/ui/widgets.hpp"

namespace orrery::editor {
namespace {

using Samples = std::span<const MeasureLog::Sample>;

std::string number_in_words(double number) {
  return std::isfinite(number) ? std::format("{:.5g}", number) : "none";
}

/// The last that is not after the tick, or else the first.
const MeasureLog::Sample& sample_at(Samples samples, std::uint64_t tick) {
  const auto later = std::ranges::upper_bound(samples, tick, {}, &MeasureLog::Sample::tick);
  return later == samples.begin() ? *later : *(later - 1);
}

/// Round numbers that hold all of a measure's values between them.
std::pair<double, double> range_of(Samples samples, std::size_t measure) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const MeasureLog::Sample& sample : samples) {
    for (const double value : sample.values[measure]) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  if (!std::isfinite(high - low)) return {0, 1};
  const double spread = std::max(high > low ? high - low : 1, std::abs(high) * 1e-3);
  const double step = std::pow(10, std::floor(std::log10(spread)));
  low = std::floor(low / step) * step;
  return {low, std::max(std::ceil(high / step) * step, low + step)};
}

/// Leaves a gap where there is no value.
void draw_line(Samples samples, std::size_t measure, std::size_t side,
               FunctionRef<ImVec2(std::uint64_t, double)> place) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // A's line is the wider, so that it shows where B's lies on it.
  const float thickness = em(side == 0 ? 0.25F : 0.12F);
  // Piece by piece, since a path's sharp corners would reach past the values.
  for (std::size_t at = 1; at < samples.size(); ++at) {
    const double from = samples[at - 1].values[measure][side];
    const double to = samples[at].values[measure][side];
    if (!std::isfinite(from) || !std::isfinite(to)) continue;
    list.AddLine(place(samples[at - 1].tick, from), place(samples[at].tick, to), side_colours.at(side),
                 thickness);
  }
}

std::optional<std::uint64_t> plot(const MeasureLog& log, std::size_t measure, std::uint64_t tick,
                                  float height) {
  const Samples samples = log.samples();
  const std::vector<double>& now = sample_at(samples, tick).values[measure];
  text(log.measures()[measure].name);
  tooltip(log.measures()[measure].doc);
  for (std::size_t side = 0; side < now.size(); ++side) {
    ImGui::SameLine(0, em());
    text(side_name(side) + " " + number_in_words(now[side]), side_colours.at(side));
  }

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, em(6)), height};
  ImGui::InvisibleButton("plot", size);
  if (!ImGui::IsItemVisible()) return std::nullopt;
  const auto [low, high] = range_of(samples, measure);
  const std::array labels{number_in_words(low), number_in_words(high)};
  const float label_width =
      std::max(ImGui::CalcTextSize(labels[0].c_str()).x, ImGui::CalcTextSize(labels[1].c_str()).x);
  const ImVec2 from = corner + ImVec2{label_width + em(0.8F), em(0.7F)};
  const ImVec2 to = corner + size - ImVec2{em(0.5F), em(0.7F)};
  const std::uint64_t first = samples.front().tick;
  const auto ticks = static_cast<double>(std::max<std::uint64_t>(samples.back().tick - first, 1));
  const auto place = [&](std::uint64_t at, double value) {
    return ImVec2{std::lerp(from.x, to.x, static_cast<float>(static_cast<double>(at - first) / ticks)),
                  std::lerp(to.y, from.y, static_cast<float>((value - low) / (high - low)))};
  };

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, ImGui::GetColorU32(ImGuiCol_FrameBg),
                     ImGui::GetStyle().FrameRounding);
  for (const float y : {from.y, (from.y + to.y) / 2, to.y})
    list.AddLine({from.x, y}, {to.x, y}, ImGui::GetColorU32(ImGuiCol_Border));
  list.AddText({corner.x + em(0.4F), to.y - em(0.5F)}, colours::dim, labels[0].c_str());
  list.AddText({corner.x + em(0.4F), from.y - em(0.5F)}, colours::dim, labels[1].c_str());
  for (std::size_t side = 0; side < now.size(); ++side) draw_line(samples, measure, side, place);
  const std::uint64_t marked = std::clamp(tick, first, samples.back().tick);
  if (marked < samples.back().tick) list.AddLine(place(marked, low), place(marked, high), IM_COL32_WHITE);

  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return std::nullopt;
  const double share = std::clamp((ImGui::GetMousePos().x - from.x) / (to.x - from.x), 0.0F, 1.0F);
  const MeasureLog::Sample& pointed =
      sample_at(samples, first + static_cast<std::uint64_t>(std::llround(share * ticks)));
  if (ImGui::IsItemActive()) return pointed.tick;
  std::string tip = "Tick " + count_in_words(pointed.tick);
  for (std::size_t side = 0; side < now.size(); ++side)
    tip += "\n" + side_name(side) + " " + number_in_words(pointed.values[measure][side]);
  tooltip(tip);
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> plot_measures(const MeasureLog& log, std::uint64_t tick) {
  if (log.samples().empty()) return std::nullopt;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const int count = static_cast<int>(log.measures().size());
  const int columns = std::clamp(static_cast<int>(room.x / em(13)), 1, std::min(count, 4));
  const int rows = (count + columns - 1) / columns;
  const float around = ImGui::GetTextLineHeightWithSpacing() + 2 * ImGui::GetStyle().CellPadding.y;
  const float height = std::max(std::floor(room.y / static_cast<float>(rows) - around), em(4));

  std::optional<std::uint64_t> wanted;
  if (!ImGui::BeginTable("plots", columns, ImGuiTableFlags_SizingStretchSame)) return wanted;
  for (int measure = 0; measure < count; ++measure) {
    ImGui::TableNextColumn();
    ImGui::PushID(measure);
    if (const auto held = plot(log, static_cast<std::size_t>(measure), tick, height)) wanted = held;
    ImGui::PopID();
  }
  ImGui::EndTable();
  return wanted;
}

}  // namespace orrery::editor
