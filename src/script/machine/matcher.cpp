#include "script/machine/matcher.hpp"

#include <utility>

namespace orrery::script {
namespace {

constexpr int max_depth = 200;
constexpr std::size_t max_captures = 32;

bool between(char letter, char low, char high) {
  const auto code = [](char plain) { return static_cast<unsigned char>(plain); };
  return code(letter) >= code(low) && code(letter) <= code(high);
}

/// Whether `%name` takes the letter, whatever the locale.
bool in_named_class(char letter, char name) {
  const bool lower = between(letter, 'a', 'z');
  const bool upper = between(letter, 'A', 'Z');
  const bool digit = between(letter, '0', '9');
  const bool visible = between(letter, '!', '~');
  const std::pair<char, bool> classes[] = {
      {'a', lower || upper},
      {'c', between(letter, 0, 31) || letter == 127},
      {'d', digit},
      {'g', visible},
      {'l', lower},
      {'p', visible && !lower && !upper && !digit},
      {'s', letter == ' ' || between(letter, '\t', '\r')},
      {'u', upper},
      {'w', lower || upper || digit},
      {'x', digit || between(letter, 'a', 'f') || between(letter, 'A', 'F')}};
  for (const auto& [known, member] : classes) {
    if (name == known) return member;
    if (name == known - 'a' + 'A') return !member;
  }
  return letter == name;
}

}  // namespace

std::optional<std::size_t> Matcher::match_at(std::size_t start) {
  captures_.clear();
  return match(start, 0, 0);
}

std::size_t Matcher::end_of_class(std::size_t item) const {
  std::size_t end = item + (symbol(item) == '%' ? 2 : 1);
  if (symbol(item) == '[') {
    if (symbol(end) == '^') ++end;
    do {
      end += symbol(end) == '%' ? 2 : 1;
    } while (end < pattern_.size() && symbol(end) != ']');
    ++end;
  }
  if (end > pattern_.size()) fail("the pattern ends in a '%', or lacks a ']'");
  return end;
}

bool Matcher::in_class(char letter, std::size_t item, std::size_t item_end) const {
  machine_.charge(2 + item_end - item);
  if (symbol(item) == '%') return in_named_class(letter, symbol(item + 1));
  if (symbol(item) != '[') return symbol(item) == '.' || symbol(item) == letter;
  const bool negated = symbol(item + 1) == '^';
  bool found = false;
  for (std::size_t at = item + (negated ? 2 : 1); at + 1 < item_end; ++at) {
    if (symbol(at) == '%') {
      found |= in_named_class(letter, symbol(++at));
    } else if (symbol(at + 1) == '-' && at + 3 < item_end) {
      found |= between(letter, symbol(at), symbol(at + 2));
      at += 2;
    } else {
      found |= symbol(at) == letter;
    }
  }
  return found != negated;
}

bool Matcher::fits(std::size_t at, std::size_t item, std::size_t item_end) const {
  return at < subject_.size() && in_class(subject_[at], item, item_end);
}

Matcher::End Matcher::match(std::size_t at, std::size_t item, int depth) {
  if (depth > max_depth) fail("the pattern is too complex");
  while (item < pattern_.size()) {
    if (symbol(item) == '(' || symbol(item) == ')') return match_capture(at, item, depth + 1);
    if (symbol(item) == '$' && item + 1 == pattern_.size()) return at == subject_.size() ? End{at} : End{};
    const char next = symbol(item + 1);
    if (symbol(item) == '%' && (next == 'b' || next == 'f' || between(next, '0', '9'))) {
      if (!pass_special(at, item)) return {};
      continue;
    }
    const std::size_t item_end = end_of_class(item);
    machine_.charge(item_end - item);
    if (std::string_view{"*+-?"}.find(symbol(item_end)) != std::string_view::npos)
      return match_repeated(at, item, item_end, depth + 1);
    if (!fits(at++, item, item_end)) return {};
    item = item_end;
  }
  return at;
}

Matcher::End Matcher::match_capture(std::size_t at, std::size_t item, int depth) {
  machine_.charge(4);
  if (symbol(item) == '(') {
    if (captures_.size() == max_captures) fail("a pattern has at most 32 captures");
    const bool position = symbol(item + 1) == ')';
    captures_.push_back({position ? Capture::State::position : Capture::State::open, at, at});
    const End end = match(at, item + (position ? 2 : 1), depth);
    if (!end) captures_.pop_back();
    return end;
  }
  std::size_t open = captures_.size();
  while (open > 0 && captures_[open - 1].state != Capture::State::open) --open;
  if (open-- == 0) fail("the pattern has a ')' too many");
  captures_[open].state = Capture::State::closed;
  captures_[open].end = at;
  const End end = match(at, item + 1, depth);
  if (!end) captures_[open].state = Capture::State::open;
  return end;
}

Matcher::End Matcher::match_repeated(std::size_t at, std::size_t item, std::size_t item_end, int depth) {
  const char how = symbol(item_end);
  if (how == '-') {
    do {
      if (const End end = match(at, item_end + 1, depth)) return end;
    } while (fits(at++, item, item_end));
    return {};
  }
  std::size_t count = 0;
  while ((how != '?' || count == 0) && fits(at + count, item, item_end)) ++count;
  for (std::size_t tries = count + (how == '+' ? 0 : 1); tries > 0; --tries) {
    if (const End end = match(at + count--, item_end + 1, depth)) return end;
  }
  return {};
}

bool Matcher::pass_special(std::size_t& at, std::size_t& item) {
  const char name = symbol(item + 1);
  item += 2;
  if (name == 'f') {
    if (symbol(item) != '[') fail("%f in a pattern needs a set after it");
    const std::size_t set = std::exchange(item, end_of_class(item));
    return !in_class(at > 0 ? subject_[at - 1] : '\0', set, item) &&
           in_class(at < subject_.size() ? subject_[at] : '\0', set, item);
  }
  if (name == 'b') {
    item += 2;
    if (item > pattern_.size()) fail("%b in a pattern needs two characters after it");
    if (at == subject_.size() || subject_[at] != symbol(item - 2)) return false;
    for (int open = 1; ++at < subject_.size();) {
      machine_.charge(1);
      open += subject_[at] == symbol(item - 1) ? -1 : subject_[at] == symbol(item - 2);
      if (open > 0) continue;
      ++at;
      return true;
    }
    return false;
  }
  const auto number = static_cast<std::size_t>(name - '1');
  if (number >= captures_.size() || captures_[number].state == Capture::State::open)
    fail(std::string{"the pattern has no finished capture %"} + name);
  const Capture& capture = captures_[number];
  const std::string_view wanted = subject_.substr(capture.start, capture.end - capture.start);
  machine_.charge(1 + wanted.size());
  const bool found = capture.state == Capture::State::closed && subject_.substr(at).starts_with(wanted);
  at += wanted.size();
  return found;
}

}  // namespace orrery::script
