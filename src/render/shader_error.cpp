#include "shader_error.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

namespace orrery::render {
namespace {

// A report looks like this. Marks of several lines' width are drawn with other characters.
//
//       In wgpuDeviceCreateShaderModule
//     Shader '' parsing error: expected expression, found ";"
//       ┌─ wgsl:4:11
//     4 │   let x = ;
//       │           ^ expected expression
constexpr std::string_view margin = "│";

struct Report {
  std::string causes;
  std::string quoted;           ///< The pass's own lines, with their marks.
  std::size_t marked_line = 0;  ///< The last of them that has a mark.
  std::size_t added_line = 0;   ///< The first line that it quotes from what follows the pass.
  bool quotes_call = false;     ///< Of `update`.
};

std::string_view trimmed(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" ="), text.size()));
}

Report read_report(std::string_view text, std::size_t own_lines) {
  Report report;
  std::size_t number = 0;
  text.remove_prefix(std::min(text.find('\n', text.find("In wgpu")), text.size()));
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view whole{part.begin(), part.end()};
    std::string_view line = trimmed(whole);
    if (line.find(margin) == std::string_view::npos) {
      if (const std::size_t at = line.find("error: "); at != std::string_view::npos)
        line.remove_prefix(at + 7);
      if (line.starts_with("┌") || line.starts_with("·") || report.causes.find(line) != std::string::npos)
        continue;
      report.causes.append(report.causes.empty() ? "" : ". ").append(line);
      continue;
    }
    const bool is_source = std::from_chars(line.data(), line.data() + line.size(), number).ec == std::errc{};
    if (number > own_lines) {
      if (report.added_line == 0) report.added_line = number;
      report.quotes_call |= line.ends_with("update(i);");
    } else if (number > 0 && line.find("╰") == std::string_view::npos) {
      report.quoted.append("\n").append(whole);
      if (report.marked_line == 0 || (!is_source && line.find('^') != std::string_view::npos))
        report.marked_line = number;
    }
  }
  return report;
}

std::string explanation(const std::string& text, const std::string& source) {
  const auto own_lines = static_cast<std::size_t>(std::ranges::count(source, '\n')) + 1;
  const Report report = read_report(text, own_lines);
  if (report.quotes_call) return " it must define `fn update(i: u32)`, with no attribute";
  if (report.marked_line > 0)
    return std::format("{}: {}{}", report.marked_line, report.causes, report.quoted);
  if (report.added_line == own_lines + 1) {
    return std::format("{}: it ends in the middle of something; look for a missing bracket or semicolon",
                       own_lines - (source.ends_with('\n') ? 1 : 0));
  }
  if (report.added_line > 0)
    return " in the declaration of its parameters, " + report.causes + "; rename that field or struct";
  if (text.find("Unable to find entry point") != std::string::npos)
    return " it ends inside a /* comment; close that";
  return " " + report.causes;
}

}  // namespace

Error shader_error(const std::string& report, const ComputePass& pass) {
  return Error{Code::bad_data, pass.name + ":" + explanation(report, pass.source)};
}

}  // namespace orrery::render
