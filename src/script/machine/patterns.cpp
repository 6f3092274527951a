/// `string.find`, `match`, `gmatch` and `gsub`.

#include <cstring>

#include "script/machine/matcher.hpp"
#include "script/machine/sandbox.hpp"

namespace orrery::script {
namespace {

std::string_view text_argument(Machine& machine, int index, std::string_view what) {
  return lua_type(machine.lua, index) == LUA_TNUMBER ? machine.view(index) : machine.text(index, what);
}

/// From 0. It may be past the end.
std::size_t start_argument(Machine& machine, int index, std::size_t size) {
  const lua_Integer start = machine.absent(index) ? 1 : machine.integer(index, "the start of a search");
  if (start > 0) return start - 1;
  return start == 0 || start < -static_cast<lua_Integer>(size) ? 0 : size + start;
}

class Search {
 public:
  /// The subject and the pattern are at `first` and `second`.
  Search(Machine& machine, int first, int second, bool may_anchor)
      : subject(text_argument(machine, first, "the text to search")),
        machine_(machine),
        pattern_(text_argument(machine, second, "a pattern")),
        anchored_(may_anchor && pattern_.starts_with('^')),
        matcher_(machine, subject, pattern_.substr(anchored_ ? 1 : 0)) {}

  /// Finds the next match that does not end where the last one did.
  bool advance(std::size_t from, std::optional<std::size_t> last_end = {}) {
    for (start = from; start <= subject.size(); ++start) {
      machine_.charge(4);
      const std::optional<std::size_t> found = matcher_.match_at(start);
      end = found.value_or(0);
      if (found && found != last_end) return true;
      if (anchored_) break;
    }
    return false;
  }

  bool anchored() const { return anchored_; }
  int captures() const { return static_cast<int>(matcher_.captures().size()); }

  /// From 1. The whole match is 0, and also 1 where the pattern has no captures.
  void push_capture(int number) const {
    if (number > std::max(captures(), 1)) fail("the pattern has no capture %" + std::to_string(number));
    const Matcher::Capture capture = number == 0 || captures() == 0
                                         ? Matcher::Capture{Matcher::Capture::State::closed, start, end}
                                         : matcher_.captures()[number - 1];
    if (capture.state == Matcher::Capture::State::open) fail("the pattern lacks a ')'");
    machine_.reserve(4);
    machine_.charge(10 + capture.end - capture.start);
    if (capture.state == Matcher::Capture::State::position)
      return lua_pushinteger(machine_.lua, static_cast<lua_Integer>(capture.start) + 1);
    machine_.push(subject.substr(capture.start, capture.end - capture.start));
  }

  int push_captures(int at_least) const {
    const int count = std::max(captures(), at_least);
    for (int number = 1; number <= count; ++number) push_capture(number);
    return count;
  }

  std::string_view subject;
  std::size_t start = 0;
  std::size_t end = 0;

 private:
  Machine& machine_;
  std::string_view pattern_;
  bool anchored_;
  Matcher matcher_;
};

int push_nothing(Machine& machine) {
  lua_pushnil(machine.lua);
  return 1;
}

int find(Machine& machine) {
  Search search{machine, 1, 2, true};
  const std::size_t from = start_argument(machine, 3, search.subject.size());
  if (from > search.subject.size()) return push_nothing(machine);
  const std::string_view wanted = machine.view(2);
  machine.charge(wanted.size());
  if (lua_toboolean(machine.lua, 4) || wanted.find_first_of("^$*+?.([%-") == std::string_view::npos) {
    const std::string_view rest = search.subject.substr(from);
    const auto* found =
        static_cast<const char*>(memmem(rest.data(), rest.size(), wanted.data(), wanted.size()));
    machine.charge(found ? found - rest.data() : rest.size());
    if (!found) return push_nothing(machine);
    search.start = found - search.subject.data();
    search.end = search.start + wanted.size();
  } else if (!search.advance(from)) {
    return push_nothing(machine);
  }
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(search.start) + 1);
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(search.end));
  return 2 + search.push_captures(0);
}

