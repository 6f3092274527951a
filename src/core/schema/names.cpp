#include "core/schema/names.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <orrery/core/entity.hpp>

namespace orrery {

std::string to_string(Entity entity) {
  return std::to_string(entity.index) + "v" + std::to_string(entity.generation);
}

namespace detail {
namespace {

bool is_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_'; }

bool same_letter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

/// Adding, dropping or replacing a letter counts as one edit, as does swapping two neighbours.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t done = 0; done < left.size(); ++done) {
    two_above.swap(above);
    above.swap(row);
    row[0] = done + 1;
    for (std::size_t at = 1; at < row.size(); ++at) {
      row[at] =
          std::min({above[at - 1] + !same_letter(left[done], right[at - 1]), above[at] + 1, row[at - 1] + 1});
      if (done > 0 && at > 1 && same_letter(left[done], right[at - 2]) &&
          same_letter(left[done - 1], right[at - 1]))
        row[at] = std::min(row[at], two_above[at - 2] + 1);
    }
  }
  return row.back();
}

/// Only roughly for long names and for those of far other lengths, since there may be millions.
std::size_t distance_of(std::string_view unknown, std::string_view name) {
  constexpr std::size_t most_compared = 64;
  const std::size_t longer = std::max(unknown.size(), name.size());
  if (2 * (longer - std::min(unknown.size(), name.size())) > unknown.size() + 1) return longer;
  return edit_distance(unknown.substr(0, most_compared), name.substr(0, most_compared)) +
         (longer - std::min(longer, most_compared));
}

}  // namespace

std::string without_scopes(std::string_view cpp_name) {
  std::string name;
  std::vector<std::size_t> starts{0};  // Where the name being read began, at each depth of brackets.
  for (std::size_t at = 0; at < cpp_name.size(); ++at) {
    const char letter = cpp_name[at];
    const char next = at + 1 < cpp_name.size() ? cpp_name[at + 1] : ' ';
    if (letter == ':' && next == ':') {
      name.resize(starts.back());
      ++at;
    } else if (letter != ' ' || (!name.empty() && is_word(name.back()) && is_word(next))) {
      name += letter;
      if (letter == '<' || letter == '(' || letter == '{') starts.push_back(name.size());
      if ((letter == '>' || letter == ')' || letter == '}') && starts.size() > 1) starts.pop_back();
      if (letter == ',') starts.back() = name.size();
    }
  }
  return name;
}

std::string suggest(std::string_view unknown, const std::vector<std::string_view>& valid) {
  if (valid.empty()) return "there are none";
  unknown = unknown.substr(0, 200);
  const auto distance = [&](std::string_view name) { return distance_of(unknown, name); };
  const std::string_view nearest = std::ranges::min(valid, {}, distance);
  if (distance(nearest) * 3 <= unknown.size() + 1) return "did you mean " + quote(nearest) + "?";
  // As "private" is a part of "is_private".
  for (const std::string_view name : valid) {
    if (unknown.size() >= 4 && !std::ranges::search(name, unknown, same_letter).empty())
      return "did you mean " + quote(name) + "?";
  }
  if (valid.size() > 16) return "no valid name is like it";
  std::string choices;
  for (const std::string_view name : valid) choices += (choices.empty() ? "use one of " : ", ") + quote(name);
  return choices;
}

}  // namespace detail
}  // namespace orrery