int match(Machine& machine) {
  Search search{machine, 1, 2, true};
  return search.advance(start_argument(machine, 3, search.subject.size())) ? search.push_captures(1)
                                                                           : push_nothing(machine);
}

int gmatch(Machine& machine) {
  const Search search{machine, 1, 2, false};
  const std::size_t from = start_argument(machine, 3, search.subject.size());
  lua_settop(machine.lua, 2);
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(from));
  lua_pushboolean(machine.lua, 0);
  lua_pushcclosure(machine.lua, native<gmatch_step>, 4);
  return 1;
}

std::string expand(Machine& machine, const Search& search, std::string_view form) {
  std::string text;
  machine.charge(form.size());
  for (std::size_t at = 0; at < form.size(); ++at) {
    const char next = at + 1 < form.size() ? form[at + 1] : '\0';
    if (form[at] != '%') {
      text += form[at];
    } else if (next == '%') {
      text += form[++at];
    } else {
      if (next < '0' || next > '9') fail("a '%' in a replacement needs a digit or another '%' after it");
      search.push_capture(form[++at] - '0');
      text += machine.view(-1);
      lua_pop(machine.lua, 1);
    }
  }
  return text;
}

std::string replacement(Machine& machine, const Search& search) {
  lua_State* lua = machine.lua;
  if (lua_isstring(lua, 3)) return expand(machine, search, machine.view(3));
  if (lua_istable(lua, 3)) {
    const int contents = push_contents(machine, 3);
    search.push_capture(1);
    lua_rawget(lua, contents);
  } else {
    if (!lua_isfunction(lua, 3)) machine.refuse(3, "a replacement", "a string, a table or a function");
    lua_pushvalue(lua, 3);
    machine.call(search.push_captures(1), 1);
  }
  if (!lua_toboolean(lua, -1)) search.push_capture(0);
  std::string text{text_argument(machine, -1, "a replacement")};
  machine.charge(text.size());
  lua_settop(lua, 4);
  return text;
}

int gsub(Machine& machine) {
  lua_settop(machine.lua, 4);
  Search search{machine, 1, 2, true};
  const lua_Integer most = machine.absent(4) ? LUA_MAXINTEGER : machine.integer(4, "the count of gsub");
  std::string text;
  std::optional<std::size_t> copied;
  lua_Integer count = 0;
  while (count < most && text.size() < 2 * max_text_bytes && search.advance(copied.value_or(0), copied)) {
    text.append(search.subject.substr(0, search.start).substr(copied.value_or(0)));
    text.append(replacement(machine, search));
    copied = search.end;
    ++count;
    if (search.anchored()) break;
  }
  text.append(search.subject.substr(copied.value_or(0)));
  machine.charge(text.size());
  machine.push(text);
  lua_pushinteger(machine.lua, count);
  return 2;
}

}  // namespace

int gmatch_step(Machine& machine) {
  lua_State* lua = machine.lua;
  Search search{machine, lua_upvalueindex(1), lua_upvalueindex(2), false};
  const auto from = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(3)));
  if (!search.advance(from, lua_toboolean(lua, lua_upvalueindex(4)) ? std::optional{from} : std::nullopt))
    return push_nothing(machine);
  lua_pushinteger(lua, static_cast<lua_Integer>(search.end));
  lua_replace(lua, lua_upvalueindex(3));
  lua_pushboolean(lua, 1);
  lua_replace(lua, lua_upvalueindex(4));
  return search.push_captures(1);
}

void open_patterns(Machine& machine) {
  machine.set_functions(
      {{"find", native<find>}, {"match", native<match>}, {"gmatch", native<gmatch>}, {"gsub", native<gsub>}});
}

}  // namespace orrery::script
